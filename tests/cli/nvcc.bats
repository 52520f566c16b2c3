# The emulator's nvcc, and g++ and gcc with the emulator's headers and libraries.
load ../helpers

nvcc() { "$EMULATOR/bin/nvcc" "$@"; }

# A program that prints the values of its own arguments, which are C++ expressions.
printer() {
    local body='' value
    for value in "${@:2}"; do body+="std::printf(\"[%s]\", VALUE($value));"; done
    write "$1" '#include <cstdio>' '#define TEXT(...) #__VA_ARGS__' '#define VALUE(...) TEXT(__VA_ARGS__)' "int main() { $body }"
}

@test "its version is read as nvcc's is, and says what it is" {
    run nvcc --version
    expect 0 'nvcc: NVIDIA (R) Cuda compiler driver' emulator
    [[ ${lines[3]} =~ release\ 13\.0,\ V13\.0\.[0-9]+$ ]]
    run nvcc
    expect 1 'No input files'
}

@test "it knows every option that NVIDIA's lists, by both names, or refuses it by name" {
    small_kernel a.cu
    unknown=''
    while read -r long short; do
        for name in "$long" "$short"; do
            run nvcc --dryrun "$name" true a.cu
            [[ $output != *"Unknown option"* ]] || unknown+=" $name"
        done
        count=$((${count-0} + 1))
    done < <(command nvcc --help | sed -n 's/^\(--[^ ]*\) .*(\(-[^ ]*\)) *$/\1 \2/p')
    ((count > 100))
    # These are for Windows or QNX, or would skip the build.
    run -1 grep -v -E '^$|drive-prefix|^-(id|dd|d)p$|qpp|cl-env|clean|syntax-only' <(tr ' ' '\n' <<<"$unknown")
    for option in -ptx --cubin -fatbin; do
        run nvcc $option a.cu
        expect 1 "does not support $option"
    done
}

@test "what NVIDIA's refuses, it refuses in the same words" {
    small_kernel a.cu
    for arguments in '-fopenmp a.cu' '-march=native a.cu' '--O3 a.cu' '-Og a.cu' '-std=gnu++14 a.cu' '-arch=foo a.cu' 'a.cu -o' \
        '-x fortran a.cu' notes.txt '-c a.cu a.cu -o a.o'; do
        read -ra words <<<"$arguments"
        run command nvcc "${words[@]}"
        theirs=$output
        run nvcc "${words[@]}"
        expect 1 "$theirs"
    done
}

@test "lists, quotes and options files give the compiler what NVIDIA's gives it" {
    printer a.cpp A B S T V X Y Z F G _OPENMP H
    write 'my include/h.h' '#define H header'
    printf '\xef\xbb\xbf-DF=file\r\n-I"my include" --options-file more\r\n' >saved-on-windows
    write clean '-DF=file -I"my include" --options-file more'
    write more '-D G=nested'
    options=('-DA=1,B=2' '-DS="a,b c"' '-DT=a\,b' '-DV=\"x\"' -Xcompiler '-DX=x -DY=y' '-Xcompiler=,"-DZ=z,z","-fopenmp"' -include h.h)
    command nvcc "${options[@]}" -optf clean a.cpp -o theirs
    nvcc "${options[@]}" -optf saved-on-windows a.cpp -o ours
    [[ $(./ours) == "$(./theirs)" && $(./ours) == '[1][2]["a,b c"][a,b]["x"][x][y][z,z][file][nested]'* ]]

    write loop '-optf loop'
    iconv -t UTF-16 clean >wide
    for case in 'loop|leads back' 'absent|Could not open' 'wide|save it as UTF-8'; do
        run nvcc -optf "${case%|*}" a.cpp
        expect 1 "${case#*|}"
    done
}

@test "each standard builds every header, with its own value of __cplusplus and its own library" {
    for header in cuda_fp16.h cuda_bf16.h cuda_fp8.h mma.h cublas_v2.h cublasLt.h curand.h curand_kernel.h cooperative_groups.h cooperative_groups/{reduce,scan,memcpy_async}.h \
        cuComplex.h nvtx3/nvtx3.hpp cuda_emu_test.h; do echo "#include <$header>"; done >a.cu
    printf '%s\n' 'template <int N> __global__ void k() { printf("%ld\n", __cplusplus / 100); }
          #if __cplusplus < 201703
          using namespace std; typedef char byte; byte no_clash;
          #endif
          int main() { k<1><<<1, 1>>>(); cudaDeviceSynchronize(); }' >>a.cu
    for case in 11:g++ 14:clang++ 20:g++; do
        run nvcc -std "c++${case%:*}" -ccbin "${case#*:}" -Xcompiler -Wall,-Wextra,-Wconversion,-Wshadow,-Werror -run a.cu
        expect 0 "20${case%:*}"
    done
}

