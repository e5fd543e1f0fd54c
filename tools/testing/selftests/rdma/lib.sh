#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Shared by the tests. A test is a function named test_*, and a script ends by
# calling run_tests. Each runs in a subshell that stops at the first failure.
# Whatever it starts in the background, and every device, goes when it ends.
# shellcheck disable=SC2034 # the variables are for the tests

here=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
# shellcheck source=/dev/null
. "$here/../kselftest/ktap_helpers.sh"
PATH=$PATH:$here

SIM=/sys/kernel/debug/rdmasim
IB=/sys/class/infiniband
PORT=$IB/mlx5_0/ports/1

fail() {
	echo "$*" >&2
	exit 1
}

# skip REASON
skip() {
	echo "$*" >"$TMPDIR/skipped"
	exit 0
}

# expect WHAT GOT WANTED
expect() {
	[[ $2 == "$3" ]] || fail "$1: got '$2', wanted '$3'"
}

# expect_between WHAT GOT LOWEST HIGHEST
expect_between() {
	[[ $2 ]] && (($2 >= $3 && $2 <= $4)) && return
	fail "$1: got '$2', wanted $3 to $4"
}

# expect_file FILE WANTED, where WANTED is a value or the name of an errno
expect_file() {
	expect "$1" "$(counter_reader show "$1")" "${1##*/} $2"
}

# expect_cost COMMANDS FILE...: of reading each file once.
expect_cost() {
	expect "commands for a pass" "$(counter_reader cost "$@")" "$1"
}

# expect_error MESSAGE COMMAND...
expect_error() {
	local output

	! output=$("${@:2}" 2>&1) || fail "succeeded: ${*:2}"
	[[ $output == *"$1"* ]] || fail "${*:2}: got '$output', wanted '$1'"
}

# within SECONDS COMMAND...: waits for a command to succeed.
within() {
	local end=$(($(now_ms) + $1 * 1000))

	until "${@:2}" &>/dev/null; do
		(($(now_ms) < end)) || fail "no success within $1 s: ${*:2}"
		sleep 0.05
	done
}

now_ms() {
	echo $((${EPOCHREALTIME/./} / 1000))
}

write() {
	echo "$2" >"$1"
}

as_nobody() {
	setpriv --reuid=65534 --regid=65534 --clear-groups "$@"
}

# set_counters CARD LINE...: then waits out the default lifespan.
set_counters() {
	printf '%s\n' "${@:2}" >"$SIM/$1/counters"
	sleep 0.02
}

# Gives each counter of a card a different value, small enough for any width.
number_counters() {
	awk '!/@/ { print $1, ($1 ~ /integrity|overrun/ ? NR % 13 + 1 : NR + 100) }' \
		"$SIM/$1/counters" >"$TMPDIR/numbered"
	cat "$TMPDIR/numbered" >"$SIM/$1/counters"
	sleep 0.02
}

# set_fault CARD COMMAND none|fail|refuse|hang
set_fault() {
	echo "$2 $3" >"$SIM/$1/faults"
	[[ $3 != hang ]] || echo "$1 $2" >>"$TMPDIR/hung"
}

# commands CARD [COMMAND]: how many the card has served since reset_commands.
commands() {
	awk -v name="${2:-total}" '$1 == name { count = $2 } END { print count + 0 }' \
		"$SIM/$1/commands"
}

reset_commands() {
	local file

	for file in "$SIM"/*/commands; do
		echo >"$file"
	done
}

# set_latency MICROSECONDS: of every card.
set_latency() {
	local file

	for file in "$SIM"/*/latency_us; do
		write "$file" "$1"
	done
}

# add_connectx [PARAMETER...]: the devices are mlx5_N and the cards connectxN.
add_connectx() {
	modprobe -a ib_uverbs mlx5_ib
	modprobe rdmasim_connectx "$@"
}

