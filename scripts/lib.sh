#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Shared by the scripts here. LINUX says which kernel they work on.
# shellcheck disable=SC2034 # the variables are for those scripts
set -euo pipefail

top=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
build=$top/build
export LINUX=${LINUX:-6.12}
# What is built for this kernel.
work=$build/$LINUX
# What is unpacked from Debian's packages. Checkouts can share it through a link.
downloads=$(realpath -m "$build/debian")
debian=$downloads/$LINUX
PATH=$PATH:/usr/sbin:/sbin

step() { printf '  %-8s%s\n' "$1" "$2" >&2; }
die() { echo "${0##*/}: $*" >&2; exit 1; }

as_root() {
	if ((EUID == 0)); then
		"$@"
	else
		command -v sudo >/dev/null || die "this needs root, and sudo is missing: $*"
		sudo "$@"
	fi
}

# Replaces a file with standard input, but keeps its time if nothing changed.
update_file() {
	local content

	content=$(cat)
	[[ -e $1 && $(<"$1") == "$content" ]] || echo "$content" >"$1"
}

# logged WHAT LOG COMMAND...: runs a long step, with a line every half minute.
logged() {
	local what=$1 log=$2 began=$SECONDS pid ticks=0

	shift 2
	"$@" >"$log" 2>&1 </dev/null &
	pid=$!
	# shellcheck disable=SC2064 # the pid is local, so expand it now
	trap "kill $pid; exit 130" INT TERM
	while kill -0 "$pid" 2>/dev/null; do
		sleep 0.1
		((++ticks % 300)) || step ... "$what: $((SECONDS - began)) s, $(tail -n 1 "$log")"
	done
	trap - INT TERM
	wait "$pid" && return
	{ grep -m 8 -A 4 -E "error:|ERROR:" "$log" || tail -n 40 "$log"; } >&2
	die "$what failed; the whole log is in $log"
}

# verdict NAME COMMAND...: runs a check, and prints its result as a TAP line.
# ONLY is a pattern that picks checks by name.
verdict() {
	local output status

	[[ $1 =~ ${ONLY:-.} ]] || return 0
	# Not in a condition, where "set -e" would not reach a shell function.
	set +e
	output=$(set -e; shopt -s inherit_errexit; ONLY='' "${@:2}" 2>&1)
	status=$?
	set -e
	if ((status)); then
		echo "not ok - $1"
		tail -n 100 <<<"$output" | sed 's/^/# /'
	else
		echo "ok - $1"
	fi
}

# as_suite LINUX/NAME COMMAND...: puts its output between the lines that scripts/check/run looks for.
as_suite() {
	local began=$SECONDS outcome=took

	echo "== $1"
	"${@:2}" 2>&1 || outcome="failed after"
	echo "== $1 $outcome $((SECONDS - began)) s"
}

# Fails, with the output, if a command prints anything.
silent() {
	local output

	output=$("$@" 2>&1) && [[ ! $output ]] && return
	echo "$output"
	return 1
}
