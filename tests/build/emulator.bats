# The emulator against what a real GPU printed, with each compiler, and on source as people save it.
load ../helpers

conforms() {
    hide_toolkits
    run make -C "$ROOT/tests/conformance" BIN_DIR="$PWD/bin" "${STRICT[@]}" "$@"
    expect 0 'programs print what the GPU printed (emulated'
}

@test "conformance with g++, which fails on other output or a bad exit status" {
    lend_emulator .
    conforms HOST_COMPILER=g++ RUNNER='timeout 60'
    script fails-after '"$@"' 'exit 1'
    for runner in true "$PWD/fails-after"; do
        run make -C "$ROOT/tests/conformance" BIN_DIR="$PWD/bin" "${STRICT[@]}" HOST_COMPILER=g++ RUNNER="$runner" programs='atomics warps'
        expect 2 'FAIL  atomics (forward)' 'FAIL  warps (reverse)'
        refute 'programs print what'
    done
}

@test "conformance with clang++" {
    lend_emulator . clang++
    conforms HOST_COMPILER=clang++ RUNNER='timeout 60'
}

@test "conformance on AArch64" {
    # These depend most on the processor: on its arithmetic, and on how stacks are switched.
    local some=(programs='atomics cooperative halves intrinsics math warps')
    [[ -z ${THOROUGH-} ]] || some=()
    conforms "${some[@]}" HOST_COMPILER=aarch64-linux-gnu-g++ BUILD_COMPILER=g++ RUNNER='timeout 60 qemu-aarch64 -L /usr/aarch64-linux-gnu'
}

@test "with clang++ and no toolkit, a sample emulates and says so, and is clean under sanitizers" {
    hide_toolkits
    copy_project 'a copy'
    cd 'a copy'
    export HOST_COMPILER=clang++
    lend_emulator . clang++
    run make -C "samples/${SAMPLES[0]}" run CXXFLAGS=-O0
    expect 0 'No NVIDIA GPU was found' 'Result = PASS (emulated'
    CUDA_EMU_CHECK=basic run make sanitize CXXFLAGS=-O0 gpu_samples="${SOME_SAMPLES[*]}"
    expect 0 'found nothing in ' ' samples (emulated' "${SOME_SAMPLES[@]}"
    make clean
    [[ -z $(find bin -type f) ]]
}

@test "source from Windows builds, and errors point at the user's lines" {
    write Makefile "include $ROOT/common/cuda.mk"
    lend_emulator .
    printf '\xef\xbb\xbf// caf\xe9\r\n#define GO(k) \\\r\n k<<<1, 2>>>()\r\n__global__ void k() { printf("%%d", threadIdx.x); }\r\nint main() { GO(k); cudaDeviceSynchronize(); }\r\n' >main.cu
    run make run
    expect 0 01
    make -q emu=1

    write main.cu '__global__ void k(int) {' '    __shared__ int s[2];' '    if (s[0]) first_slip;' '}' 'int main() {' '    k<<<1,' '        1>>>(0); second_slip;' '}'
    run make run
    expect 2 main.cu:3:15: main.cu:7:18:
    for library in 'GL/absent.h OpenGL' 'cub/cub.cuh CUB' 'cufft.h cuFFT' 'cuda_fp8.h floats of 8 bits'; do
        write main.cu '' "#include <${library%% *}>"
        run make run
        expect 2 "main.cu:2: error: the CPU emulator does not support ${library#* }"
    done
}

@test "the two parts of the emulator that a first build makes side by side share no step" {
    copy_project .
    run make -n -C samples/helloWorld emu=1 emulator-compiler
    expect 0 nvcc/main.cpp
    refute cold.cpp
    run make -n -C samples/helloWorld emu=1 emulator-runtime
    expect 0 cold.cpp
    refute nvcc/main.cpp
}

@test "a sample's clean keeps the toolkit that other projects use, and the whole project's removes it" {
    copy_project .
    script bin/linux/emulator/bin/cuda-emu
    make -C samples/helloWorld clean
    [[ -e bin/linux/emulator/bin/cuda-emu ]]
    make clean
    [[ ! -e bin ]]
}
