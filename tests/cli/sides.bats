# What a CPU allows and a GPU does not, since host code and device code are apart there. And names of
# the program's own that the rewriter must not take for a library's.
load ../helpers

SIDES=$ROOT/tests/fixtures/sides

emu_nvcc() { "$EMULATOR/bin/nvcc" -I"$SIDES" "$@"; }

setup_file() {
    for compiler in g++ clang++; do
        for program in calls names; do
            emu_nvcc -ccbin $compiler -Xcompiler -Wall,-Wextra,-Werror "$SIDES/$program.cu" -o "$BATS_FILE_TMPDIR/$program-$compiler"
        done
    done
}

@test "a use of the other side's function or variable is refused at its line" {
    while IFS='|' read -r message code; do
        write a.cu '#include "prelude.h"' "$code"
        for compiler in g++ clang++; do
            run emu_nvcc -ccbin $compiler -c a.cu
            expect 1 'a.cu:2: error: ' "$message"
        done
    done <"$SIDES/refused.txt"
}

@test "what NVIDIA's nvcc accepts is not refused" {
    nvcc -std=c++17 --extended-lambda -x cu -c "$SIDES/accepted.txt" -o a.o
    for compiler in g++ clang++; do emu_nvcc -ccbin $compiler -x cu -c "$SIDES/accepted.txt" -o a.o; done
}

@test "--expt-relaxed-constexpr allows the host's constexpr functions, and no others" {
    write a.cu '#include "prelude.h"' '__global__ void k(int* p) { *p = std::max(constant_on_host(*p), 1); }'
    emu_nvcc --expt-relaxed-constexpr -c a.cu
    write a.cu '#include "prelude.h"' '__global__ void k(int* p) { std::swap(p[0], p[1]); }'
    run emu_nvcc --expt-relaxed-constexpr -c a.cu
    expect 1 'uses std::swap,'
    emu_nvcc --expt-relaxed-constexpr -std=c++20 -c a.cu
}

@test "a call through the host's address of a function, or too deep in recursion, ends the kernel" {
    for program in "$BATS_FILE_TMPDIR"/calls-*; do
        cases=$("$program")
        [[ $cases == *' fault'*' sound'* ]]
        while read -r name verdict; do
            echo "$program $name"
            run "$program" "$name"
            if [[ $verdict == sound ]]; then
                expect 0 'result: right'
                continue
            fi
            line=$(grep -n "<$name>" "$SIDES/calls.cu" | cut -d: -f1)
            case $name in
                deep_*) expect 1 'result: an error' '65 calls deep' "calls.cu:$line" cudaLimitStackSize ;;
                *_object) expect 1 'result: an error' 'object that host code constructed' "calls.cu:$line." ;;
                *) expect 1 'result: an error' 'pointer that host code made' "calls.cu:$line." ;;
            esac
        done <<<"$cases"
    done
}

@test "a program's own names keep their meaning" {
    for program in "$BATS_FILE_TMPDIR"/names-*; do
        run --separate-stderr "$program"
        expect 0 $'2 3 2 5\n6 7 8 9\n1 1 0\ndevice 1 32\nhost 0 1'
    done
}

@test "a missing library's header does no harm, and stays out of the list of headers" {
    write a.cu '#include <cufft.h>' '#include <cudnn.h>' '#include <cutlass/gemm/gemm.h>' '#include <nvrtc.h>' 'cuComplex z;' 'int main() {}'
    emu_nvcc -MD -MF a.d a.cu -lcufft -lcudnn -lnvrtc
    run -1 grep cufft a.d
    echo 'int size = kUnheardOf;' >>a.cu
    run emu_nvcc -c a.cu
    expect 1 kUnheardOf 'note: cudnn.h is empty here'
}

@test "a use of it is refused, and so is a name that nothing declares" {
    write a.cu '#include <cufft.h>' 'cufftHandle plan;'
    run emu_nvcc -c a.cu
    expect 1 'a.cu:2: error: the CPU emulator does not support cuFFT'
    for compiler in g++ clang++; do
        for case in 'the driver API|CUdevice device;' 'texture references|texture<float, 2> image;'; do
            write a.cu '' "${case#*|}"
            run emu_nvcc -ccbin $compiler -c a.cu
            expect 1 "a.cu:2: error: the CPU emulator does not support ${case%|*}"
        done
    done
}

@test "host code may not use a constant or a type that __CUDA_ARCH__ changes" {
    for use in 'int main() { return kSize; }' 'constexpr int kMore = kSize + 1; int main() { return kMore; }' \
        '__host__ __device__ int size() { return kSize; } int main() { return size(); }' \
        'int main() { return sizeof(Real); }' 'int main() { return Tile::kRows; }'; do
        write a.cu '#ifdef __CUDA_ARCH__' '#define SIZE 2' 'typedef float Real;' '#else' '#define SIZE 1' 'typedef double Real;' '#endif' \
            'constexpr int kSize = SIZE; struct Tile { enum { kRows = SIZE }; };' "$use"
        run emu_nvcc -c a.cu
        expect 1 'a.cu:9: error: ' '__CUDA_ARCH__ changes its declaration at a.cu:'
    done
}
