// Tensor cores are particular about sizes. A product that does not suit a step is copied into
// larger matrices, with zeros around it, which add nothing to a sum.
#pragma once

#include <starter/cuda_check.h>
#include <starter/grid.h>

#include "tensorMul.h"

namespace tensor_mul {

inline bool has_whole_tiles(const Product& p) {
    return p.m % 16 == 0 && p.n % 16 == 0 && p.k % 16 == 0;
}

// Whether every row starts at a multiple of 16 bytes, as wide loads and bulk copies demand.
inline bool has_aligned_rows(const Product& p) { return p.n % 8 == 0 && p.k % 8 == 0; }

struct Sides {
    unsigned rows;
    unsigned columns;
};

constexpr unsigned kResizeThreads = 128;
constexpr unsigned kResizeEach = 12;  // elements for each thread
constexpr unsigned kResizeStretch = kResizeThreads * kResizeEach;

// A block writes a stretch of one row.
__global__ void resize_kernel(const half* from, Sides old, half* to, Sides wanted) {
    const unsigned stretches = (wanted.columns + kResizeStretch - 1) / kResizeStretch;
    const size_t row = blockIdx.x / stretches;
    const unsigned first = blockIdx.x % stretches * kResizeStretch + threadIdx.x;
    half values[kResizeEach];
#pragma unroll
    for (unsigned i = 0; i < kResizeEach; ++i) {
        const unsigned column = first + i * kResizeThreads;
        const bool exists = row < old.rows && column < old.columns;
        values[i] = exists ? from[row * old.columns + column] : __float2half(0);
    }
#pragma unroll
    for (unsigned i = 0; i < kResizeEach; ++i) {
        const unsigned column = first + i * kResizeThreads;
        if (column < wanted.columns) to[row * wanted.columns + column] = values[i];
    }
}

// Copies a matrix into one of another size, cutting it short or filling up with zeros.
inline void resize(const half* from, Sides old, half* to, Sides wanted) {
    const unsigned blocks =
        starter::grid_of(wanted.rows * starter::ceil_div(wanted.columns, kResizeStretch));
    resize_kernel<<<blocks, kResizeThreads>>>(from, old, to, wanted);
    CUDA_CHECK(cudaGetLastError());
}

}  // namespace tensor_mul
