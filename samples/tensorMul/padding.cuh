// Tensor cores are particular about sizes. A matrix that does not suit a step is copied into a
// larger one, with zeros around it, which add nothing to a sum.
#pragma once

#include <starter/cuda_check.h>
#include <starter/grid.h>

#include "tensorMul.h"

namespace tensor_mul {

constexpr Multiples kWholeFragments = {16, 16};

// Every row then starts at a multiple of 16 bytes, as wide loads and bulk copies demand.
constexpr Multiples kAlignedRows = {1, 8};

struct Sides {
    unsigned rows;
    unsigned columns;
};

// One of the three matrices: its sides as they are, and as a step needs them.
struct Padding {
    Sides given;
    Sides padded;

    bool is_needed() const { return padded.rows != given.rows || padded.columns != given.columns; }

    // Of its copy, rounded up so that the next one starts at a multiple of 256 bytes.
    size_t count() const {
        return is_needed() ? starter::ceil_div(size_t{padded.rows} * padded.columns, 128) * 128 : 0;
    }
};

struct Paddings {
    Padding a;
    Padding b;
    Padding c;
};

// A side that has to grow becomes a multiple of 16, which makes rows of whole sectors.
inline unsigned padded_side(unsigned side, unsigned multiple) {
    return side % multiple == 0 ? side : (side + 15) / 16 * 16;
}

inline Paddings paddings_of(Multiples needs, unsigned m, unsigned n, unsigned k) {
    const unsigned padded_m = padded_side(m, needs.m);
    const unsigned padded_n = padded_side(n, needs.n_and_k);
    const unsigned padded_k = padded_side(k, needs.n_and_k);
    return {{{m, k}, {padded_m, padded_k}},
            {{k, n}, {padded_k, padded_n}},
            {{m, n}, {padded_m, padded_n}}};
}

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
