#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# mlx5's optional counters of traffic, and optional counters in QP-bound sets.
# shellcheck source=tools/testing/selftests/rdma/lib.sh
. "$(dirname "$0")/lib.sh"

TRAFFIC=rdma_tx_packets,rdma_tx_bytes,rdma_rx_packets,rdma_rx_bytes

add_card() {
	[[ $LINUX != 6.12 ]] || skip "Linux 6.12 has no such counters"
	add_connectx roce=1
}

enable_counters() {
	rdma statistic set link mlx5_0/1 optional-counters "$1" >/dev/null
}

# bind_with_optional pid|type COUNT
bind_with_optional() {
	rdma statistic qp set link mlx5_0/1 auto "$1" on optional-counters on
	hold_qps mlx5_0 "$2"
}

of_sets() {
	rdma -j statistic qp show link mlx5_0/1 | jq -c "map($1)"
}

# cost_of COMMAND...: the least of three, since polls may fall in between.
cost_of() {
	for _ in 1 2 3; do
		sleep 0.02
		reset_commands
		"$@" >/dev/null
		commands connectx0
	done | sort -n | sed -n 1p
}

test_packets_and_bytes_share_a_flow_counter_and_a_query() {
	add_card
	set_counters connectx0 "rdma_tx_packets 3" "rdma_tx_bytes 6000000000" "rdma_rx_bytes 9"
	reset_commands
	enable_counters rdma_tx_packets,rdma_tx_bytes
	expect "flow counters" "$(commands connectx0 ALLOC_FLOW_COUNTER)" 1
	reset_commands
	expect values "$(stats_show rdma_tx rdma_rx | cut -d' ' -f4,5 | paste -sd,)" \
		"rdma_tx_packets 3,rdma_tx_bytes 6000000000"
	expect queries "$(commands connectx0 QUERY_FLOW_COUNTER)" 1

	enable_counters rdma_tx_bytes
	expect "freed with one row left" "$(commands connectx0 DEALLOC_FLOW_COUNTER)" 0
	expect "the row that is left" "$(rdma_counter mlx5_0/1 rdma_tx_bytes)" 6000000000
	expect "the other" "$(rdma_counter mlx5_0/1 rdma_tx_packets)" null
	enable_counters rdma_rx_bytes
	expect "freed with none left" "$(commands connectx0 DEALLOC_FLOW_COUNTER)" 1
	expect received "$(rdma_counter mlx5_0/1 rdma_rx_bytes)" 9
}

test_64_sets_with_four_optional_counters_cost_three_commands_each() {
	add_card
	enable_counters $TRAFFIC
	bind_with_optional pid 64
	set_counters connectx0 "rdma_tx_bytes@"{2..65}" 1000" "rdma_tx_bytes 7" \
		"rdma_rx_packets@65 2"
	expect bytes "$(rdma_counter mlx5_0/1 rdma_tx_bytes)" 64007
	expect packets "$(rdma_counter mlx5_0/1 rdma_rx_packets)" 2
	expect "rdma statistic show" "$(cost_of rdma statistic show link mlx5_0/1)" 197
	expect "rdma statistic qp show" "$(cost_of rdma statistic qp show link mlx5_0/1)" 192
	expect_cost 67 $PORT/hw_counters/*

	set_counters connectx0 "rdma_tx_bytes@9 +30"
	release_qps
	expect "after their release" "$(rdma_counter mlx5_0/1 rdma_tx_bytes)" 64037
}

test_a_set_that_was_bound_without_them_costs_no_flow_query() {
	add_card
	enable_counters $TRAFFIC
	bind_sets 3
	reset_commands
	expect sets "$(of_sets .rdma_tx_bytes)" "[null,null,null]"
	rdma statistic show link mlx5_0/1 >/dev/null
	expect queries "$(commands connectx0 QUERY_FLOW_COUNTER)" 2
}

# The second QP brings the flow counter, and its traffic is counted nowhere else.
test_a_set_that_gains_a_flow_counter_adds_to_the_total() {
	local first

	add_card
	bind_with_optional type 1
	first=$holder
	enable_counters rdma_rx_bytes
	expect "at first" "$(of_sets .rdma_rx_bytes)" "[null]"
	hold_qps mlx5_0 1
	set_counters connectx0 "rdma_rx_bytes 1" "rdma_rx_bytes@2 500"
	expect "the set" "$(of_sets .rdma_rx_bytes)" "[500]"
	expect total "$(rdma_counter mlx5_0/1 rdma_rx_bytes)" 501
	release_qps
	release_qps "$first"
	expect "after its release" "$(rdma_counter mlx5_0/1 rdma_rx_bytes)" 501
}

test_a_card_that_is_out_of_flow_counters_refuses_and_recovers() {
	local qpn

	add_card
	enable_counters rdma_tx_bytes
	hold_qps mlx5_0 1
	qpn=$(held_qpn)
	set_fault connectx0 ALLOC_FLOW_COUNTER fail
	expect_error error rdma statistic qp bind link mlx5_0/1 lqpn "$qpn"
	expect_error error enable_counters rdma_tx_bytes,rdma_rx_bytes
	expect sets "$(of_sets .cntn)" "[]"

	set_fault connectx0 ALLOC_FLOW_COUNTER none
	enable_counters rdma_tx_bytes,rdma_rx_bytes
	rdma statistic qp bind link mlx5_0/1 lqpn "$qpn"
	set_counters connectx0 "rdma_rx_bytes@2 8"
	expect "the set" "$(of_sets .rdma_rx_bytes)" "[8]"
}

run_tests
