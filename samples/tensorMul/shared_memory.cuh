// How steps 4 to 6 use shared memory: much of it, for matrices that need no padding.
#pragma once

#include <starter/cuda_check.h>

#include "tiles.cuh"

namespace tensor_mul {

// PTX takes a place in shared memory as an offset of 32 bits.
__device__ inline unsigned shared_offset(const void* pointer) {
    return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}

// In row r, the 16 bytes that belong at place i lie at place i ^ (r % 8). So a column is spread
// over all the banks, and so is a row. This is called a swizzle.
template <unsigned kRows, unsigned kColumns>
struct alignas(1024) Swizzled {
    static_assert(kColumns % 64 == 0, "a row must go across all the banks, which is 128 bytes");
    half values[kRows][kColumns];

    __device__ half& at(unsigned row, unsigned column) {
        return values[row][column ^ (row % 8 * 8)];
    }
};

// All the shared memory that the kernel was launched with.
template <typename T>
__device__ T& shared_memory_as() {
    extern __shared__ Swizzled<8, 64> shared_memory[];
    return *reinterpret_cast<T*>(shared_memory);
}

// Lets the kernel have room for a T, and returns the size to launch it with.
template <typename T, typename Kernel>
size_t allow_shared_memory(Kernel kernel) {
    CUDA_CHECK(
        cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(T)));
    return sizeof(T);
}

}  // namespace tensor_mul
