#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Runs one scenario on the stock modules and on ours, and compares everything.
# shellcheck source=tools/testing/selftests/rdma/lib.sh
. "$(dirname "$0")/lib.sh"

# Prints every counter file's name, mode and value, and nldev's replies.
observe() {
	local command

	echo "== $1"
	find $IB/*/ -path '*counters*' -printf '%p %y %m %U\n' | sort
	grep -rH . $IB/*/ports/*/*counters | sort
	for command in show mode "mode supported" "qp show" "qp mode"; do
		echo "statistic $command"
	done | rdma -j -p --force --batch - 2>&1 | sed -E '/"(pid|ifindex)"/d' || true
}

refusals() {
	rdma --force --batch - 2>&1 <<-END || true
		statistic show link mlx5_0/2
		statistic set link mlx5_0/1 optional-counters out_of_buffer
		statistic set link rxe0/1 optional-counters sent_pkts
		statistic qp bind link mlx5_0/1 lqpn 99999
		statistic qp set link rxe0/1 auto type on
	END
}

scenario() {
	local card qpn

	add_connectx functions=3 profile=cx7,cx4,vf "$@"
	add_rxe 0
	for card in connectx{0,1,2}; do
		number_counters "$card"
	done
	rdma statistic set link mlx5_0/1 optional-counters cc_rx_ce_pkts,cc_tx_cnp_pkts 2>&1 || true
	bind_sets 2
	set_counters connectx0 "out_of_buffer@2 1000" "rx_read_requests@3 20000"
	observe "bound by pid"
	release_qps

	rdma statistic qp set link mlx5_0/1 auto off
	hold_qps mlx5_0 1
	qpn=$(rdma -j resource show qp link mlx5_0/1 | jq '.[] | select(.type == "RC").lqpn')
	rdma statistic qp bind link mlx5_0/1 lqpn "$qpn"
	set_counters connectx0 "packet_seq_err@2 300000"
	observe "bound by hand"
	rdma statistic qp unbind link mlx5_0/1 cntn 2
	release_qps
	sleep 0.02
	rdma statistic show link mlx5_0/1
	refusals
	remove_devices
}

# compare BASELINE PARAMETER...
compare() {
	scenario "${@:2}" >"$TMPDIR/ours"
	diff "$TMPDIR/$1" "$TMPDIR/ours"
	grep -q 'hw_counters/out_of_buffer:1105$' "$TMPDIR/ours"
	grep -q '"packet_seq_err": 300000' "$TMPDIR/ours"
}

test_the_stock_modules_run_the_scenario() {
	use_modules stock
	scenario >"$TMPDIR/stock-ib"
	scenario roce=1 >"$TMPDIR/stock-roce"
	grep -q '"cc_tx_cnp_pkts": [1-9]' "$TMPDIR/stock-roce"
	[[ ! -e /sys/module/ib_core/parameters/netns_counters ]]
}

test_infiniband_and_rxe_are_as_on_stock() {
	use_modules ours
	compare stock-ib
	[[ -e /sys/module/ib_core/parameters/netns_counters ]]
}

test_roce_is_as_on_stock() {
	compare stock-roce roce=1
}

# The only driver with sets and optional counters that uses the old hook.
test_the_stock_mlx5_driver_is_the_same_on_our_core() {
	unload mlx5_ib
	insmod "$RDMA_GUESTS"/stock/lib/modules/*/mlx5_ib.ko
	compare stock-roce roce=1
}

run_tests