@test "-run gives arguments and the exit status, and -x cu reads any file or standard input" {
    write a.cpp '__global__ void k() {}' 'int main(int, char** argv) { k<<<1, 1>>>(); puts(argv[2]); return 7; }'
    run nvcc -x cu -run -run-args one,two a.cpp
    expect 7 two
    run nvcc -Xcompiler -dM -x cu -E - <<<'#define MINE 1'
    expect 0 '#define MINE 1' '#define __CUDA_ARCH__ 900'
    [[ $(ls -A) == $'a.cpp\na.out\nsystem' ]]
}

@test "dependency files list both sides' headers once, as make and CMake read them" {
    write 'my dir/a.cu' '#ifdef __CUDA_ARCH__' '#include "device.h"' '#else' '#include "host$.h"' '#endif'
    touch 'my dir/device.h' 'my dir/host$.h'
    run nvcc -MM 'my dir/a.cu' -odir out
    expect 0 "out/a.o : my\\ dir/a.cu \\" 'my\ dir/device.h' 'my\ dir/host$$.h'
    refute stdio.h
    [[ -z $(sort <<<"$output" | uniq -d) ]]
    nvcc -c -MD -MP -MT target -MF list 'my dir/a.cu'
    run cat list
    expect 0 'target : ' stdio.h 'my\ dir/device.h:'
    nvcc -c -MMD 'my dir/a.cu' -o b.o
    grep -q '^b.o : ' b.d
}

@test "-Werror holds for host code, and not for device code, which nvcc never shows to g++" {
    write a.cu '__global__ void k() { int unused; }' 'int main() {}'
    nvcc -c -Xcompiler -Wall,-Werror a.cu
    echo 'void host() { int unused; }' >>a.cu
    run nvcc -c -Xcompiler -Wall,-Werror a.cu
    expect 1 'a.cu:3:'
}

@test "with a default stream for each thread, a stream no longer waits for it" {
    write a.cu '__global__ void k(int* x) { *x = 1; }' \
        'int main() { int* x; cudaStream_t s; cudaMalloc(&x, 4); cudaStreamCreate(&s); k<<<1, 1>>>(x); cudaMemsetAsync(x, 0, 4, s); cudaDeviceSynchronize(); }'
    nvcc -run a.cu
    run nvcc -run --default-stream per-thread a.cu
    expect 1 'missing synchronization'
}

