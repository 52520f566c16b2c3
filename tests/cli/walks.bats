# The emulator's shortcuts for long strides, atomics and sums change no result and hide no mistake.
load ../helpers

setup_file() { build_fixture walks; }

WALKS=$BATS_FILE_TMPDIR/bin/linux/emurelease/walks

# gives CASE STATUS TEXT...
gives() {
    for order in forward reverse; do
        CUDA_EMU_ORDER=$order run timeout 60 "$WALKS" "$1"
        expect "${@:2}"
    done
}

@test "a grid-stride loop is checked to its last element" {
    gives sound 0 'sum 6000000'
    gives overrun 1 'read 4 bytes at byte 12000000, past the end'
    gives unset-tail 1 'error: uninitialized memory' 'index 2999999'
    gives no-wait 1 'error: missing synchronization' 'host code reads index 2996999'
    gives no-wait-beyond 0 $'\n0\n'
}

@test "lanes that take turns in a loop still meet after it" {
    gives uneven 0 'first 2690000'
}

@test "and they have the races that they would have had, and no others" {
    gives race 1 'error: race condition' 'thread (2,0,0)'
    gives guard 0 'first 916'
    refute 'race condition'
}

@test "an atomic in a block that is not sampled is still checked" {
    gives bins 0 'bins 4095 256'
    gives unset-bin 1 'error: uninitialized memory' 'block (2001,0,0)'
}

@test "sums keep their values across every kind of hook" {
    for setting in CHECK= CHECK=full ORDER=reverse PROFILE=profile.json; do
        run env "CUDA_EMU_$setting" "$WALKS" sums
        expect 0 $'\n0 wrong'
    done
}

@test "so do wide vectors, which the hooks do not keep" {
    grep -qw avx2 /proc/cpuinfo || skip 'this processor has no AVX2'
    cat >wide.cu <<'END'
typedef float Eight __attribute__((vector_size(32)));
__attribute__((target("avx2"), noinline)) float sum_of(const float* values, int count) {
    Eight sums = {0, 1, 2, 3, 4, 5, 6, 7};
    for (int i = 0; i < count; ++i) sums += values[i * 1024];
    return sums[0] + sums[7];
}
__global__ void set(float* values) { values[threadIdx.x * 1024] = 1; }
int main() {
    float* values;
    cudaMallocManaged(&values, 1 << 20);
    set<<<1, 100>>>(values);
    cudaDeviceSynchronize();
    printf("sum %g\n", sum_of(values, 100));
}
END
    "$EMULATOR/bin/nvcc" -c wide.cu
    run objdump -d wide.o
    expect 0 %ymm
    [[ ! $output =~ %ymm(8|9|1[0-5]) ]]
    "$EMULATOR/bin/nvcc" wide.o -o wide
    run ./wide
    expect 0 'sum 207'
}
