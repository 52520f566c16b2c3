# Kernels in shared libraries: one device for a process, and libraries that come and go. hazards.bats
# holds them to every check.
load ../helpers

nvcc() { "$EMULATOR/bin/nvcc" "$@"; }
python() { "$TOOLS/python/bin/python3" -c "import ctypes, _ctypes, os; $1"; }

# library NAME FACTOR [OPTION...]: each has a kernel, a variable and a function of the same names as the others.
library() {
    write "$1.cu" "__constant__ int factor = $2;" 'extern __shared__ int dynamic[];' \
        'template <class T> __global__ void scale(T* x) { __shared__ T fixed[32]; fixed[threadIdx.x] = dynamic[threadIdx.x] = factor; __syncthreads();' \
        '    x[blockIdx.x * 32 + threadIdx.x] *= (fixed[31 - threadIdx.x] + dynamic[0]) / 2; }' \
        'extern "C" void run(int* x, int blocks) { void* list[] = {&x}; cudaLaunchKernel((void*)scale<int>, blocks, 32, list, 128); cudaDeviceSynchronize(); }'
    nvcc -shared -Xcompiler -fPIC "$1.cu" -o "$1.so" "${@:3}"
}

@test "Python takes memory from the runtime itself, and gives it to two libraries, from any folder" {
    library two 2
    library five 5 -ccbin clang++
    run "$CUDA_EMU" "$TOOLS/python/bin/python3" -c 'if True:
        import ctypes, os
        cuda, x, count = ctypes.CDLL("libcudart.so"), ctypes.POINTER(ctypes.c_int)(), 32 * 40000
        cuda.cudaMallocManaged(ctypes.byref(x), ctypes.c_size_t(4 * count), 1)
        x[0], x[count - 1] = 1, 3
        libraries = [ctypes.CDLL("./two.so"), ctypes.CDLL("./five.so")]
        for library in libraries: library.run(x, count // 32)
        print("got", x[0], x[count - 1], flush=True)
        os.chdir("/")
        libraries[1].run(x, count // 32 + 1)
        os._exit(0)'
    expect 1 'got 10 30' 'sample the blocks' "bad-access at five.cu:4: kernel 'scale', block (40000,0,0)" '1 error'
}

@test "a program shares its device with a library that it loads, and keeps its own kernels" {
    library two 2
    library own 7
    write main.cpp '#include <cuda_runtime.h>' '#include <dlfcn.h>' '#include <cstdio>' 'extern "C" void run(int* x, int blocks);' \
        'int main() { int* x; cudaMallocManaged(&x, 128); *x = 1; run(x, 1);' \
        'reinterpret_cast<decltype(&run)>(dlsym(dlopen("./two.so", RTLD_NOW), "run"))(x, 1); std::printf("got %d\n", *x); }'
    for runtime in static shared; do
        run nvcc -cudart $runtime main.cpp own.cu -run
        expect 0 'got 14'
        [[ $(grep -c 'CUDA is emulated' <<<"$output") == 1 ]]
    done
}

@test "a library that is closed and built anew runs its new code, and the profile has both" {
    library first 2
    library second 3
    CUDA_EMU_PROFILE=profile.json run python "cuda = ctypes.CDLL('$EMULATOR/lib64/runtime/libcudart.so'); x = ctypes.POINTER(ctypes.c_int)()
cuda.cudaMallocManaged(ctypes.byref(x), ctypes.c_size_t(128), 1); x[0] = 1
for name in 'first.so', 'second.so':
    os.rename(name, 'answer.so'); library = ctypes.CDLL('./answer.so'); library.run(x, 1); _ctypes.dlclose(library._handle)
print('got', x[0], cuda.cudaDeviceReset())"
    expect 0 'got 6 0'
    run cat profile.json
    expect_json '.kernels | length == 1 and .[0].launches == 2 and ([.[0].lines[].file] | unique) == ["first.cu", "second.cu"]'
}

@test "a cuBLAS handle from one library serves in another" {
    write make.cu '#include <cublas_v2.h>' 'extern "C" void* make() { cublasHandle_t h; cublasCreate(&h); return h; }'
    write end.cu '#include <cublas_v2.h>' 'extern "C" int end(cublasHandle_t h) { return cublasDestroy(h); }'
    for name in make end; do nvcc -shared $name.cu -lcublas -o $name.so; done
    run python 'make = ctypes.CDLL("./make.so").make; make.restype = ctypes.c_void_p; print("status", ctypes.CDLL("./end.so").end(ctypes.c_void_p(make())))'
    expect 0 'status 0'
}
