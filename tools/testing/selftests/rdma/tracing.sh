#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# The tracepoints, through perf.
# shellcheck source=tools/testing/selftests/rdma/lib.sh
. "$(dirname "$0")/lib.sh"

test_perf_records_queries_and_discontinuities() {
	local duration

	mount -t tracefs trace /sys/kernel/tracing
	add_connectx
	set_counters connectx0 "link_downed 5"
	expect_file $PORT/counters/link_downed 5
	set_counters connectx0 "link_downed 0"
	set_fault connectx0 QUERY_CONG_STATISTICS fail
	write $SIM/connectx0/latency_us 30000

	perf record -q -a -B -N --no-bpf-event --synth=no -e 'rdma_stats:*' -o "$TMPDIR/perf.data" \
		counter_reader show $PORT/{counters/link_downed,hw_counters/np_cnp_sent} >/dev/null
	perf script -i "$TMPDIR/perf.data" -F trace:event,trace | sed 's/^ *//' >"$TMPDIR/trace"
	diff - <(sed 's/ duration_ns=[0-9]*//' "$TMPDIR/trace") <<-END
		rdma_stats:rdma_stats_query: device=mlx5_0 port=1 source=pma set=0 result=0
		rdma_stats:rdma_stats_discontinuity: device=mlx5_0 port=1 source=pma reason=fell
		rdma_stats:rdma_stats_query: device=mlx5_0 port=1 source=congestion set=0 result=-5
	END
	duration=$(sed -n '1s/.*duration_ns=\([0-9]*\).*/\1/p' "$TMPDIR/trace")
	expect_between duration "$duration" 30000000 1000000000
}

run_tests
