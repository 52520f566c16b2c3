#!/bin/sh
# Part of `make bench`: how long builds take, beside bare nvcc commands and minimal.mk.
# It runs in the project's root.
#
#     builds.sh NVCC SM SAMPLE...
#
# NVCC is empty if there is none, and SM if there is no GPU. The SAMPLEs are those of `make run`.
set -eu
nvcc=$1 gpu_sm=$2 sm=${2:-80}
shift 2
toolkit=${nvcc%/bin/nvcc}
# shellcheck source=common.sh
. tests/bench/common.sh

bare_nvcc() { plain "$nvcc" -std=c++17 -arch="sm_$sm" "$@" -o "$work/bare"; }

# time_edit NAME FOLDER FILE: make after an edit of that file, beside the least that nvcc can take.
time_edit() {
    echo '__global__ void kernel() {} int main() { kernel<<<1, 1>>>(); }' >"$work/smallest.cu"
    seconds plain make -j2 -C "$2" emu=0 SMS="$sm" >/dev/null
    for round in 1 2 3; do
        echo "// edit $round" >>"$2/$3"
        time_into "edit of $1" plain make -C "$2" emu=0 SMS="$sm"
        time_into "smallest beside $1" bare_nvcc "$work/smallest.cu"
    done
    show_ratio "make after an edit of $1 / nvcc on an empty kernel" "edit of $1" "smallest beside $1" '<= 1.8'
}

# One program that needs no header of ours, after an edit: by cuda.mk for each toolkit, and by minimal.mk.
time_makefiles() {
    mkdir "$work/lab"
    cp tests/bench/checks/checks.cu tests/bench/checks/sizes.h "$work/lab"
    set -- plain make -C "$work/lab" -f
    cuda_mk=$work/copy/common/cuda.mk
    for emu in 0 1; do seconds "$@" "$cuda_mk" -j2 emu=$emu SMS="$sm" >/dev/null; done
    for round in 1 2 3; do
        echo "// edit $round" >>"$work/lab/checks.cu"
        time_into for-gpu "$@" "$cuda_mk" emu=0 SMS="$sm"
        time_into for-emulator "$@" "$cuda_mk" emu=1 SMS="$sm"
        time_into minimal "$@" "$work/copy/common/minimal.mk" NVCC="$nvcc" ARCH="sm_$sm"
    done
    show_ratio 'cuda.mk after an edit / minimal.mk on the same source' for-gpu minimal
    show_ratio 'the same with emu=1 / minimal.mk' for-emulator minimal
}

# CUB's block algorithms, and eight of its device algorithms.
time_cub() {
    seconds make_copy emulator >/dev/null
    for file in blocks device; do
        set -- -std=c++17 -arch="sm_$sm" -c "tests/conformance/cub/$file.cu" -o "$work/cub.o"
        for round in 1 2 3; do
            time_into "emulated $file" plain "$work"/copy/bin/*/emulator/bin/nvcc "$@"
            time_into "real $file" plain "$nvcc" "$@"
        done
        show_ratio "CUB's $file.cu for the emulator / by nvcc" "emulated $file" "real $file" '<= 2'
    done
}

# Builds and runs each sample as a person with no Makefile would.
run_bare() {
    for sample; do
        # shellcheck disable=SC2046 # a list of files
        bare_nvcc -O2 -Icommon/inc $(find "samples/$sample" -maxdepth 1 -name '*.cu' -o -maxdepth 1 -name '*.cpp') || return
        plain "$work/bare" || return
    done
}

time_first_run() {
    for round in 1 2 3; do
        fresh
        time_into first-run make_copy -j run
        time_into bare-run run_bare "$@"
    done
    show_ratio 'make -j run in a fresh copy / bare nvcc and run, one at a time' first-run bare-run
}

# Prints the most memory, in GB, that the processes of a build held at one time.
peak_gb() {
    # shellcheck disable=SC2016 # for the inner shell
    with_no_gpu setsid -w sh -c 'echo $$ >"$0"; exec "$@"' "$work/session" "$@" >"$work/log" 2>&1 &
    builder=$!
    while sleep 0.1 && kill -0 "$builder" 2>/dev/null; do
        cat /proc/[0-9]*/stat 2>/dev/null | sed 's/.*) //' |
            awk -v session="$(cat "$work/session")" '$4 == session { pages += $22 } END { print pages + 0 }'
    done >"$work/pages"
    wait "$builder" || { cat "$work/log" >&2 && return 1; }
    calculate "$(sort -n "$work/pages" | tail -n 1) * $(getconf PAGESIZE) / 1e9"
}

# nvcc and the emulator have threads of their own, so -j2 alone would not mean two cores.
on_two_cores() {
    cores=$(taskset -c -p $$ | sed 's/.*: //' | tr , '\n' | while IFS=- read -r from to; do seq "$from" "${to:-$from}"; done | sed -n 1,2p | paste -s -d ,)
    with_no_gpu taskset -c "$cores" make -C "$work/copy" -j2 "$@"
}

# time_fresh NAME TARGET COMMAND...: one run, in a fresh copy.
time_fresh() {
    name=$1 bound=$2
    shift 2
    fresh
    elapsed=$(seconds "$@")
    show "$name, in a fresh copy" "$elapsed" s "$bound"
}

echo
if [ -z "$gpu_sm" ]; then
    time_fresh 'make -j2 run emu=1' '' on_two_cores run emu=1
    time_fresh 'make -j2 test emu=1' '<= 60' on_two_cores test emu=1
fi
[ -n "$nvcc" ] || { echo "nvcc's builds were not timed: there is no nvcc, or emu=1 was given." && exit; }

fresh
seconds make_copy new DIR="$work/app" >/dev/null
time_edit 'a new project' "$work/app" main.cu
for sample; do time_edit "$sample" "$work/copy/samples/$sample" "$sample.cu"; done
time_makefiles
time_cub
[ -z "$gpu_sm" ] || time_first_run "$@"

time_fresh 'make -j2 for every architecture' '' on_two_cores
fresh
peak=$(peak_gb make -C "$work/copy" -j)
show "peak memory of make -j for every architecture, $(nproc) cores" "$peak" GB '<= 5'
