# The full checks on several host threads: the same results and the same messages as on one.
load ../helpers

setup_file() { build_fixture trials; }

TRIALS=$BATS_FILE_TMPDIR/bin/linux/emurelease/trials
export CUDA_EMU_CHECK=full

# gives CASE STATUS TEXT...: and all that it prints is the same for any number of threads.
gives() {
    for order in reverse forward; do
        CUDA_EMU_ORDER=$order CUDA_EMU_THREADS=1 run timeout 60 "$TRIALS" "$1"
        local alone=$output
        for threads in 2 5; do
            CUDA_EMU_ORDER=$order CUDA_EMU_THREADS=$threads run timeout 60 "$TRIALS" "$1"
            diff <(echo "$alone") <(echo "$output")
        done
    done
    expect "${@:2}"
}

@test "the full checks use several threads" {
    CUDA_EMU_THREADS=3 run "$TRIALS" threads
    [[ $output == *$'\n'[23]' threads'* ]]
    gives nothing 0 'cudaSuccess, sum 1048576'
}

@test "a race in the shared memory of one late block is found" {
    gives skips-barrier 1 'error: race condition' 'block (2500,0,0)'
    gives skips-second-barrier 1 'error: race condition' 'block (2500,0,0)'
}

@test "a race between blocks is found, whichever threads run them" {
    gives reads-far-output 1 'error: race condition' 'block (2500,0,0)' 'block (3500,0,0)'
    gives reads-first-output 1 'error: race condition' 'block (0,0,0)'
    gives reads-next-output 1 'error: race condition' 'block (2501,0,0)'
    gives writes-input 1 'error: race condition' 'block (3500,0,0)'
    gives waits 1 'error: race condition' 'block (2500,0,0)'
}

@test "so are uninitialized memory, a bad access and a missing synchronization" {
    gives skips-store 1 'error: uninitialized memory' 'tile[9]'
    gives reads-unset 1 'error: uninitialized memory' 'block (2500,0,0)'
    gives overruns 1 'block (2500,0,0), thread (0,0,0) read 4 bytes' cudaErrorIllegalAddress
    gives then-another-stream 1 'missing synchronization' 'index 160005'
}

@test "a sound block that prints or uses an atomic runs once" {
    gives prints 0 $'\nblock 2500\ncudaSuccess, sum 1048577'
    gives uses-atomic 0 'cudaSuccess, sum 1048704'
}
