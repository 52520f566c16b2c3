// Reverses one block's worth of numbers.
#pragma once

#include <cstdlib>

constexpr int kCount = 64;

static __global__ void reverse_kernel(int* values, bool has_barrier) {
    __shared__ int copy[kCount];
    copy[threadIdx.x] = values[threadIdx.x];
    if (has_barrier) __syncthreads();
    values[threadIdx.x] = copy[kCount - 1 - threadIdx.x];
}

inline void reverse_on_device(int* values) {
    reverse_kernel<<<1, kCount>>>(values, std::getenv("MISTAKE") == nullptr);
}

// Whether 0, 1, 2 and so on come back in reverse.
inline bool reverses_rightly() {
    int values[kCount];
    for (int i = 0; i < kCount; ++i) values[i] = i;
    int* on_device = nullptr;
    cudaMalloc(&on_device, sizeof values);
    cudaMemcpy(on_device, values, sizeof values, cudaMemcpyHostToDevice);
    reverse_on_device(on_device);
    cudaMemcpy(values, on_device, sizeof values, cudaMemcpyDeviceToHost);
    cudaFree(on_device);
    for (int i = 0; i < kCount; ++i) {
        if (values[i] != kCount - 1 - i) return false;
    }
    return true;
}
