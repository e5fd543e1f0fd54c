#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# rdma-core's own test suite, on rxe.
# shellcheck source=tools/testing/selftests/rdma/lib.sh
. "$(dirname "$0")/lib.sh"

# run_suite ours|stock [TEST...]: prints a line with each test's name and verdict.
run_suite() {
	use_modules "$1"
	modprobe rdma_ucm
	# rxe needs it on 6.12 only.
	[[ $LINUX != 6.12 ]] || modprobe crc32_generic
	add_rxe 0
	cd "$TMPDIR"
	PYTHONDONTWRITEBYTECODE='' python3 tests/run_tests.py --dev rxe0 -v "${@:2}" \
		&>"$TMPDIR/$1.log" || true
	# What a test prints comes between its name and its verdict.
	awk -F'[()]' '/^test_/ { name = substr($2, length("tests.") + 1) }
		name && match($0, /(^|\.\.\. )(ok$|skipped|FAIL$|ERROR$)/) {
			verdict = substr($0, RSTART, RLENGTH)
			sub(/.* /, "", verdict)
			print name, verdict
			name = ""
		}' "$TMPDIR/$1.log" | sort
}

test_what_does_not_pass_has_the_same_verdict_on_stock() {
	local others

	cp -r /usr/share/doc/rdma-core/tests "$TMPDIR"
	gunzip "$TMPDIR"/tests/*.gz
	# These skip on rxe.
	rm "$TMPDIR"/tests/test_{mlx5,efa}*
	# The pyverbs of Debian 13 crashes when cycles are collected, as they are at exit.
	sed -i '1a import atexit, gc, os; gc.disable(); atexit.register(os._exit, 0)' \
		"$TMPDIR/tests/run_tests.py"
	# It does not wait for its completions, and so fails at random on either kernel.
	sed -i 's/def test_resize_cq(/def omitted_resize_cq(/' "$TMPDIR/tests/test_cq.py"
	run_suite ours >"$TMPDIR/ours"
	expect verdicts "$(wc -l <"$TMPDIR/ours")" \
		"$(sed -n 's/^Ran \([0-9]*\) tests.*/\1/p' "$TMPDIR/ours.log")"
	expect_between "tests that pass" "$(grep -c ' ok$' "$TMPDIR/ours")" 80 1000
	expect_between "packets sent" "$(<$IB/rxe0/ports/1/hw_counters/sent_pkts)" 1000 100000000
	cut -d' ' -f2 "$TMPDIR/ours" | sort | uniq -c | xargs

	mapfile -t others < <(awk '$2 != "ok" { print $1 }' "$TMPDIR/ours")
	run_suite stock "${others[@]}" >"$TMPDIR/stock"
	grep -v ' ok$' "$TMPDIR/ours" | diff "$TMPDIR/stock" -
}

run_tests
