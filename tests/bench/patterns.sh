#!/bin/sh
# Part of `make bench emu=1`: common patterns with the default checks, in CPU time, each beside a
# serial loop and beside itself at a tenth of the size. It runs in the project's root.
set -eu
# shellcheck source=common.sh
. tests/bench/common.sh

fresh
seconds make_copy -j2 emulator >/dev/null
nvcc=$(echo "$work"/copy/bin/*/emulator/bin/nvcc)
"${CXX:-c++}" -std=c++17 -O2 -c tests/bench/patterns/serial.cpp -o "$work/serial.o"
if ! "$nvcc" tests/bench/patterns/patterns.cu "$work/serial.o" -o "$work/patterns" 2>"$work/log"; then
    cat "$work/log" >&2
    echo 'The patterns were not timed: they could not be built.'
    exit
fi

# measure PATTERN SCALE: adds to the series of the pattern, and of its serial loop.
measure() {
    result=$(plain "$work/patterns" "$1" "$2" 2>"$work/log") || { cat "$work/log" >&2 && return 1; }
    echo "${result% *}" >>"$work/$1.$2.times"
    echo "${result#* }" >>"$work/$1.$2.serial.times"
}

for pattern in $(plain "$work/patterns" 2>/dev/null); do
    for _ in 1 2 3; do
        measure "$pattern" 4
        measure "$pattern" 40
    done
    show_ratio "$pattern / a serial loop" "$pattern.40" "$pattern.40.serial" '<= 40'
    show_ratio "$pattern / the same at a tenth of the size" "$pattern.40" "$pattern.4" '<= 12'
done
