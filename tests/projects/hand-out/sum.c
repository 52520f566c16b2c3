/* Host code in C, which calls the runtime and cuBLAS. */
#include <cublas_v2.h>
#include <cuda_runtime.h>

float* allocate(int count) {
    void* memory = NULL;
    return cudaMalloc(&memory, count * sizeof(float)) == cudaSuccess ? memory : NULL;
}

float sum_of(const float* values, int count) {
    float sum = -1;
    cublasHandle_t handle;
    if (cublasCreate(&handle) != CUBLAS_STATUS_SUCCESS) return sum;
    cublasSasum(handle, count, values, 1, &sum);
    cublasDestroy(handle);
    return sum;
}
