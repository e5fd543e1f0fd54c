#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""report.py FIGURES DIRECTORY: tabulates and charts what measure.sh printed."""

import importlib
import sys
from pathlib import Path
from typing import NamedTuple

HEADER = ".. SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB\n\n"
ONE, SLOW, NODE = "ConnectX x1, 100 us", "ConnectX x1, 1000 us", "ConnectX x8, 100 us"


class Timing(NamedTuple):
    median: float
    lower_quartile: float
    upper_quartile: float
    commands: float


Key = tuple[str, str]

# What is compared, the slower and the faster reader, and the least ratio wanted.
TARGETS: list[tuple[str, Key, Key, float]] = [
    ("sysfs pass at 100 us, against stock", (ONE, "stock: sysfs"), (ONE, "ours: sysfs"), 6),
    ("sysfs pass at 1 ms, against stock", (SLOW, "stock: sysfs"), (SLOW, "ours: sysfs"), 14),
    ("sysfs pass at 100 us, against the floor", (ONE, "floor"), (ONE, "ours: sysfs"), 1 / 1.3),
    ("sysfs pass at 1 ms, against the floor", (SLOW, "floor"), (SLOW, "ours: sysfs"), 1 / 1.3),
    ("sysfs pass with 64 sets, against stock",
     (f"{ONE}, 64 sets", "stock: sysfs"), (f"{ONE}, 64 sets", "ours: sysfs"), 20),
    ("Dump of 8 cards, against stock sysfs", (NODE, "stock: sysfs"), (NODE, "ours: dump"), 25),
    ("Dump of 8 cards, against the best reader",
     (NODE, "stock: best reader"), (NODE, "ours: dump"), 3),
    ("Dump of 256 rxe devices, against stock sysfs",
     ("rxe x256", "stock: sysfs"), ("rxe x256", "ours: dump"), 10),
    *((f"{scenario}, against stock", (scenario, "stock: sysfs"), (scenario, "ours: sysfs"), 1)
      for scenario in ("1000 reads, mlx5, cached", "1000 reads, rxe, cached",
                       "1000 reads, rxe, lifespan 0", "rxe x16")),
]

CHARTED_SCENARIOS = [ONE, f"{ONE}, 64 sets", NODE, "ConnectX x8, 1000 us", "rxe x256"]
CHARTED_READERS = {"stock: sysfs": "#8c8c8c", "stock: best reader": "#c7c7c7",
                   "ours: sysfs": "#1f6fb4", "ours: dump": "#e8871a"}


def table(title: str, rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows)]
    rule = ["=" * width for width in widths]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip()
             for row in (rule, rows[0], rule, *rows[1:], rule)]
    return "\n".join([title, "-" * len(title), "", *lines, "", ""])


def tabulate(timings: dict[Key, Timing], others: dict[Key, str]) -> str:
    ratios = [["Work", "Speed", "Target", "Met"]]
    for work, slower, faster, wanted in TARGETS:
        if slower in timings and faster in timings:
            ratio = timings[slower].median / timings[faster].median
            at_best = timings[slower].upper_quartile / timings[faster].lower_quartile
            met = "yes" if ratio >= wanted else "within noise" if at_best >= wanted else "no"
            ratios.append([work, f"{ratio:.2f}x", f"{wanted:.2g}x", met])

    times = [["Scenario", "Reader", "Median, ms", "Quartiles", "Commands"]]
    for scenario in dict.fromkeys(key[0] for key in timings):
        times += ([scenario, reader, f"{time.median / 1000:.2f}",
                   f"{time.lower_quartile / 1000:.2f} to {time.upper_quartile / 1000:.2f}",
                   f"{time.commands:.0f}"]
                  for (where, reader), time in timings.items() if where == scenario)

    rest = [["Scenario", "Quantity", "Value"], *([*key, value] for key, value in others.items())]
    return (table("Ratios", ratios) + table("Times", times)
            + table("Memory in bytes, and counts", rest)).rstrip() + "\n"


def chart(timings: dict[Key, Timing], path: Path) -> None:
    scenarios = [name for name in CHARTED_SCENARIOS if (name, "ours: dump") in timings]
    figure = importlib.import_module("matplotlib.figure").Figure(figsize=(8, 5), layout="tight")
    axes = figure.subplots()
    for offset, (reader, colour) in enumerate(CHARTED_READERS.items()):
        times = [timings[scenario, reader].median / 1000 for scenario in scenarios]
        bars = axes.barh([row + offset / 5 for row in range(len(scenarios))], times, height=0.19,
                         color=colour, label=reader, log=True)
        axes.bar_label(bars, fmt="%.1f", padding=3, fontsize=8)
    axes.set_yticks([row + 0.3 for row in range(len(scenarios))], scenarios)
    axes.invert_yaxis()
    axes.margins(x=0.1)
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_xlabel("Milliseconds to read every counter (modelled cards, emulated CPU)")
    axes.legend(frameon=False, loc="upper right")
    figure.savefig(path, dpi=96)


def main() -> None:
    turns: dict[Key, list[Timing]] = {}
    others = {}
    for line in Path(sys.argv[1]).read_text().splitlines():
        scenario, reader, figures = line.split("\t")
        if " " in figures:
            turns.setdefault((scenario, reader), []).append(Timing(*map(float, figures.split())))
        else:
            others[scenario, reader] = figures

    # The host's other work only ever adds time, so keep each reader's fastest turn.
    timings = {key: min(each) for key, each in turns.items()}
    directory = Path(sys.argv[2])
    text = tabulate(timings, others)
    (directory / "figures.txt").write_text(HEADER + text)
    chart(timings, directory / "figures.png")
    print(text)


if __name__ == "__main__":
    main()
