#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Values, freshness and cost of the counter files, on healthy cards.
# shellcheck source=tools/testing/selftests/rdma/lib.sh
. "$(dirname "$0")/lib.sh"

test_a_pass_over_52_files_costs_5_commands() {
	add_connectx
	local files=("$PORT"/{counters,hw_counters}/*)

	expect "files, with lifespan" ${#files[@]} 53
	expect_cost 5 "${files[@]}"
}

test_a_read_queries_only_its_own_source() {
	local file command

	add_connectx
	while read -r file command; do
		reset_commands
		cat "$PORT/$file" >/dev/null
		expect "$file" "$(<$SIM/connectx0/commands)" "$command 1"$'\ntotal 1'
	done <<-END
		hw_counters/out_of_buffer QUERY_Q_COUNTER
		hw_counters/np_cnp_sent QUERY_CONG_STATISTICS
		hw_counters/rx_icrc_encapsulated PPCNT_0x05
		counters/port_xmit_wait PPCNT_0x20
		counters/port_rcv_data QUERY_VPORT_COUNTER
	END
}

test_a_sampler_of_counters_gets_no_stale_value() {
	add_connectx
	write $PORT/hw_counters/lifespan 10000
	expect "stale of 200" "$(counter_reader stale $PORT/counters/port_rcv_packets \
		$SIM/connectx0/counters unicast_rcv_packets)" 0
	expect "stale of 200" "$(counter_reader stale $PORT/counters/symbol_error \
		$SIM/connectx0/counters symbol_error)" 0
}

test_lifespan_does_not_extend_to_counters() {
	add_connectx
	write $PORT/hw_counters/lifespan 10000
	expect_file $PORT/counters/link_downed 0
	set_counters connectx0 "symbol_error 3"
	expect_file $PORT/counters/symbol_error 3
}

test_lifespan_bounds_the_age_in_sysfs_and_nldev() {
	add_connectx
	expect_file $PORT/hw_counters/lifespan 12
	write $PORT/hw_counters/lifespan 10000
	expect_file $PORT/hw_counters/out_of_buffer 0
	set_counters connectx0 "out_of_buffer 7"
	expect_file $PORT/hw_counters/out_of_buffer 0
	expect nldev "$(rdma_counter mlx5_0/1 out_of_buffer)" 0

	write $PORT/hw_counters/lifespan 0
	expect nldev "$(rdma_counter mlx5_0/1 out_of_buffer)" 7
	expect "stale of 200" "$(counter_reader stale $PORT/hw_counters/np_cnp_sent \
		$SIM/connectx0/counters np_cnp_sent)" 0
}

test_a_bad_lifespan_changes_nothing() {
	local text

	add_connectx
	write $PORT/hw_counters/lifespan 400
	for text in -1 10001 1.5 10ms 0x10 ""; do
		expect_error "Invalid argument" write $PORT/hw_counters/lifespan "$text"
	done
	expect_error "out of range" write $PORT/hw_counters/lifespan 99999999999
	expect_error "Permission denied" as_nobody sh -c "echo 0 >$PORT/hw_counters/lifespan"
	expect_file $PORT/hw_counters/lifespan 400
}

test_a_bad_table_is_refused_by_name() {
	expect_error "Invalid argument" add_soft duplicate bad0 1
	expect_error "Invalid argument" add_soft bad_width bad0 1
	dmesg | grep -F "source wide: counter 1 (twin): its name is already in use"
	dmesg | grep -F "source wide: counter 0 (huge): its width is not between 1 and 64"
	[[ ! -e $IB/bad0 ]]
}

# read_back FILE PROFILE: gives a card the values in a file of PATH=VALUE lines,
# and expects them in its port's counter files.
read_back() {
	local wanted

	add_connectx profile="$2"
	wanted=$(sed -En 's/\r//; /lifespan/d; s,^ports/1/((hw_)?counters/),\1,p' "$1")
	awk -F'[/=]' '$3 == "READ_ERROR" || $2 ~ /^port_.*_packets$/ { next }
		$2 ~ /_data$/ {
			printf "unicast_%s_bytes %.0f\n", substr($2, 6, length($2) - 10), $3 * 4
			next
		}
		{ print $2, $3 }' <<<"$wanted" >"$TMPDIR/values"
	cat "$TMPDIR/values" >$SIM/connectx0/counters
	sleep 0.02
	# shellcheck disable=SC2046 # one word for each file
	diff <(cut -d/ -f2 <<<"${wanted//READ_ERROR/EOPNOTSUPP}" | tr '=' ' ') \
		<(cd $PORT && counter_reader show $(cut -d= -f1 <<<"$wanted"))
	remove_devices
}

# RDMA_CARDS can name a folder of files that were saved from real cards.
test_large_stuck_and_refused_values_read_back() {
	local card

	printf 'ports/1/%s\n' counters/{port_xmit_data=300000000000000,port_rcv_data=7} \
		counters/{port,unicast}_xmit_packets=400000000000 >"$TMPDIR/traffic"
	printf 'ports/1/%s\n' counters/{port_xmit_wait=4294967295,link_downed=255,VL15_dropped=9} \
		hw_counters/rx_write_requests=4000000000 |
			cat - "$TMPDIR/traffic" >"$TMPDIR/busy.txt"
	printf 'ports/1/counters/%s=READ_ERROR\n' symbol_error port_xmit_wait |
		cat - "$TMPDIR/traffic" >"$TMPDIR/restricted.txt"
	for card in "$TMPDIR"/{busy,restricted}.txt ${RDMA_CARDS:+"$RDMA_CARDS"/connectx7*.txt}; do
		read_back "$card" "$(grep -q =READ_ERROR "$card" && echo restricted || echo cx7)"
	done
}

test_sixteen_functions_keep_their_own_values() {
	local n

	add_connectx functions=16 roce=1
	for n in {0..15}; do
		write "$SIM/connectx$n/counters" "np_cnp_sent $((n + 50))"
	done
	for n in {0..15}; do
		expect "mlx5_$n" "$(<"$IB/mlx5_$n/ports/1/hw_counters/np_cnp_sent")" $((n + 50))
	done
}

test_optional_counters_cost_a_command_only_while_enabled() {
	add_connectx roce=1
	set_counters connectx0 "cc_rx_cnp_pkts 9"
	expect disabled "$(rdma_counter mlx5_0/1 cc_rx_cnp_pkts)" null
	rdma statistic set link mlx5_0/1 optional-counters cc_rx_cnp_pkts,cc_tx_cnp_pkts >/dev/null
	expect enabled "$(rdma_counter mlx5_0/1 cc_rx_cnp_pkts)" 9
	expect "flow queries" "$(commands connectx0 QUERY_FLOW_COUNTER)" 2
	expect_cost 3 $PORT/hw_counters/*

	rdma statistic unset link mlx5_0/1 optional-counters >/dev/null
	expect disabled "$(rdma_counter mlx5_0/1 cc_rx_cnp_pkts)" null
	expect "flow queries" "$(commands connectx0 QUERY_FLOW_COUNTER)" 0
}

test_device_level_counters_have_their_own_lifespan() {
	add_soft ib sim0 2
	write $IB/sim0/ports/1/hw_counters/lifespan 10000
	expect_file $IB/sim0/hw_counters/lifespan 12
	set_counters sim0 "active_qps 5"
	expect_file $IB/sim0/hw_counters/active_qps 5
	set_counters sim0 "active_qps 2"
	expect_file $IB/sim0/hw_counters/active_qps 2
}

run_tests
