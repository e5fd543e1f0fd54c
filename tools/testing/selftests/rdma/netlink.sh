#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# The rdma_stats family, as seen by the kernel's own ynl client.
# shellcheck source=tools/testing/selftests/rdma/lib.sh
. "$(dirname "$0")/lib.sh"

test_the_dump_equals_sysfs() {
	add_connectx functions=2 profile=cx7,cx4
	add_soft ib sim0 2
	add_rxe 0
	number_counters connectx0
	number_counters connectx1
	number_counters sim0
	set_counters sim0 "rx_octets@2 $((1 << 62))" "crc_errors@1 70000"

	python3 "$here/netlink_client.py" | sort >"$TMPDIR/netlink"
	cd $IB
	grep -r . ./*/hw_counters ./*/ports/*/*counters | grep -v lifespan | sort >"$TMPDIR/sysfs"
	diff "$TMPDIR/sysfs" "$TMPDIR/netlink"
	expect_between counters "$(wc -l <"$TMPDIR/sysfs")" 150 200
}

test_cli_py_decodes_a_filtered_dump() {
	local kernel=$here/../../../..

	add_connectx
	set_counters connectx0 "link_downed 300"
	python3 "$(find "$kernel/tools/net/ynl" -name cli.py)" --no-schema --output-json \
		--spec "$kernel/Documentation/netlink/specs/rdma_stats.yaml" \
		--dump sample-get --json '{"dev-name": "mlx5_0", "names": ["pma"]}' \
		>"$TMPDIR/dump"
	expect dump "$(jq -c 'map([.name, .port, .generation > 0, .saturated, .values[32:48]])' \
		"$TMPDIR/dump")" '[["pma",1,true,[2],"ff00000000000000"]]'
}

run_tests
