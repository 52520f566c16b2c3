# What the scripts of `make bench` share. They run in the project's root.
# shellcheck shell=sh

work=$(mktemp -d "${TMPDIR:-/tmp}/bench.XXXXXX")
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM HUP
export LC_ALL=C

# The makes here see none of this one's settings.
plain() { env -i PATH="$PATH" LD_LIBRARY_PATH="${LD_LIBRARY_PATH-}" CUDA_PATH="${toolkit-}" "$@"; }
with_no_gpu() { plain LD_LIBRARY_PATH= SYSTEM_ROOT="$work/no-system" "$@"; }

# Prints how long a command takes. It must succeed.
seconds() {
    start=$(now)
    "$@" >"$work/log" 2>&1 || { cat "$work/log" >&2 && return 1; }
    calculate "$(now) - $start"
}
now() { date +%s.%N | tr -d N; } # whole seconds, where date has no %N
calculate() { awk "BEGIN { print $1 }"; }
median() { printf '%s\n' "$@" | sort -n | sed -n "$((($# + 1) / 2))p"; }

# show NAME VALUE MOST UNIT [REMARK], and show_least NAME VALUE LEAST UNIT
show() { show_bound 'at most' '<=' "$@"; }
show_least() { show_bound 'at least' '>=' "$@"; }
show_bound() {
    printf '%-56s %7.2f %-3s  %s %s: %s%s\n' "$3" "$4" "$6" "$1" "$5" \
        "$(calculate "($4 $2 $5 ? \"met\" : \"MISSED\")")" "${7:+ ($7)}"
}
# show_ratio NAME OURS PEER MOST
show_ratio() { show "$1" "$(calculate "$2 / $3")" "$4" x "$(printf '%.2f s against %.2f' "$2" "$3")"; }

# Sets release to a folder with release 1.0: the one that RELEASE_DIR names, or one from git's history.
find_release() {
    release=${RELEASE_DIR-}
    [ -z "$release" ] || return 0
    git archive --prefix=release/ -o "$work/release.tar" adb45f4 2>/dev/null ||
        { echo "Release 1.0 was not timed: this is no git clone, and RELEASE_DIR is not set." && return 1; }
    tar -C "$work" -xf "$work/release.tar"
    release=$work/release
}
