# Inline PTX: its checks and counts, and what is refused. tests/conformance/ptx has its values.
load ../helpers

FIXTURE=$ROOT/tests/fixtures/ptx

build() { make -s -C "$FIXTURE" -f "$ROOT/common/cuda.mk" emu=1 "${STRICT[@]}" BIN_DIR="$PWD/$1/bin" HOST_COMPILER="$1" FILE="$2"; }
nvcc() { "$EMULATOR/bin/nvcc" "$@"; }

LACKED='asm volatile("wgmma.fence.sync.aligned;");'
REFUSAL="the CPU emulator does not support the PTX instruction 'wgmma.fence.sync.aligned'"

@test "mistakes are named at the line of the asm statement, with g++ and clang++" {
    for compiler in g++ clang++; do
        build $compiler mistakes.cu
        judges_cases $compiler/bin/linux/emurelease/mistakes "$FIXTURE/mistakes.cu"
    done
    run g++/bin/linux/emurelease/mistakes others-no-wait
    expect 1 cp.async.wait_group
    refute 'race condition'
}

@test "an instruction has the counts of its C++ twin, and ldmatrix a pass for each matrix" {
    build g++ counts.cu
    CUDA_EMU_PROFILE=profile.json g++/bin/linux/emurelease/counts
    run cat profile.json
    expect_json '.kernels | map(del(.name, .lines)) | .[0] == .[1] and .[0].shared_load_wavefronts == 8 and .[0].atomics == 64'
    expect_json '.kernels[2:] | map([.shared_load_requests, .shared_load_wavefronts]) == [[1, 32], [1, 4]]'
}

@test "what the emulator lacks is refused with its name and line, if the program calls it" {
    for compiler in g++ clang++; do
        write a.cu "__device__ void lacked() { $LACKED }" '__global__ void k() { lacked(); }' 'int main() { k<<<1, 1>>>(); }'
        run nvcc -ccbin $compiler a.cu
        expect 1 "a.cu:1: error: $REFUSAL"
        ((${#lines[@]} == 1))
    done
    for case in "'%clusterid.x' in the PTX instruction 'mov.u32'|mov.u32 %0, %%clusterid.x;" \
        "the PTX instruction 'add.s32' with these operands|add.s32 %0, 1;" \
        "the PTX instruction 'add.wide.s32'|add.wide.s32 %0, 1, 2;" \
        "the PTX instruction 'cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes'|cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%0], 16, [%0];" \
        "a PTX branch to 'AWAY'|bra AWAY;"; do
        write a.cu '__global__ void k(int* x) {' "asm(\"${case#*|}\" : \"=r\"(*x)); }" 'int main() { k<<<1, 1>>>(nullptr); }'
        run nvcc -c a.cu
        expect 1 "a.cu:2: error: the CPU emulator does not support ${case%|*}"
    done
}

@test "it does no harm where nothing calls it, and ends a program that comes to it from another file" {
    write a.cu "__global__ void elsewhere() { $LACKED }" \
        "template <bool IsNew> __global__ void k() { if constexpr (IsNew) $LACKED printf(\"ran\\n\"); }" \
        'void launch();' 'int main(int count, char**) { k<false><<<1, 1>>>(); bool elsewhere = count > 1; if (elsewhere) launch(); cudaDeviceSynchronize(); }'
    write b.cu '__global__ void elsewhere();' 'void launch() { elsewhere<<<1, 1>>>(); }'
    nvcc a.cu b.cu
    run ./a.out
    expect 0 ran
    run ./a.out launch
    expect 1 "at a.cu:1, $REFUSAL"
}

@test "the host's own assembly stays as it is, and only a file with PTX reads the headers for it" {
    write a.cu '__host__ __device__ int f(int x) {' '#ifdef __CUDA_ARCH__' 'asm("add.s32 %0, %0, 1;" : "+r"(x));' '#else' \
        'asm volatile("nop");' '#endif' 'return x; }' 'const int half = 4;' '__global__ void k() { printf("%d\n", f(half)); }' \
        'int main() { printf("%d ", f(half)); k<<<1, 1>>>(); cudaDeviceSynchronize(); }'
    run nvcc -run a.cu
    expect 0 '4 5'
    small_kernel b.cu
    nvcc -c -MD a.cu b.cu
    grep -q ptx/registers.h a.d
    run -1 grep -q ptx/registers.h b.d
}
