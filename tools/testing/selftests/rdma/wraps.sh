#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Narrow counters, and the polling that keeps them exact.
# shellcheck source=tools/testing/selftests/rdma/lib.sh
. "$(dirname "$0")/lib.sh"

test_a_wrap_between_two_reads_is_counted() {
	add_connectx
	set_counters connectx0 "out_of_buffer 4294967290"
	expect_file $PORT/hw_counters/out_of_buffer 4294967290
	set_counters connectx0 "out_of_buffer 4294967301"
	expect_file $PORT/hw_counters/out_of_buffer 4294967301
	expect nldev "$(rdma_counter mlx5_0/1 out_of_buffer)" 4294967301
}

test_a_48_bit_counter_wraps_and_a_gauge_does_not() {
	add_soft ib sim0 1
	set_counters sim0 "tx_frames@1 $(((1 << 48) - 1))" "active_qps 4294967295"
	counter_reader show $IB/sim0/{,ports/1/}hw_counters/* >/dev/null
	set_counters sim0 "tx_frames@1 +10" "active_qps 1"
	expect_file $IB/sim0/ports/1/hw_counters/tx_frames $(((1 << 48) + 9))
	expect_file $IB/sim0/hw_counters/active_qps 1
}

test_pma_counters_stick_and_show_a_reset() {
	add_connectx
	set_counters connectx0 "symbol_error 70000" "unicast_rcv_packets 9000000000"
	expect_file $PORT/counters/symbol_error 65535
	expect_file $PORT/counters/port_rcv_packets 9000000000
	set_counters connectx0 "symbol_error 2" "unicast_rcv_packets 1"
	expect_file $PORT/counters/symbol_error 2
	expect_file $PORT/counters/port_rcv_packets 1
}

model_value() {
	awk -v name="$2" '$1 == name { print $2 }' "$SIM/$1/counters"
}

# Four cards share the wait: one that is read, one whose set is read through
# nldev, one that is never read, and one that is read only where nothing wraps.
test_24_seconds_without_a_reader_lose_nothing_and_cost_little() {
	local began polls value

	add_connectx functions=4
	add_soft hook hook0 1
	bind_sets 1
	rdma statistic qp show link mlx5_0/1 >/dev/null
	counter_reader show $IB/mlx5_1/ports/1/*counters/* $IB/mlx5_3/ports/1/counters/* \
		$IB/hook0/ports/1/hw_counters/* >/dev/null
	reset_commands
	began=$(now_ms)
	set_counters connectx0 "out_of_buffer@2 0 400000000"
	set_counters connectx1 "out_of_buffer 0 400000000"
	sleep 24
	set_counters connectx0 "out_of_buffer@2 +0"
	set_counters connectx1 "out_of_buffer +0"

	polls=$((($(now_ms) - began) / 5000))
	expect_between polls "$(commands connectx1 QUERY_Q_COUNTER)" $((polls - 1)) $((polls + 1))
	expect "other commands" "$(grep -cv 'QUERY_Q_COUNTER\|total' $SIM/connectx1/commands)" 0
	expect "unread card" "$(commands connectx2)" 0
	expect "card without wraps" "$(commands connectx3)" 0
	expect "old hook" "$(commands hook0)" 0

	value=$(model_value connectx1 out_of_buffer)
	expect_between "model" "$value" 9600000000 99000000000
	expect_file $IB/mlx5_1/ports/1/hw_counters/out_of_buffer "$value"
	value=$(model_value connectx0 out_of_buffer@2)
	expect set "$(rdma -j statistic qp show link mlx5_0/1 | jq '.[0].out_of_buffer')" "$value"
	expect_file $PORT/hw_counters/out_of_buffer "$value"
}

run_tests
