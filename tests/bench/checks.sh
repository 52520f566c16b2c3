#!/bin/sh
# Part of `make bench emu=1`: the emulator's speed beside a serial loop, and the cost of its checks.
# It runs in the project's root.
set -eu
# shellcheck source=common.sh
. tests/bench/common.sh

# measure SERIES PROGRAM SCALE [SETTING...]: adds the seconds that the program prints for $kernel to a
# series. Sets `memory` to the second number, where it prints one.
measure() {
    series=$work/$kernel.$1.times program=$work/$2 scale=$3
    shift 3
    result=$(plain "$@" "$program" "$kernel" "$scale" 2>"$work/log") || { cat "$work/log" >&2 && return 1; }
    echo "${result% *}" >>"$series"
    memory=${result#* }
}

# compare NAME SERIES PEER_SERIES [TARGET]
compare() { show_ratio "$kernel, $1" "$kernel.$2" "$kernel.$3" "${4-}"; }

fresh
seconds make_copy -j2 emulator >/dev/null
nvcc=$(echo "$work"/copy/bin/*/emulator/bin/nvcc)
"$nvcc" tests/bench/checks/checks.cu -o "$work/program"
"${CXX:-c++}" -std=c++17 -O2 tests/bench/checks/serial.cpp -o "$work/serial"
# The same kernels in a shared library, which is loaded as Python would.
"$nvcc" -shared -Xcompiler -fPIC tests/bench/checks/checks.cu -o "$work/library.so"
"${CXX:-c++}" tests/fixtures/loader.cpp -ldl -o "$work/library"

for kernel in product sum blur; do
    for _ in 1 2 3; do
        measure serial serial 10
        measure basic program 10 CUDA_EMU_THREADS=1 CUDA_EMU_CHECK=basic
        measure one program 10 CUDA_EMU_THREADS=1
        measure two program 10 CUDA_EMU_THREADS=2
        measure library library 10 CUDA_EMU_THREADS=2
        measure library-full library 10 CUDA_EMU_CHECK=full
        measure tenth program 1 CUDA_EMU_CHECK=full
        measure full program 10 CUDA_EMU_CHECK=full
        measure full-one program 10 CUDA_EMU_CHECK=full CUDA_EMU_THREADS=1
        measure full-two program 10 CUDA_EMU_CHECK=full CUDA_EMU_THREADS=2
    done
    compare 'default checks on two cores / a serial loop' two serial
    compare 'default checks / basic checks, on one core' one basic
    compare 'full checks / basic checks, on one core' full-one basic
    compare 'one core / two cores' one two '>= 1.7'
    compare 'the same with full checks' full-one full-two '>= 1.5'
    compare 'a shared library / a program' library two '<= 1.25'
    compare 'the same with full checks' library-full full '<= 1.25'
    compare 'full checks / the same at a tenth of the size' full tenth '<= 12'
    show "$kernel, peak memory with full checks / bytes touched" "$memory" x '<= 8'
done

kernel=launches
for _ in 1 2 3; do
    measure basic program 10 CUDA_EMU_CHECK=basic
    measure default program 10
done
compare '100,000 tiny ones, default checks / basic checks' default basic
