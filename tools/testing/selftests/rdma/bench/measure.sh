#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Measures the stock modules and ours in one guest, for report.py. Each line is
# SCENARIO, READER, and bench_reader's figures or a single one, between tabs.
# ONLY is a pattern that picks among the groups in the last loop.
# shellcheck source=tools/testing/selftests/rdma/lib.sh
. "$(dirname "$0")/../lib.sh"

set -e
shopt -s nullglob inherit_errexit
TRACING=/sys/kernel/tracing
STOCK_SOURCES=(queue congestion ppcnt_ext pma pma_ext)

# The guest's root is an overlay on 9p, which would add to the cost of every open.
cd /sys
IB=${IB#/sys/}
PORT=${PORT#/sys/}

note() {
	printf '%s\t%s\t%s\n' "$scenario" "$1" "$2"
}

time_reader() {
	local figures

	figures=$(bench_reader "${@:2}")
	note "$1" "$figures"
}

# Leaves the list in $files.
time_sysfs() {
	mapfile -t files < <(printf '%s\n' "$IB"/*/{,ports/*/}{counters,hw_counters}/* |
		grep -v lifespan$)
	time_reader "$modules: sysfs" files "${files[@]}"
}

# Tries several sizes of pool, with the files of different cards next to each
# other so that all cards are busy, and keeps the fastest.
time_best_reader() {
	local devices=("$IB"/*) threads pma

	mapfile -t pma < <(printf '%s\n' "$IB"/*/ports/*/counters/* | grep . | sort -t/ -k7)
	note "stock: best reader" "$(for threads in $(printf '%s\n' 1 3 ${#devices[@]} \
		$((${#devices[@]} * 3)) | awk '$1 <= 48 && !seen[$1]++'); do
		bench_reader -t "$threads" tuned "${pma[@]}"
	done | sort -n | head -n 1)"
}

# As many reads, of which only one for each source sends a command.
time_floor() {
	local floor=() i

	for ((i = 0; i < ${#files[@]}; i++)); do
		if ((i < $1)); then
			floor+=("$PORT/counters/symbol_error")
		else
			floor+=("$PORT/hw_counters/lifespan")
		fi
	done
	time_reader floor files "${floor[@]}"
}

# time_fastest_reader [SOURCE...]: the sources that hold what stock has.
time_fastest_reader() {
	if [[ $modules == stock ]]; then
		time_best_reader
	else
		time_reader "ours: dump" dump "$@"
	fi
}

# time_interfaces [SOURCE...]
time_interfaces() {
	time_sysfs
	time_reader "$modules: rdma statistic" exec rdma statistic show
	time_reader "$modules: rdmastat" exec rdmastat --json
	time_fastest_reader "$@"
	[[ $modules == stock ]] || ((!$#)) || time_reader "ours: dump of all" dump
}

load_cards() {
	add_connectx functions="$1" spin_ms=200
}

# The headline figures, which are measured again and again to catch the host at rest.
measure_headlines() {
	local latency

	load_cards 1
	for latency in 100 1000; do
		scenario="ConnectX x1, $latency us"
		set_latency $latency
		time_sysfs
		[[ $modules == ours ]] || time_floor 5
	done
	set_latency 0
	time_cheap_reads

	scenario="ConnectX x8, 100 us"
	load_cards 8
	set_latency 100
	time_sysfs
	time_fastest_reader "${STOCK_SOURCES[@]}"
	set_latency 0
	remove_devices
}

measure_cards() {
	local cards latency

	for cards in 1 8 16; do
		load_cards $cards
		for latency in 100 1000; do
			scenario="ConnectX x$cards, $latency us"
			set_latency $latency
			time_interfaces "${STOCK_SOURCES[@]}"
			[[ $modules == ours ]] || time_floor $((cards * 5))
			((latency > 100)) || time_reader "$modules: node_exporter" http 9100
		done
		if ((cards < 16)); then
			scenario="ConnectX x$cards, 100 us, 8 readers"
			set_latency 100
			time_reader "$modules: sysfs" -r 8 files "${files[@]}"
			[[ $modules == stock ]] ||
				time_reader "ours: dump" -r 8 dump "${STOCK_SOURCES[@]}"
		fi
		if [[ $cards == 8 && $modules == ours ]]; then
			scenario="ConnectX x8, 50 ms"
			set_latency 50000
			time_reader "ours: dump of all" dump
		fi
		set_latency 0
		remove_devices
	done
}

measure_sets() {
	local sets holders=() bound=0

	load_cards 1
	for sets in 25 64 250; do
		scenario="ConnectX x1, 100 us, $sets sets"
		set_latency 0
		((bound)) || rdma statistic qp set link mlx5_0/1 auto pid on
		hold_qps mlx5_0 $((sets - bound))
		holders+=("$holder")
		bound=$sets
		set_latency 100
		time_interfaces "${STOCK_SOURCES[@]}"
		time_reader "$modules: rdma statistic qp" exec rdma statistic qp show
		[[ $modules == ours ]] || ((sets + 5 > ${#files[@]})) || time_floor $((sets + 5))
	done
	set_latency 0
	for holder in "${holders[@]}"; do
		release_qps
	done
	remove_devices
}

measure_other_cards() {
	for scenario in ocrdma cxgb4; do
		"add_$scenario"
		time_sysfs
		note "$modules: files" ${#files[@]}
		time_reader "$modules: rdmastat" exec rdmastat --json
		[[ $modules == stock ]] || time_reader "ours: dump" dump
		remove_devices
	done
}

# add_rxes FIRST LAST
add_rxes() {
	modprobe rdma_rxe
	seq -f 'link add net%g type dummy' "$1" "$2" | ip -batch -
	seq "$1" "$2" | sed 's/.*/link add rxe& type rxe netdev net&/' | rdma --batch -
}

measure_rxe() {
	local count added=0

	for count in 1 16 160 256; do
		scenario="rxe x$count"
		add_rxes $added $((count - 1))
		added=$count
		time_interfaces
	done
	remove_devices
}

# repeat_read SCENARIO DIRECTORY FILE LIFESPAN
repeat_read() {
	local copies

	scenario="1000 reads, $1"
	write "$2/lifespan" "$4"
	mapfile -t copies < <(yes "$2/$3" | head -n 1000)
	time_reader "$modules: sysfs" -c held "${copies[@]}"
}

time_cheap_reads() {
	repeat_read "mlx5, cached" "$PORT/hw_counters" rx_write_requests 10000
	remove_devices
	add_rxes 0 15
	scenario="rxe x16"
	time_sysfs
	repeat_read "rxe, cached" "$IB/rxe0/ports/1/hw_counters" sent_pkts 10000
	repeat_read "rxe, lifespan 0" "$IB/rxe0/ports/1/hw_counters" sent_pkts 0
	remove_devices
}

# Prints the bytes that a command allocates, and keeps, within the named functions.
bytes_kept_within() {
	local name

	for name in $1; do
		printf '%s\n' "p:core/in_$name $name" "r:core/out_$name $name"
	done >>$TRACING/kprobe_events
	echo 'core:*' kmem:kmalloc kmem:kfree >$TRACING/set_event
	write $TRACING/trace ""
	"${@:2}"
	write $TRACING/set_event ""
	expect "lost events" "$(awk '/^overrun/ { sum += $2 } END { print sum }' \
		$TRACING/per_cpu/*/stats)" 0
	awk 'match($0, /-[0-9]+ +\[/) { task = substr($0, RSTART, RLENGTH) }
		/ in_rdma/ { depth[task]++ }
		/ out_rdma/ { depth[task]-- }
		depth[task] > 0 && match($0, /ptr=[0-9a-f]+/) {
			pointer = substr($0, RSTART, RLENGTH)
			kept[pointer] = match($0, /bytes_alloc=/) ? substr($0, RSTART + 12) + 0 : 0
		}
		END { for (pointer in kept) sum += kept[pointer]; print sum; exit !sum }' \
		$TRACING/trace
	: >$TRACING/kprobe_events
}

measure_memory() {
	local registration="rdma_stats_add_source rdma_stats_register" count

	[[ $modules == ours ]] || return 0
	write $TRACING/buffer_size_kb 98304
	write $TRACING/options/hash-ptr 0
	modprobe -a mlx5_ib rdma_rxe
	scenario="core memory"
	bytes_kept_within "$registration" load_cards 1 >"$TMPDIR/bytes"
	note "one ConnectX port" "$(<"$TMPDIR/bytes")"
	for count in 25 250; do
		bytes_kept_within rdma_stats_set_alloc bind_sets $count >"$TMPDIR/bytes"
		note "$count sets" "$(<"$TMPDIR/bytes")"
		release_qps
	done
	remove_devices
	for count in 16 160; do
		bytes_kept_within "$registration" add_rxes 0 $((count - 1)) >"$TMPDIR/bytes"
		note "$count rxe devices" "$(<"$TMPDIR/bytes")"
		remove_devices
	done
}

measure_recording() {
	[[ $modules == ours ]] || return 0
	scenario="rdmastat record at 1 ms"
	load_cards 1
	set_latency 100
	set_counters connectx0 "unicast_rcv_bytes 0 1000000000"
	reset_commands
	rdmastat record mlx5_0/1 --interval 1ms --duration 5s --output "$TMPDIR/record" \
		2>/dev/null
	note "samples a second" $(($(commands connectx0 QUERY_VPORT_COUNTER) / 5))
	remove_devices
}

measure_idle() {
	[[ $modules == ours ]] || return 0
	scenario="idle for 21 s, once read"
	add_connectx
	stats_dump once >/dev/null
	reset_commands
	write $TRACING/set_event "timer:hrtimer_expire_entry workqueue:workqueue_execute_start"
	write $TRACING/trace ""
	sleep 21
	write $TRACING/set_event ""
	note commands "$(commands connectx0)"
	note "timer wake-ups" "$(grep -c query_timer $TRACING/trace)"
	note "work items" "$(grep -c query_work $TRACING/trace)"
	remove_devices
}

mount -t tracefs trace $TRACING
prometheus-node-exporter --web.listen-address=127.0.0.1:9100 --log.level=error \
	--web.disable-exporter-metrics --collector.disable-defaults --collector.infiniband &
trap 'kill $(jobs -p)' EXIT
within 60 wget -qO /dev/null http://127.0.0.1:9100/metrics

# The two sets of modules take turns, so that a change in the host's load hits both.
for group in headlines cards headlines sets headlines other_cards headlines recording idle \
	headlines rxe memory; do
	[[ $group =~ ${ONLY:-.} ]] || continue
	for modules in stock ours; do
		use_modules $modules
		"measure_$group"
	done
done
