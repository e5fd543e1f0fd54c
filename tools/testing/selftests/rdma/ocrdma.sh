#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# The ocrdma driver's counters in sysfs, nldev and debugfs.
# shellcheck source=tools/testing/selftests/rdma/lib.sh
. "$(dirname "$0")/lib.sh"

HW=$IB/ocrdma0/ports/1/hw_counters
PMA=$IB/ocrdma0/ports/1/counters
DEBUG=/sys/kernel/debug/ocrdma/0000:00:08.0

# Makes the stock driver fail for a test's own reason, not for its 1 s cache.
outlast_stock_cache() {
	[[ $RDMA_KERNEL != stock ]] || sleep 1.1
}

# debugfs_group FILE [PREFIX]: its lines, as counter_reader would print them.
debugfs_group() {
	sed "s/^/${2:-}/; s/://; s/commm/comm/" "$DEBUG/$1"
}

test_every_group_in_debugfs_is_in_hw_counters_and_nldev() {
	add_ocrdma
	write $SIM/ocrdma0/pattern 1000
	write $SIM/ocrdma0/fatal_event 1
	{
		debugfs_group rx_stats rx_
		debugfs_group tx_stats tx_
		debugfs_group rx_qp_err_stats rx_qp_
		debugfs_group tx_qp_err_stats tx_qp_
		for group in wqe_stats db_err_stats resource_stats driver_dbg_stats; do
			debugfs_group $group
		done
	} | sort >"$TMPDIR/wanted"
	expect counters "$(wc -l <"$TMPDIR/wanted")" 128
	expect_file $HW/async_dev_fatal_evt 1
	diff "$TMPDIR/wanted" <(counter_reader show $HW/* | grep -v ^lifespan | sort)
	diff "$TMPDIR/wanted" <(rdma statistic show link ocrdma0/1 | tr " " "\n" |
		grep -Evx "link|ocrdma0/1|" | paste -d" " - - | sort)

	# The debug groups end at words 261 and 461 of the reply.
	grep -qFx "$(printf 'DW[99] = %#x' 1261)" $DEBUG/tx_dbg_stats
	grep -qFx "$(printf 'DW[199] = %#x' 1461)" $DEBUG/rx_dbg_stats
}

test_a_pass_over_hw_counters_costs_one_command() {
	add_ocrdma
	reset_commands
	cat $HW/async_* $HW/cqe_* >/dev/null
	expect "the driver's events" "$(commands ocrdma0)" 0
	write $HW/lifespan 10000
	cat $HW/* >/dev/null
	expect hw_counters "$(commands ocrdma0)" 1
	expect_cost 2 $PMA/*
}

test_traffic_is_64_bits_wide() {
	add_ocrdma
	set_counters ocrdma0 "send_pkts 4294967303" "send_bytes $((2 ** 34 + 40))" \
		"roce_frames 4294967303" "roce_frame_bytes $((2 ** 35 + 80))" \
		"roce_frame_icrc_drops 2"
	outlast_stock_cache
	expect files "$(counter_reader show $PMA/port_{{xmit,rcv}_{packets,data},rcv_errors})" \
		"port_xmit_packets 4294967303
port_xmit_data $((2 ** 32 + 10))
port_rcv_packets 4294967305
port_rcv_data $((2 ** 33 + 20))
port_rcv_errors 2"
}

test_a_wrap_is_counted_and_a_reset_is_not() {
	add_ocrdma
	write $SIM/ocrdma0/fatal_event 1
	set_counters ocrdma0 "ack_timeouts 4294967295" "send_pkts 9"
	expect_file $HW/tx_ack_timeouts 4294967295
	set_counters ocrdma0 "ack_timeouts +11"
	expect_file $HW/tx_ack_timeouts 4294967306

	write $DEBUG/reset_stats 1
	expect resets "$(commands ocrdma0 RESET_STATS)" 1
	set_counters ocrdma0 "ack_timeouts +3"
	expect_file $HW/tx_ack_timeouts 3
	expect_file $PMA/port_xmit_packets 0
	expect_file $HW/async_dev_fatal_evt 1
}

test_concurrent_readers_cause_no_reset_and_see_no_zero() {
	local reader readers=() reads dips highest all_dips=0

	add_ocrdma
	hold pd_hold /dev/infiniband/uverbs0 0
	set_counters ocrdma0 "send_pkts 1000"
	outlast_stock_cache
	expect "the context's PD" "$(grep active_dpp_pds $DEBUG/resource_stats)" "active_dpp_pds: 1"
	write $SIM/ocrdma0/latency_us 20000
	for reader in 1 2 3; do
		counter_reader watch $PMA/port_xmit_packets >"$TMPDIR/reader$reader" &
		readers+=($!)
	done
	for _ in {1..8}; do
		sleep 0.5
		cat $DEBUG/tx_stats >/dev/null
	done
	kill "${readers[@]}"
	wait "${readers[@]}"

	for reader in 1 2 3; do
		read -r reads dips highest <"$TMPDIR/reader$reader"
		expect_between reads "$reads" 5 1000000
		expect highest "$highest" 1000
		all_dips=$((all_dips + dips))
	done
	expect "resets and dips" "$(commands ocrdma0 RESET_STATS) $all_dips" "0 0"
}

expect_no_firmware_counters() {
	expect_file $PMA/port_xmit_packets EOPNOTSUPP
	expect_file $HW/tx_send_pkts EOPNOTSUPP
	expect_error "$1" cat $DEBUG/tx_stats
	expect_file $HW/cqe_general_err 0
	grep -qx "cqe_general_err: 0" $DEBUG/driver_dbg_stats
}

test_a_failed_command_is_an_error() {
	add_ocrdma
	set_counters ocrdma0 "send_pkts 5"
	outlast_stock_cache
	expect_file $PMA/port_xmit_packets 5
	set_fault ocrdma0 GET_RDMA_STATS fail
	set_counters ocrdma0 "send_pkts 6"
	outlast_stock_cache
	expect_no_firmware_counters "Bad address"
	set_fault ocrdma0 GET_RDMA_STATS refuse
	expect_no_firmware_counters "not permitted"

	set_fault ocrdma0 GET_RDMA_STATS none
	write $HW/lifespan 0
	expect_file $PMA/port_xmit_packets 6
}

test_a_timeout_is_an_error_and_so_is_every_later_command() {
	local first

	add_ocrdma timeout_ms=1500
	set_counters ocrdma0 "send_pkts 5"
	outlast_stock_cache
	expect_file $PMA/port_xmit_packets 5
	set_fault ocrdma0 GET_RDMA_STATS hang
	outlast_stock_cache
	first=$(counter_reader show $PMA/port_xmit_packets)
	within 5 sh -c "dmesg | grep 'mailbox timeout'"
	set_fault ocrdma0 GET_RDMA_STATS none
	outlast_stock_cache
	[[ ! -e $HW ]] || write $HW/lifespan 0
	expect "during and after" "$first, $(counter_reader show $PMA/port_xmit_packets)" \
		"port_xmit_packets EOPNOTSUPP, port_xmit_packets EOPNOTSUPP"
	expect_no_firmware_counters "timed out"
	# Only 6.12 replaces every error of this file.
	expect_error "$([[ $LINUX == 6.12 ]] && echo Bad address || echo timed out)" \
		write $DEBUG/reset_stats 1
}

run_tests
