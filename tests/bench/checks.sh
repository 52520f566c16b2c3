#!/bin/sh
# Part of `make bench emu=1`: the emulator's speed with the default checks and with the full ones,
# against release 1.0, which has one thread and only the basic checks. It runs in the project's root.
set -eu
# shellcheck source=common.sh
. tests/bench/common.sh

# build NAME FOLDER: builds the kernels with the emulator of the project in that folder.
build() {
    seconds plain make -j2 -C tests/bench/checks -f "$2/common/cuda.mk" emu=1 BIN_DIR="$work/$1" >/dev/null
}
# measure SERIES NAME KERNEL SCALE [SETTING]: adds the seconds to a series, and sets `memory` to the
# peak over what the kernel touches.
measure() {
    result=$(plain ${5:+"$5"} "$work/$2"/*/emurelease/checks "$3" "$4" 2>"$work/log") || { cat "$work/log" >&2 && return 1; }
    echo "${result% *}" >>"$work/$3.$1"
    memory=${result#* }
}
# shellcheck disable=SC2046 # a list of numbers
typical() { median $(cat "$work/$1"); }

build ours "$PWD"
# The same kernels in a shared library, which is loaded as Python would.
library=$work/library/any/emurelease/checks
mkdir -p "${library%/*}"
"$(echo "$work"/ours/*/emulator/bin/nvcc)" -shared -Xcompiler -fPIC tests/bench/checks/checks.cu -o "$library.so"
"${CXX:-c++}" tests/fixtures/loader.cpp -ldl -o "$library"
if find_release; then build release "$(cd "$release" && pwd)"; fi
gains=1
for kernel in product sum blur; do
    for _ in 1 2 3; do
        [ -z "$release" ] || measure peer release "$kernel" 10
        measure one ours "$kernel" 10 CUDA_EMU_THREADS=1
        measure two ours "$kernel" 10 CUDA_EMU_THREADS=2
        measure library library "$kernel" 10 CUDA_EMU_THREADS=2
        measure library-full library "$kernel" 10 CUDA_EMU_CHECK=full
        measure tenth ours "$kernel" 1 CUDA_EMU_CHECK=full
        measure full ours "$kernel" 10 CUDA_EMU_CHECK=full
    done
    two=$(typical "$kernel.two") full=$(typical "$kernel.full")
    if [ -n "$release" ]; then
        peer=$(typical "$kernel.peer")
        gains=$(calculate "$gains * $peer / $two")
        printf '%-56s %7.2f x    (%.2f s against %.2f)\n' "$kernel, speed on two cores over release 1.0" "$(calculate "$peer / $two")" "$two" "$peer"
        show_ratio "$kernel, time with full checks over release 1.0" "$full" "$peer" 2
    fi
    show_least "$kernel, speed on two cores over one" "$(calculate "$(typical "$kernel.one") / $two")" 1.7 x
    show_least "$kernel, speed in a shared library over a program" "$(calculate "$two / $(typical "$kernel.library")")" 0.8 x
    show_least "$kernel, the same with full checks" "$(calculate "$full / $(typical "$kernel.library-full")")" 0.8 x
    show "$kernel, full checks' memory over what it touches" "$memory" 8 x
    show "$kernel, their time for a thread at ten times the size" "$(calculate "$full / $(typical "$kernel.tenth") / 10")" 1.2 x
done
[ -n "$release" ] || exit 0

show_least 'geometric mean of the three speeds over release 1.0' "$(calculate "$gains ^ (1 / 3)")" 6 x
for _ in 1 2 3; do
    measure peer release launches 10
    measure ours ours launches 10
done
show_ratio '100,000 tiny launches, time over release 1.0' "$(typical launches.ours)" "$(typical launches.peer)" 1