@test "a real toolkit's folders and libraries are passed over, but for Thrust" {
    real=$TOOLS/cuda-13.2/targets/x86_64-linux
    write a.cu '#include <cuda_runtime.h>' '#include <thrust/version.h>' 'int main() { return cudaFree(0) + !CUDA_STARTER_EMULATOR; }'
    nvcc "-I$real/include" -isystem "$real/include/cccl" "-L$real/lib" -lcudart -lcufft "$real/lib/libcudart_static.a" -run a.cu
    run ldd a.out
    refute cud
    write a.cu '#include <cuda_occupancy.h>'
    run nvcc "-I$real/include" -c a.cu
    expect 1 cuda_occupancy.h
    CPLUS_INCLUDE_PATH=$real/include run nvcc -c a.cu
    expect 1 "cannot use NVIDIA's"
    write a.cu 'int main() {}'
    nvcc a.cu
    LD_PRELOAD=$real/lib/libcudart.so.13 run ./a.out
    expect 0 "NVIDIA's runtime is loaded too"
    write a.cpp '#include <cuda_gl_interop.h>' 'cudaGraphicsResource* picture;'
    CPLUS_INCLUDE_PATH=$real/include run nvcc -c a.cpp
    [[ $output == 'a.cpp:2: error: the CPU emulator does not support OpenGL'* && ${#lines[@]} == 1 ]]
}

@test "gcc, g++ and clang use the headers and libraries with no help, from C99 and C++11 on" {
    write a.c '#include <cuda_runtime_api.h>' '#include <cublas_v2.h>' '#include <curand.h>' '#include <nvtx3/nvToolsExt.h>' '#include <stdio.h>' \
        'int main(int argc, char** argv) {' 'struct cudaDeviceProp device; curandGenerator_t random; cublasHandle_t blas; void* x; float sum = 0;' \
        'nvtxRangePushA(argv[0]); cudaGetDeviceProperties(&device, 0); cudaMalloc(&x, 4000);' \
        'curandCreateGenerator(&random, CURAND_RNG_PSEUDO_DEFAULT); curandGenerateUniform(random, (float*)x, 1000);' \
        'cublasCreate(&blas); cublasSasum(blas, 1000, (float*)x, 1, &sum); if (argc > 1) cudaMemset(x, 0, 4001);' \
        'printf("%d %d %d\n", device.major, sum > 450 && sum < 550, (int)make_float2(1, 2).y); return 0; }'
    for compiler in 'gcc -std=c99' clang 'g++ -std=c++11 -x c++' 'clang++ -std=c++17 -x c++'; do
        $compiler -Wall -Wextra -pedantic -Werror "-I$EMULATOR/include" a.c "-L$EMULATOR/lib64" -lcublas -lcurand -lcudart_static -o a
        run env -i ./a
        expect 0 'CUDA is emulated' '9 1 2'
        run ./a too-long
        expect 1 'the cudaMalloc at a.c:8'
    done
    write lt.c '#include <cublasLt.h>' 'int main(void) { cublasLtHandle_t lt; cublasLtMatmulDescOpaque_t product; cublasLtMatrixLayout_t one; float x = 3, *d;' \
        'cudaMalloc((void**)&d, 8); cudaMemcpy(d, &x, 4, cudaMemcpyHostToDevice); cublasLtCreate(&lt);' \
        'cublasLtMatmulDescInit(&product, CUBLAS_COMPUTE_32F, CUDA_R_32F); cublasLtMatrixLayoutCreate(&one, CUDA_R_32F, 1, 1, 1);' \
        'cublasLtMatmul(lt, &product, &x, d, one, d, one, &x, d, one, d + 1, one, NULL, NULL, 0, 0);' \
        'cudaMemcpy(&x, d + 1, 4, cudaMemcpyDeviceToHost); return x != 36; }'
    gcc -std=c99 -Wall -Wextra -pedantic -Werror "-I$EMULATOR/include" lt.c "-L$EMULATOR/lib64" -lcublasLt -lcudart -o lt
    ./lt
    write half.cpp '#include <cuda_fp16.h>' '#include <cuda_bf16.h>' '#include <cuda_fp8.h>' 'float twice(__half x) { return 2 * __half2float(x); }'
    g++ -std=c++11 -Wall -Werror "-I$EMULATOR/include" -fsyntax-only half.cpp
}

@test "under cuda-emu, g++ gives hooks to a file with CUDA's headers, and builds others as it always does" {
    write kernel.cu '__global__ void k(int* x) { *x = 1; }' 'void launch(int* x) { k<<<1, 1>>>(x); }'
    write main.cpp '#include <cuda_runtime.h>' 'void launch(int* x);' 'int main() { int* x; cudaMallocManaged(&x, 4); launch(x);' 'return *x - 1; }'
    run "$CUDA_EMU" sh -c 'nvcc -c kernel.cu && g++ -O2 main.cpp kernel.o -lcudart -o app && ./app'
    expect 1 'missing-wait at main.cpp:4'
    printer plain.cpp __cplusplus
    g++ -O2 plain.cpp -o theirs
    "$CUDA_EMU" g++ -O2 plain.cpp -o ours
    cmp theirs ours
}

@test "the compiler's own options for lists of headers and for coverage leave their files beside the object" {
    mkdir out
    write a.h ''
    write a.cu '#include "a.h"' '__global__ void k() {}' 'int main() { k<<<1, 1>>>(); cudaDeviceSynchronize(); }'
    nvcc -c a.cu -o out/a.o -Xcompiler -MMD,--coverage
    grep -q a.h out/a.d
    nvcc out/a.o -Xcompiler --coverage -o out/one
    nvcc a.cu -Xcompiler --coverage,-MMD,-MF,out/list -o out/two
    out/one
    out/two
    [[ $(cd out && shopt -s dotglob && echo *) == 'a.d a.gcda a.gcno a.o list one two two-a.gcda two-a.gcno' ]]
}

@test "a project keeps its own libcuda.a, its precompiled headers, and its short macros" {
    small_kernel a.cu
    nvcc -lib a.cu -o libcuda.a -DA=1 -DB=1 -DI=1 -DN=1 -DReal=float -DSize=1 -DType=int
    nvcc libcuda.a
    "$CUDA_EMU" g++ -L. -lcuda -lcudart
    write a.h '#include <cstddef>'
    "$CUDA_EMU" g++ a.h
    "$CUDA_EMU" g++ -x c++-header a.h -o b.gch
    [[ -s a.h.gch && -s b.gch ]]
}
