# A profile at sizes that no CPU would finish: estimates, interruptions, and the early warning.
load ../helpers

setup_file() {
    export PROJECT=$BATS_FILE_TMPDIR/project
    write "$PROJECT/Makefile" 'PROGRAM = app' "include $ROOT/common/cuda.mk"
    cp "$ROOT/tests/fixtures/estimate/estimate.cu" "$PROJECT"
    make -s -C "$PROJECT" emu=1 "${STRICT[@]}"
}

APP=$BATS_FILE_TMPDIR/project/bin/linux/emurelease/app

# product_is FILTER: for the counts of that kernel, where near(a; b) allows 2%.
product_is() {
    run jq '.kernels[] | select(.name == "product")' "$APP.profile/profile.json"
    expect_json "def near(a; b): (a - b | fabs) <= 0.02 * b; $1"
}

# interrupt SIGNAL TEXT COMMAND...: as `run`, but its processes get the signal once it has printed the text.
interrupt() {
    setsid env --default-signal=INT "${@:3}" >log 2>&1 &
    local leader=$!
    timeout 60 sh -c 'until grep -q "$0" log; do sleep 0.05; done' "$2"
    kill "-$1" -- "-$leader"
    status=0
    wait "$leader" || status=$?
    output=$(<log)
}

@test "a product of 3072 cubed is estimated within 2%, and says that nothing was computed" {
    run make -s -C "$PROJECT" profile emu=1 estimate=1 ARGS=3072
    expect 0 'Estimated by the emulator' 'results were not computed' 'These are estimates' 'NOT A PASS'
    refute minutes
    # A warp has two rows of 16, so it loads two sectors of each matrix at each step.
    product_is '(3072 * 3072 / 32) as $warps | .estimated_launches == 1 and .blocks == 36864
        and near(.global_load_requests; 2 * 3072 * $warps) and near(.global_load_sectors; 4 * 3072 * $warps)
        and near(.global_store_bytes; 4 * 3072 * 3072) and near(.most_atomics_on_one_address; 36864)'
    run cat "$APP.profile/profile.json"
    expect_json '.estimated and (.kernels[0] | .name == "fill" and .estimated_launches == 0 and .global_store_bytes == 1024)'
}

@test "so is one whose last blocks are partly empty" {
    make -s -C "$PROJECT" profile emu=1 estimate=1 ARGS=1000
    product_is '.estimated_launches == 1 and near(.global_load_bytes; 8e9) and near(.global_store_bytes; 4e6)'
}

@test "a kernel that fails is a failure in an estimate too" {
    run make -s -C "$PROJECT" profile emu=1 estimate=1 ARGS=8
    expect 2 "kernel 'fill'" 'out of bounds'
}

@test "a sample's estimate is a SKIP" {
    CUDA_EMU_PROFILE=profile.json CUDA_EMU_ESTIMATE=1 run "$EMULATED/vectorAdd" --size=1000
    expect 77 'Result = SKIP: a profile was estimated'
    refute 'Result = PASS'
}

@test "a kernel whose blocks may wait runs whole, and says so" {
    write lock.cu '__device__ int lock;' '__global__ void take() { atomicCAS(&lock, 0, 1); }' 'int main() { take<<<64, 32>>>(); }'
    run "$CUDA_EMU" --estimate nvcc -run lock.cu
    expect 77 "Kernel 'take' is not estimated, and runs whole"
}

@test "a small grid is counted exactly, and even then an estimate is no PASS" {
    CUDA_EMU_PROFILE=exact.json "$APP" 40
    CUDA_EMU_PROFILE=estimated.json CUDA_EMU_ESTIMATE=1 run "$APP" 40
    expect 77 'NOT A PASS'
    diff <(jq .kernels exact.json) <(jq .kernels estimated.json)

    run "$CUDA_EMU" --estimate --report=report.json sh -c '"$0" 40; true' "$APP"
    expect 1 'FAIL (emulated' 'results were not computed' "kernel 'product', 1.8"
    run cat report.json
    expect_json '.result == "FAIL" and (.kernels | length) == 2'
    run "$CUDA_EMU" --profile sh -c 'CUDA_EMU_ESTIMATE=1 "$0" 40; true' "$APP"
    expect 1 'FAIL (emulated'
    CUDA_EMU_ESTIMATE=1 run "$APP" 40
    expect 1 'CUDA_EMU_ESTIMATE=1 is for a profile'
    refute started
}

@test "a kernel that would take minutes names the estimate, and Ctrl-C shows what was counted" {
    interrupt INT minutes make -s -C "$PROJECT" profile emu=1 ARGS=3072
    expect 130 "Kernel 'product' will take about" 'make profile estimate=1' 'The program was interrupted' 'It was interrupted'
    product_is '.interrupted_launches == 1 and .global_load_requests > 0'
}

@test "so does a signal to the host's code, and cuda-emu's time limit" {
    interrupt TERM ended env CUDA_EMU_PROFILE=profile.json "$APP" 32 then-host
    expect 143 ended
    run cat profile.json
    expect_json '.interrupted and (.kernels[1] | .interrupted_launches == 0 and .global_store_bytes == 4096)'

    run "$CUDA_EMU" --profile --timeout=1.5 "$APP" 1024
    expect 1 "kernel 'product' (interrupted), 2.0" 'the time ran out'
}
