#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Shared by the scripts in this directory.
set -euo pipefail

top=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
build=$top/build
# Tells apt where the kernel's packages are. fetch-kernel writes it.
kernel_apt_config=$build/apt.conf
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

# Prints the version of Debian's packages for a kernel release.
kernel_version() {
	APT_CONFIG=$kernel_apt_config apt-cache show --no-all-versions "linux-headers-$1" |
		sed -n 's/^Version: //p'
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
	sed '/not remade because/d' "$log" | tail -n 40 >&2
	die "$what failed; the whole log is in $log"
}

# verdict NAME COMMAND...: runs a check, and prints its result as a TAP line.
verdict() {
	local output status

	# Not in a condition, where "set -e" would not reach a shell function.
	set +e
	output=$(set -e; shopt -s inherit_errexit; "${@:2}" 2>&1)
	status=$?
	set -e
	if ((status)); then
		echo "not ok - $1"
		tail -n 100 <<<"$output" | sed 's/^/# /'
	else
		echo "ok - $1"
	fi
}

# Fails, with the output, if a command prints anything.
silent() {
	local output

	output=$("$@" 2>&1) && [[ ! $output ]] && return
	echo "$output"
	return 1
}
