#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# The iw_cxgb4 driver's TCP counters, pools and events.
# shellcheck source=tools/testing/selftests/rdma/lib.sh
. "$(dirname "$0")/lib.sh"

HW=$IB/cxgb4_0/hw_counters
CARD=$SIM/cxgb4_0
STATS=/sys/kernel/debug/iw_cxgb4/0000:00:09.0/stats
TCP=("$HW"/ip{4,6}{InSegs,OutSegs,RetransSegs,OutRsts})

add_uncached_cxgb4() {
	add_cxgb4
	write $HW/lifespan 0
}

test_the_tcp_counters_cost_20_commands() {
	add_cxgb4
	number_counters cxgb4_0
	diff $CARD/counters <(counter_reader show "${TCP[@]}")
	expect_cost 20 "${TCP[@]}"

	set_fault cxgb4_0 LDST refuse
	set_counters cxgb4_0 "ip6OutSegs $((2 ** 40))"
	diff $CARD/counters <(counter_reader show "${TCP[@]}")
}

test_resets_sent_do_not_wrap() {
	add_cxgb4
	set_counters cxgb4_0 "ip4OutRsts 4294967295"
	expect_file $HW/ip4OutRsts 4294967295
	set_counters cxgb4_0 "ip4OutRsts +3"
	expect_file $HW/ip4OutRsts 4294967298
}

test_a_carry_between_the_words_never_shows() {
	local step values=()

	add_cxgb4
	set_counters cxgb4_0 "ip4InSegs 8589934590"
	for step in 0 5 0; do
		write $CARD/step $step
		sleep 0.02
		values+=("$(<$HW/ip4InSegs)")
	done
	# The torn reading and the one that replaces it each take a step.
	expect values "${values[*]}" "8589934590 8589934600 8589934600"
}

# With no earlier reading to compare with, and then also in its confirmation.
test_a_carry_in_the_first_query_never_shows() {
	add_cxgb4
	set_counters cxgb4_0 "ip4InSegs $((2 ** 33 - 2))" "ip6RetransSegs $((2 ** 33 - 7))"
	write $CARD/step 5
	expect_between ip4InSegs "$(<$HW/ip4InSegs)" $((2 ** 33)) $((2 ** 33 + 20))
	write $HW/lifespan 10000
	expect_between ip6RetransSegs "$(<$HW/ip6RetransSegs)" $((2 ** 33)) $((2 ** 33 + 20))
}

test_an_adapter_that_reads_all_ones_is_an_error() {
	add_uncached_cxgb4
	set_counters cxgb4_0 "ip4OutRsts 7"
	expect_file $HW/ip4OutRsts 7
	set_fault cxgb4_0 MIB fail
	expect_file $HW/ip4InSegs EOPNOTSUPP
	expect_file $HW/ip4OutRsts EOPNOTSUPP
	expect_file $HW/pdid_total 65536

	set_fault cxgb4_0 MIB none
	write $HW/lifespan 0
	expect_file $HW/ip4OutRsts 7
	write $CARD/words_to_live 19
	expect_file $HW/ip6RetransSegs EOPNOTSUPP
}

# Prints the stats file in debugfs as counter_reader would, sorted.
debugfs_counters() {
	awk -F' *: *' '{ name = tolower($1); sub(/^ */, "", name); gsub(/ /, "_", name)
			 count = split($2, word, " ") }
		name == "object" { next }
		name == "db_state" { print "db_state_transitions", word[3]
				     print "db_fc_interruptions", word[6]; next }
		count == 1 { print name, word[1]; next }
		{ split("total current max fail", column, " ")
		  for (i in column) print name "_" column[i], word[i] }' $STATS | sort
}

test_driver_counters_match_debugfs_and_cost_no_command() {
	local files

	add_uncached_cxgb4
	reset_commands
	hold pd_hold /dev/infiniband/uverbs0 5
	release_qps || true
	hold pd_hold /dev/infiniband/uverbs0 3
	write $CARD/doorbell_full 1
	write $CARD/doorbell_full 0
	write $CARD/doorbell_full 1
	expect values "$(cat $HW/{pdid_current,pdid_max,db_full,db_empty} | xargs)" "3 5 2 1"
	mapfile -t files < <(printf '%s\n' $HW/* | grep -Ev '/(ip[46][A-Za-z]*|lifespan)$')
	diff <(debugfs_counters) <(counter_reader show "${files[@]}" | sort)
	expect commands "$(commands cxgb4_0)" 0

	write $STATS 0
	expect "after a clear" "$(cat $HW/{pdid_current,db_full} | xargs)" "3 0"
}

test_a_pd_that_cannot_be_returned_is_not_counted() {
	add_cxgb4
	hold pd_hold /dev/infiniband/uverbs0 1 fault
	expect debugfs "$(debugfs_counters | grep pdid_current)" "pdid_current 0"
}

test_running_out_of_pds_is_counted() {
	add_cxgb4
	hold pd_hold /dev/infiniband/uverbs0 65537
	expect debugfs "$(debugfs_counters | grep -E 'pdid_(current|fail)' | xargs)" \
		"pdid_current 65535 pdid_fail 2"
}

run_tests
