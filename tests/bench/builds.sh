#!/bin/sh
# Part of `make bench`: how long builds take, against nvcc alone and against release 1.0.
# It runs in the project's root.
#
#     builds.sh NVCC SM SAMPLE...
#
# NVCC is empty if there is none, and SM if there is no GPU. The SAMPLEs are those of `make run`.
set -eu
nvcc=$1 gpu_sm=$2
shift 2
toolkit=${nvcc%/bin/nvcc}
# shellcheck source=common.sh
. tests/bench/common.sh

# fresh FOLDER: makes $work/copy a copy of the project in that folder, with nothing built.
fresh() {
    rm -rf "$work/copy" && mkdir "$work/copy"
    cp -R "$1/Makefile" "$1/common" "$1/samples" "$1/tests" "$work/copy"
}
make_copy() { plain make -C "$work/copy" "$@"; }

# time_edit NAME FOLDER FILE: make after an edit of that file, in turns with nvcc alone.
time_edit() {
    sm=${gpu_sm:-80} ours='' peer=''
    echo '__global__ void kernel() {} int main() { kernel<<<1, 1>>>(); }' >"$work/smallest.cu"
    seconds plain make -j2 -C "$2" emu=0 SMS="$sm" >/dev/null
    for round in 1 2 3; do
        echo "// edit $round" >>"$2/$3"
        ours="$ours $(seconds plain make -C "$2" emu=0 SMS="$sm")"
        peer="$peer $(seconds plain "$nvcc" -arch="sm_$sm" "$work/smallest.cu" -o "$work/smallest")"
    done
    # shellcheck disable=SC2086 # lists of times
    show_ratio "make after an edit of $1, over nvcc alone" "$(median $ours)" "$(median $peer)" 1.8
}

# time_fresh NAME MOST COMMAND...: in a fresh copy, in turns with release 1.0.
time_fresh() {
    name=$1 most=$2 ours='' peer=''
    shift 2
    for round in 1 2 3; do
        fresh .
        ours="$ours $(seconds "$@")"
        fresh "$release"
        peer="$peer $(seconds "$@")"
    done
    # shellcheck disable=SC2086 # lists of times
    show_ratio "$name in a fresh copy, over release 1.0" "$(median $ours)" "$(median $peer)" "$most"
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

echo
if [ -z "$gpu_sm" ]; then
    fresh .
    elapsed=$(seconds make_copy -j2 test emu=1)
    show 'make -j2 test emu=1 in a fresh copy' "$elapsed" 60 s
    if find_release; then time_fresh 'make -j2 run emu=1' 1 on_two_cores run emu=1; fi
fi
[ -n "$nvcc" ] || { echo "nvcc's builds were not timed: there is no nvcc, or emu=1 was given." && exit; }

fresh .
sh common/project/cuda-new "$work/app" >/dev/null
time_edit 'a new project' "$work/app" main.cu
for sample; do time_edit "$sample" "$work/copy/samples/$sample" "$sample.cu"; done

fresh .
peak=$(peak_gb make -C "$work/copy" -j)
show "peak memory of make -j for every architecture, $(nproc) cores" "$peak" 5 GB

if [ -n "$gpu_sm" ]; then
    fresh .
    ours=$(seconds make_copy -j)
    fresh .
    # shellcheck disable=SC2016 # for make
    peer=$(seconds make_copy -j 'samples=$(first_samples) $(doctor_sample)')
    show 'what the later samples add to make -j, for 16 cores' "$(calculate "$ours - $peer")" 10 s
fi

find_release || exit 0

[ -z "$gpu_sm" ] || time_fresh 'make -j run' 0.6 make_copy -j run

# Only the programs that both have.
both=$(cd "$release/samples" && echo *)
fresh .
ours=$(seconds on_two_cores samples="$both")
fresh "$release"
peer=$(seconds on_two_cores)
show_ratio 'make -j2 on 2 cores with no GPU, over release 1.0' "$ours" "$peer" 0.5
