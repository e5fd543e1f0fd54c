#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Counter sets that are bound to QPs.
# shellcheck source=tools/testing/selftests/rdma/lib.sh
. "$(dirname "$0")/lib.sh"

test_64_sets_cost_67_commands() {
	add_connectx
	bind_sets 64
	set_counters connectx0 "out_of_buffer@"{2..65}" 10" "out_of_buffer 1"
	expect_cost 67 $PORT/hw_counters/*
	sleep 0.02
	reset_commands
	expect total "$(rdma_counter mlx5_0/1 out_of_buffer)" 641
	expect "rdma statistic show" "$(commands connectx0 QUERY_Q_COUNTER)" 65
	expect "its other counters" "$(commands connectx0 QUERY_CONG_STATISTICS)" 1
	expect "its last counter" "$(commands connectx0 PPCNT_0x05)" 1

	write $PORT/hw_counters/lifespan 10000
	reset_commands
	expect "sets" "$(rdma statistic qp show link mlx5_0/1 | grep -c 'out_of_buffer 10 ')" 64
	expect_between "rdma statistic qp show" "$(commands connectx0 QUERY_Q_COUNTER)" 0 64
}

test_totals_never_dip_or_count_twice() {
	local round watcher reads dips highest

	add_connectx
	write $PORT/hw_counters/lifespan 0
	write $SIM/connectx0/latency_us 300
	counter_reader watch $PORT/hw_counters/out_of_buffer >"$TMPDIR/watched" &
	watcher=$!
	for round in 1 2 3; do
		bind_sets 3
		set_counters connectx0 "out_of_buffer@"{2,3,4}" 1000"
		expect_file $PORT/hw_counters/out_of_buffer $((round * 3003 - 3))
		set_fault connectx0 QUERY_Q_COUNTER@3 fail
		sleep 0.1
		set_fault connectx0 QUERY_Q_COUNTER@3 none
		write $SIM/connectx0/counters "$(printf 'out_of_buffer@%d +1\n' 2 3 4)"
		release_qps
	done
	expect_file $PORT/hw_counters/out_of_buffer 9009
	kill $watcher
	wait $watcher
	read -r reads dips highest <"$TMPDIR/watched"
	expect_between reads "$reads" 30 1000000
	expect dips "$dips" 0
	expect_between highest "$highest" 9000 9009
}

test_a_failing_set_keeps_its_share_and_spares_the_rest() {
	add_connectx
	bind_sets 2
	set_counters connectx0 "out_of_buffer@2 4294967290" "out_of_buffer@3 20"
	expect_file $PORT/hw_counters/out_of_buffer 4294967310
	set_fault connectx0 QUERY_Q_COUNTER@2 fail
	set_counters connectx0 "out_of_buffer@2 +100" "out_of_buffer@3 +1"
	expect_file $PORT/hw_counters/out_of_buffer 4294967311
	expect sets "$(rdma -j statistic qp show link mlx5_0/1 | jq -c 'map(.out_of_buffer)')" \
		'[null,21]'

	set_fault connectx0 QUERY_Q_COUNTER@2 none
	write $PORT/hw_counters/lifespan 0
	expect_file $PORT/hw_counters/out_of_buffer 4294967411
}

test_hung_firmware_delays_the_list_of_sets_once() {
	local began

	add_connectx
	bind_sets 8
	set_fault connectx0 QUERY_Q_COUNTER hang
	began=$(now_ms)
	expect sets "$(timeout 20 rdma statistic qp show link mlx5_0/1 | grep -c cntn)" 8
	expect_between milliseconds $(($(now_ms) - began)) 900 4000
	set_fault connectx0 QUERY_Q_COUNTER none
	within 5 cat $PORT/hw_counters/out_of_buffer
}

test_a_hung_set_spares_the_port_and_the_other_sets() {
	add_connectx
	bind_sets 3
	set_counters connectx0 "out_of_buffer@"{2,3,4}" 10"
	expect_file $PORT/hw_counters/out_of_buffer 30
	set_fault connectx0 QUERY_Q_COUNTER@3 hang
	set_counters connectx0 "out_of_buffer@"{2,3,4}" +1"
	expect_file $PORT/hw_counters/out_of_buffer 32
	expect sets "$(rdma -j statistic qp show link mlx5_0/1 | jq -c 'map(.out_of_buffer)')" \
		'[11,null,11]'
	expect "stale sets" "$(sample_of mlx5_0/1 queue stale-sets)" 1

	set_fault connectx0 QUERY_Q_COUNTER@3 none
	within 5 grep -x 33 $PORT/hw_counters/out_of_buffer
}

test_an_exiting_process_does_not_wait_for_a_readers_pass() {
	add_connectx
	bind_sets 1
	hold_qps mlx5_0 5
	set_counters connectx0 "out_of_buffer@"{3..7}" 10"
	# The pass gets no further than the first set, so only their release reads the others.
	set_fault connectx0 QUERY_Q_COUNTER@2 hang
	counter_reader watch $PORT/hw_counters/out_of_buffer >/dev/null &
	sleep 0.1
	kill $holder
	within 20 test ! -e /proc/$holder
	expect_file $PORT/hw_counters/out_of_buffer 50
}

test_a_pass_that_begins_during_a_sets_last_query_does_not_query_it_again() {
	local child

	add_connectx
	bind_sets 1
	write $PORT/hw_counters/lifespan 0
	# This also puts off the polls.
	expect_file $PORT/hw_counters/out_of_buffer 0
	set_counters connectx0 "out_of_buffer@2 7"
	set_fault connectx0 QUERY_Q_COUNTER@2 hang
	reset_commands
	child=$(<"/proc/$holder/task/$holder/children")
	kill $holder
	until [[ $(<"/proc/${child% }/stack") == *rdma_stats_set_detach* ]]; do :; done
	# The port's query begins once the set's has stalled, and before that counts as hung.
	{ read -r <$PORT/hw_counters/out_of_buffer; } &
	sleep 0.3
	set_fault connectx0 QUERY_Q_COUNTER@2 none
	wait
	expect "the port's query and the set's" "$(commands connectx0 QUERY_Q_COUNTER)" 2
	expect_file $PORT/hw_counters/out_of_buffer 7
}

run_tests
