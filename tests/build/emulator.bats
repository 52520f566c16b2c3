# The emulator against what a real GPU printed, with each compiler, and on source as people save it.
load ../helpers

conforms() {
    hide_toolkits
    run make -C "$ROOT/tests/conformance" BIN_DIR="$PWD/bin" "${STRICT[@]}" no_cccl=1 "$@"
    expect 0 'programs print what the GPU printed (emulated'
}

@test "conformance with g++, which fails on other output or a bad exit status" {
    conforms HOST_COMPILER=g++ RUNNER='timeout 60'
    script fails-after '"$@"' 'exit 1'
    for runner in true "$PWD/fails-after"; do
        run make -C "$ROOT/tests/conformance" BIN_DIR="$PWD/bin" "${STRICT[@]}" HOST_COMPILER=g++ RUNNER="$runner" programs='atomics warps'
        expect 2 'FAIL  atomics (forward)' 'FAIL  warps (reverse)'
        refute 'programs print what'
    done
}

@test "conformance with clang++" {
    conforms HOST_COMPILER=clang++ RUNNER='timeout 60'
}

@test "conformance on AArch64" {
    conforms HOST_COMPILER=aarch64-linux-gnu-g++ BUILD_COMPILER=g++ RUNNER='timeout 60 qemu-aarch64 -L /usr/aarch64-linux-gnu'
}

@test "with clang++ and no toolkit, a sample emulates and says so, and is clean under sanitizers" {
    hide_toolkits
    copy_project 'a copy'
    cd 'a copy'
    export HOST_COMPILER=clang++
    run make -C "samples/${SAMPLES[0]}" run CXXFLAGS=-O0
    expect 0 'No NVIDIA GPU was found' 'Result = PASS (emulated'
    CUDA_EMU_CHECK=basic run make sanitize CXXFLAGS=-O0 gpu_samples="${SAMPLES[*]}"
    expect 0 'found nothing in ' ' samples (emulated' "${SAMPLES[@]}"
    make clean
    [[ -z $(find bin -type f) ]]
}

@test "the code that switches stacks is not marked as safe for a shadow stack, whatever the compiler's default" {
    [[ $(uname -m) == x86_64 ]] || skip 'only x86-64 has that mark'
    # To be quick, it compiles only that code, with the options that the runtime gets.
    script marking++ 'case "$*" in' \
        "*/runtime/cold.cpp*) g++ -fcf-protection=full \$(printf '%s\\n' \"\$@\" | grep '^-f') -c '$ROOT/common/emu/runtime/base/stack_switch.cpp' -o '$PWD/switch.o'; touch '$PWD/done'; exit 1 ;;" \
        "*/emu/*.cpp*) timeout 60 sh -c 'until [ -e $PWD/done ]; do sleep 1; done'; exit 1 ;;" 'esac' 'exec g++ "$@"'
    run make -C "$ROOT/samples/helloWorld" emu=1 HOST_COMPILER="$PWD/marking++" BIN_DIR="$PWD/bin"
    run readelf -n switch.o
    expect 0
    refute SHSTK
    g++ -fcf-protection=full -c "$ROOT/common/emu/runtime/base/stack_switch.cpp" -o marked.o
    run readelf -n marked.o
    expect 0 SHSTK
}

@test "source from Windows builds, and errors point at the user's lines" {
    write Makefile "include $ROOT/common/cuda.mk"
    printf '\xef\xbb\xbf// caf\xe9\r\n#define GO(k) \\\r\n k<<<1, 2>>>()\r\n__global__ void k() { printf("%%d", threadIdx.x); }\r\nint main() { GO(k); cudaDeviceSynchronize(); }\r\n' >main.cu
    run make run
    expect 0 01
    make -q emu=1

    write main.cu '__global__ void k(int) {' '    __shared__ int s[2];' '    if (s[0]) first_slip;' '}' 'int main() {' '    k<<<1,' '        1>>>(0); second_slip;' '}'
    run make run
    expect 2 main.cu:3:15: main.cu:7:18:
    write main.cu '' '#include <GL/absent.h>'
    run make run
    expect 2 'main.cu:2: error: the CPU emulator does not support OpenGL'
}

@test "a sample's clean keeps the emulator that the others use, and the whole project's removes it" {
    copy_project .
    make -C samples/helloWorld emu=1
    make -C samples/helloWorld clean
    [[ -e bin/linux/emulator/bin/nvcc && ! -e bin/linux/emurelease ]]
    make clean
    [[ ! -e bin ]]
}

@test "the emulator is built once for a user, and in bin where the user's folder cannot be written" {
    write app/Makefile "include $ROOT/common/cuda.mk"
    small_kernel app/main.cu
    run make -C app run emu=1
    expect 0 built
    refute 'building the emulator'
    [[ $(ls -A app/bin/linux) == emurelease ]]
    write not-a-folder
    XDG_DATA_HOME=$PWD/not-a-folder run make -C app run emu=1 EMULATOR_CXXFLAGS=-O0
    expect 0 'building the emulator'
    [[ -x app/bin/.spare/emulator/bin/nvcc ]]
    make -C app clean
    [[ ! -e app/bin ]]
}
