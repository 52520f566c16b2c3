# The toolkit's own CUB and libcu++ on the emulator. The conformance programs take long to build, so each
# toolkit is tried with one compiler.
load ../helpers

# conforms TOOLKIT PROGRAMS [MAKE'S ARGUMENT...]
conforms() {
    run make -C "$ROOT/tests/conformance" emu=1 BIN_DIR="$PWD/bin" "${STRICT[@]}" CUDA_PATH="$TOOLS/cuda-$1" programs="$2" \
        RUNNER="timeout 60 $CUDA_EMU --report=$PWD/report.json" "${@:3}"
    expect 0 'programs print what the GPU printed (emulated'
    [[ $(jq '.findings | length' report.json) == 0 ]]
}

@test "CUB prints what the GPU printed, and raises no alarm, from a new toolkit and from an old one" {
    conforms 13.2 cub
    conforms 12.0 cub BIN_DIR="$PWD/old/bin"
}

@test "so does libcu++" {
    conforms 13.2 libcudacxx HOST_COMPILER=clang++
    conforms 12.0 libcudacxx BIN_DIR="$PWD/old/bin"
}

@test "libcu++ compiles for Windows and for macOS" {
    for compiler in x86_64-w64-mingw32-g++-posix "$ROOT/tests/fixtures/macos-c++.sh"; do
        LIBSYSTEM=unused "$EMULATOR/bin/nvcc" -ccbin "$compiler" --thrust-from="$TOOLS/cuda-13.2" -c "$ROOT/tests/conformance/libcudacxx/libcudacxx.cu"
        rm libcudacxx.o
    done
}

@test "mistakes are reported at the user's lines" {
    make -s -C "$ROOT/tests/fixtures/cccl" -f "$ROOT/common/cuda.mk" emu=1 "${STRICT[@]}" BIN_DIR="$PWD/bin" CUDA_PATH="$TOOLS/cuda-12.9" FILE=mistakes.cu
    judges_cases bin/linux/emurelease/mistakes "$ROOT/tests/fixtures/cccl/mistakes.cu"
}

@test "so is a reused TempStorage in a build for a debugger" {
    write a.cu '#include <cub/block/block_reduce.cuh>' 'using Reduce = cub::BlockReduce<float, 64>;' \
        '__global__ void k() { __shared__ Reduce::TempStorage storage;' 'Reduce(storage).Sum(1.0F);' 'Reduce(storage).Sum(2.0F); }' \
        'int main() { k<<<1, 64>>>(); }'
    run "$EMULATOR/bin/nvcc" --thrust-from="$TOOLS/cuda-13.2" -G -run a.cu
    expect 1 'race condition' 'at a.cu:4' 'at a.cu:5'
}

@test "what g++ must forgive in CUB stays an error in the program" {
    write a.cu '#include <cub/block/block_scan.cuh>' 'float* numbers = malloc(4);'
    run "$EMULATOR/bin/nvcc" --thrust-from="$TOOLS/cuda-12.0" -w -c a.cu
    expect 1 'a.cu:2:' 'error: invalid conversion'
    [[ ! -e a.o ]]
    write a.cu '#include <cub/block/block_scan.cuh>' '__device__ float* floats(void* bytes) { return bytes; }'
    run "$EMULATOR/bin/nvcc" --thrust-from="$TOOLS/cuda-12.0" -Xcompiler -Werror -c a.cu
    expect 1 'a.cu:2:' 'error: invalid conversion'
}

@test "with no toolkit, the build names the command that fetches the headers" {
    hide_toolkits
    for library in 'thrust/sort.h Thrust' 'cub/cub.cuh CUB' 'cuda/cmath libcu++'; do
        write main.cu '' "#include <${library% *}>"
        run make -s -f "$ROOT/common/cuda.mk"
        expect 2 "main.cu:2: error: ${library#* } comes with the CUDA Toolkit" 'make headers'
    done
}
