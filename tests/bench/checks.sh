#!/bin/sh
# Part of `make bench emu=1`: what the emulator's full checks cost, against release 1.0, which has
# none of them. It runs in the project's root.
set -eu
# shellcheck source=common.sh
. tests/bench/common.sh

# build NAME FOLDER: builds the kernels with the emulator of the project in that folder.
build() {
    seconds plain make -j2 -C tests/bench/checks -f "$2/common/cuda.mk" emu=1 BIN_DIR="$work/$1" >/dev/null
}
# measure NAME KERNEL SCALE: prints the seconds, and the memory over what the kernel touches.
measure() {
    env CUDA_EMU_CHECK=full "$work/$1"/*/emurelease/checks "$2" "$3" 2>"$work/log" || { cat "$work/log" >&2 && return 1; }
}

build ours "$PWD"
if find_release; then build release "$(cd "$release" && pwd)"; fi
for kernel in product sum blur; do
    ours='' peer='' tenth=''
    for _ in 1 2 3; do
        result=$(measure ours "$kernel" 10) && ours="$ours ${result% *}" memory=${result#* }
        result=$(measure ours "$kernel" 1) && tenth="$tenth ${result% *}"
        [ -z "$release" ] || { result=$(measure release "$kernel" 10) && peer="$peer ${result% *}"; }
    done
    # shellcheck disable=SC2086 # lists of numbers
    ours=$(median $ours) peer=$(median $peer) tenth=$(median $tenth)
    [ -z "$release" ] || show_ratio "$kernel, with full checks, over release 1.0" "$ours" "$peer" 2
    show "$kernel, memory over what it touches" "$memory" 8 x
    show "$kernel, time for each thread at ten times the size" "$(calculate "$ours / $tenth / 10")" 1.2 x
done
