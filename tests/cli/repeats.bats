# A launch that repeats an earlier one need not run, and nothing but the time may show it.
load ../helpers

setup_file() { build_fixture repeats; }

REPEATS=$BATS_FILE_TMPDIR/bin/linux/emurelease/repeats
REUSED='does not run'

# outcome_of SEED SETTING...: all that the program prints and returns, and its profile if it makes one.
outcome_of() {
    local status=0
    : >profile.json
    env "${@:2}" "$REPEATS" "$1" >printed 2>said || status=$?
    cat printed profile.json
    sed "/$REUSED\|From here on/d" said
    echo "exit status $status"
}

# both_ways COMPARE FIRST_SEED LAST_SEED SETTING...: and at least half of the programs reuse a result.
both_ways() {
    local reusing=0
    for seed in $(seq "$2" "$3"); do
        outcome_of "$seed" CUDA_EMU_REPEATS=run "${@:4}" >"ran-$seed"
        run grep -c "$REUSED" said
        [[ $output == 0 ]]
        outcome_of "$seed" "${@:4}" >"reused-$seed"
        "$1" "ran-$seed" "reused-$seed"
        reusing=$((reusing + $(grep -c "$REUSED" said || true)))
    done
    ((2 * reusing > $3 - $2))
}

# Sampling leaves out more blocks where every launch runs, and may then miss a mistake.
misses_no_more() {
    diff <(grep -v '^\[emulator\]\|^exit status' "$1") <(grep -v '^\[emulator\]\|^exit status' "$2")
    grep -q '^exit status 1' "$2" || diff "$1" "$2"
    errors_in() { sed -n 's/.*error: \([a-z ]*\): [^:]*:\([0-9]*\).*/\1 \2/p' "$1" | sort -u; }
    [[ -z $(comm -23 <(errors_in "$1") <(errors_in "$2")) ]]
}

@test "random programs give the same memory and findings, in both orders of threads" {
    both_ways diff 1 36 CUDA_EMU_CHECK=full
    both_ways diff 37 48 CUDA_EMU_CHECK=full CUDA_EMU_ORDER=reverse
    cat ran-* >all
    for finding in 'race condition' 'missing synchronization' 'uninitialized memory'; do grep -q "error: $finding" all; done
}

@test "with the default checks they give the same memory, and lose no finding" {
    both_ways misses_no_more 1 60 CUDA_EMU_THREADS=1
}

@test "they give the same profile" {
    both_ways diff 91 102 CUDA_EMU_PROFILE=profile.json
    grep -q '"global_load_sectors": [1-9]' ran-91
}

@test "a kernel that prints, reads the clock or watches the host runs every time" {
    run "$REPEATS" prints
    (($(grep -c hello <<<"$output") == 10))
    refute "$REUSED"
    run "$REPEATS" clock
    expect 0 '10 times'
    refute "$REUSED"
    run "$REPEATS" volatile
    expect 0 cudaSuccess
    refute "$REUSED"
}

@test "a launch that does not run still has to be waited for, and still needs its texture" {
    run "$REPEATS" no-wait
    expect 1 "$REUSED" 'error: missing synchronization' 'index 6144'
    run "$REPEATS" texture
    expect 1 "$REUSED" destroyed
}

@test "the padding between arguments does not count" {
    run "$REPEATS" padding
    expect 0 "$REUSED"
    (($(grep -c "$REUSED" <<<"$output") == 1))
}

@test "a long loop has more of its blocks checked than its first launches sample" {
    run "$REPEATS" rare-race
    expect 1 "$REUSED" 'error: race condition' 'block (2001,0,0)'
}

@test "accesses by the C library or the compiler count, for a repeat and for the full checks on two cores" {
    for toolkit in "$EMULATOR" "$WORK/clang++/linux/emulator"; do
        "$toolkit/bin/nvcc" -rdc=true "$ROOT"/tests/fixtures/hidden/*.cu -o hidden
        CUDA_EMU_CHECK=full CUDA_EMU_THREADS=2 run ./hidden
        expect 0 "$REUSED" 'modf: stored, 0.5' 'frexp: stored, 0.625' 'remquo: stored, 0.5' 'sincos: stored' 'copy: stored' \
            'by value: not stored, 7' 'through a pointer: not stored, 7'
        (($(grep -cx 'halved: 8' <<<"$output") == 2))
    done
}