# raise_netdevs [NETDEV...]: by default, all of the ConnectX model's. They stay
# silent, because the model never completes a packet.
raise_netdevs() {
	local netdev netdevs=("$@")

	(($#)) || netdevs=(/sys/bus/pci/devices/0010:*/net/*)
	for netdev in "${netdevs[@]##*/}"; do
		write "/proc/sys/net/ipv6/conf/$netdev/disable_ipv6" 1
		echo "link set $netdev up"
	done | ip -batch -
}

# add_vfs COUNT [unbound]: after add_connectx vfs=N. Their cards are connectx0vfN.
add_vfs() {
	write /sys/bus/pci/devices/0010:00:00.0/sriov_drivers_autoprobe $(($# == 1))
	write /sys/bus/pci/devices/0010:00:00.0/sriov_numvfs "$1"
}

# set_eswitch switchdev|legacy: replaces mlx5_0.
set_eswitch() {
	devlink dev eswitch set pci/0010:00:00.0 mode "$1"
	within 20 test -e $IB/mlx5_0/ports/1
}

# After add_connectx lag=1. The bond is bond0, and its device mlx5_bond_0.
add_bond() {
	modprobe bonding max_bonds=0
	[[ ! -e /sys/class/net/bond0 ]] || ip link delete bond0
	ip -batch - <<-END
		link add bond0 type bond mode active-backup miimon 100
		link set bond0 addrgenmode none
		link set eth0 master bond0
		link set eth1 master bond0
		link set bond0 up
	END
	within 20 test -e $IB/mlx5_bond_0/ports/1
}

# reset_firmware CARD: waits until the driver has replaced mlx5_0.
reset_firmware() {
	local before

	before=$(dmesg | grep -c "health recovery succeeded" || true)
	write "$SIM/$1/reset" 1
	within 60 sh -c "[ \$(dmesg | grep -c 'health recovery succeeded') -gt $before ]"
	within 20 test -e $PORT
}

# set_link CARD down|init|up [1X|2X|4X EDR|HDR|NDR]: raises the port event.
set_link() {
	write "$SIM/$1/link" "${*:2}"
}

# add_ocrdma [PARAMETER...]: the device and the card are both ocrdma0.
add_ocrdma() {
	modprobe ib_uverbs
	modprobe rdmasim_ocrdma "$@"
}

# The device and the card are both cxgb4_0.
add_cxgb4() {
	modprobe -a ib_uverbs rdmasim_cxgb4
}

# add_soft KIND NAME PORTS
add_soft() {
	modprobe -a ib_uverbs rdmasim_soft
	echo "$*" >$SIM/new_device
}

# add_rxe NUMBER: the device is rxeN, on a dummy netdev with address 192.0.2.N+1.
add_rxe() {
	modprobe -a ib_uverbs rdma_rxe
	ip -batch - <<-END
		link add "net$1" type dummy
		address add 192.0.2.$(($1 + 1))/24 dev net$1
		link set net$1 up
	END
	rdma link add "rxe$1" type rxe netdev "net$1"
}

# hold COMMAND...: starts it, waits until it prints a line, and sets $holder.
hold() {
	local ready

	rm -f "$TMPDIR/ready"
	mkfifo "$TMPDIR/ready"
	"$@" >"$TMPDIR/ready" &
	holder=$!
	read -r ready <"$TMPDIR/ready"
}

# hold_qps DEVICE COUNT: sets $holder, for release_qps.
hold_qps() {
	hold qp_hold "$@"
}

# bind_sets COUNT [DEVICE]: on mlx5_0 by default. The card's banks for them are 2 and up.
bind_sets() {
	rdma statistic qp set link "${2:-mlx5_0}/1" auto pid on
	hold_qps "${2:-mlx5_0}" "$1"
}

# The number of the one QP that is held on mlx5_0.
held_qpn() {
	rdma -j resource show qp link mlx5_0/1 | jq '.[] | select(.type == "RC").lqpn'
}

release_qps() {
	kill "${1:-$holder}"
	wait "${1:-$holder}"
}

# rdma_counter LINK NAME: its value in "rdma statistic show", or "null".
rdma_counter() {
	local pattern="\"$2\":([0-9]+)"

	[[ $(rdma -j statistic show link "$1") =~ $pattern ]] || true
	echo "${BASH_REMATCH[1]:-null}"
}

# sample_of DEVICE/PORT SOURCE error|discontinuities|stale-sets|time: by netlink.
sample_of() {
	local -A columns=([error]=3 [discontinuities]=4 [stale-sets]=5 [time]=6)

	stats_show -s "$2" | grep "^$1 " | cut -d' ' -f"${columns[$3]}"
}

# sampled SOURCE COUNTER: "DEVICE/PORT=VALUE" for each port that has the source.
sampled() {
	stats_show "$1" | awk -v name="$2" '$4 == name || $4 == "-" { print $1 "=" $5 }' |
		paste -sd' '
}

# is_sampled SOURCE COUNTER WANTED
is_sampled() {
	[[ $(sampled "$1" "$2") == "$3" ]]
}

link_state_costs_nothing() {
	stats_show link_state >/dev/null
	reset_commands
	stats_show link_state >/dev/null
	stats_show link_state >/dev/null
	! grep -q '^OTHER ' "$SIM"/*/commands
}

# A netdev goes on sending commands of its own for a moment after a change.
expect_free_link_state() {
	within 5 link_state_costs_nothing
}

# Unloads the loaded modules among those named, in order.
unload() {
	local module loaded=()

	for module; do
		[[ ! -e /sys/module/$module/initstate ]] || loaded+=("$module")
	done
	((!${#loaded[@]})) || rmmod "${loaded[@]}"
}

remove_devices() {
	local card command link links=

	if [[ -e $TMPDIR/hung ]]; then
		while read -r card command; do
			[[ ! -d $SIM/$card ]] || set_fault "$card" "$command" none
		done <"$TMPDIR/hung"
		rm "$TMPDIR/hung"
	fi
	for link in "$IB"/rxe*; do
		[[ ! -e $link ]] || links+="link delete ${link##*/}"$'\n'
	done
	[[ ! $links ]] || echo -n "$links" | rdma --batch -
	unload dummy rdmasim_{connectx,soft,cxgb4,ocrdma}
}

# use_modules ours|stock: swaps the RDMA modules, with no device present.
use_modules() {
	remove_devices
	unload mlx5_ib ocrdma iw_cxgb4 rdma_rxe rdma_ucm rdma_cm iw_cm ib_cm \
		ib_umad ib_uverbs ib_uverbs_support ib_core
	mount --bind "$RDMA_GUESTS/$1/lib/modules" /usr/lib/modules
}

end_test() {
	local jobs

	set +e
	trap - ERR
	jobs=$(jobs -p)
	# shellcheck disable=SC2086 # one word for each job
	[[ ! $jobs ]] || kill $jobs 2>/dev/null
	if [[ -e $TMPDIR/hung ]]; then
		remove_devices
		wait
	else
		wait
		remove_devices
	fi
}

# For the debug kernel.
expect_no_leaks() {
	# An object must be five seconds old, and unchanged between two scans.
	write /sys/kernel/debug/kmemleak scan
	sleep 4
	write /sys/kernel/debug/kmemleak scan
	expect leaks "$(</sys/kernel/debug/kmemleak)" ""
}

# Fails if the kernel has complained since the last call.
check_kernel_log() {
	local log complaint='WARNING:|BUG:|Call Trace:|ODEBUG:|kmemleak: [0-9]+ new'

	log=$(dmesg --read-clear)
	[[ ! $log =~ $complaint ]] || ! grep -A40 -E "$complaint" <<<"$log"
}

# Runs the script's tests, or those whose names match $ONLY. Only with
# --read-only, which leaves the devices and the log alone, do they run on a host.
run_tests() {
	local tests name cleanup=end_test check_log=check_kernel_log

	ktap_print_header
	if [[ $1 == --read-only ]]; then
		cleanup=true check_log=true
	elif [[ ! $RDMA_GUESTS ]]; then
		ktap_skip_all "needs the card models, which load only in a guest"
		exit "$KSFT_SKIP"
	fi
	mapfile -t tests < <(sed -n 's/^test_\(.*\)() {$/\1/p' "$0" | grep -E "${ONLY:-.}")
	ktap_set_plan ${#tests[@]}
	for name in "${tests[@]}"; do
		(
			set -eE -o pipefail
			shopt -s inherit_errexit
			trap '((BASH_SUBSHELL > 1)) || echo "line $LINENO: $BASH_COMMAND" >&2' ERR
			trap '$cleanup' EXIT
			"test_$name"
		) &>"$TMPDIR/output"
		# shellcheck disable=SC2181 # in a condition, set -e would do nothing
		if (($? == 0)) && $check_log >>"$TMPDIR/output"; then
			if [[ -e $TMPDIR/skipped ]]; then
				ktap_test_skip "${name//_/ }"
				cat "$TMPDIR/skipped" >>"$TMPDIR/output"
				rm "$TMPDIR/skipped"
			else
				ktap_test_pass "${name//_/ }"
			fi
		else
			ktap_test_fail "${name//_/ }"
			[[ $check_log == true ]] || dmesg | tail -n 20 >>"$TMPDIR/output"
			$check_log >>"$TMPDIR/output"
		fi
		[[ ! -s $TMPDIR/output ]] || sed 's/^/# /' "$TMPDIR/output"
	done
	ktap_finished
}
