// Steps 1 to 4. Each makes a value that was fetched from memory do more work than before.
#pragma once

#include "product.cuh"

namespace matrix_mul {

constexpr unsigned kTile = 32;

__device__ inline void compute_element(const Product& p, std::size_t row, std::size_t column) {
    if (row >= p.m || column >= p.n) return;
    float sum = 0;
    for (std::size_t i = 0; i < p.k; ++i) sum += p.a[row * p.k + i] * p.b[i * p.n + column];
    p.c[row * p.n + column] = sum;
}

// Step 1. One thread an element. A warp's lanes differ in x, so they read 32 different rows of a.
__global__ void __launch_bounds__(kTile* kTile) naive_kernel(Product p) {
    const Corner corner = corner_of_tile(p, kTile, kTile);
    compute_element(p, corner.row + threadIdx.x, corner.column + threadIdx.y);
}

// Step 2. With x and y swapped, a warp reads one value of a and 32 neighbours in b.
__global__ void __launch_bounds__(kTile* kTile) coalesced_kernel(Product p) {
    const Corner corner = corner_of_tile(p, kTile, kTile);
    compute_element(p, corner.row + threadIdx.y, corner.column + threadIdx.x);
}

// Outside the matrices these give 0, which adds nothing to a sum.
__device__ inline float a_or_zero(const Product& p, std::size_t row, std::size_t i) {
    return row < p.m && i < p.k ? p.a[row * p.k + i] : 0;
}
__device__ inline float b_or_zero(const Product& p, std::size_t i, std::size_t column) {
    return i < p.k && column < p.n ? p.b[i * p.n + column] : 0;
}

// Step 3. The block fetches a tile of a and of b together, and uses each value 32 times.
__global__ void __launch_bounds__(kTile* kTile) shared_kernel(Product p) {
    __shared__ float a[kTile][kTile];
    __shared__ float b[kTile][kTile];
    const Corner corner = corner_of_tile(p, kTile, kTile);
    const unsigned x = threadIdx.x;
    const unsigned y = threadIdx.y;
    float sum = 0;
    for (std::size_t start = 0; start < p.k; start += kTile) {
        a[y][x] = a_or_zero(p, corner.row + y, start + x);
        b[y][x] = b_or_zero(p, start + y, corner.column + x);
        __syncthreads();  // the tiles are whole before anyone reads them
        for (unsigned i = 0; i < kTile; ++i) sum += a[y][i] * b[i][x];
        __syncthreads();  // everyone is done with them before they are overwritten
    }
    if (corner.row + y < p.m && corner.column + x < p.n)
        p.c[(corner.row + y) * p.n + corner.column + x] = sum;
}

// Step 4. Shared memory is now the limit: two reads for each multiplication. A thread that keeps
// 4 x 4 sums in registers reads 8 values for 16 multiplications.
constexpr unsigned kSide = 16;  // a block is kSide x kSide threads
constexpr unsigned kEach = 4;
constexpr unsigned kRegisterTile = kSide * kEach;

__global__ void __launch_bounds__(kSide* kSide) registers_kernel(Product p) {
    __shared__ float a[kRegisterTile][kSide];
    __shared__ float b[kSide][kRegisterTile];
    const Corner corner = corner_of_tile(p, kRegisterTile, kRegisterTile);
    const unsigned x = threadIdx.x;
    const unsigned y = threadIdx.y;
    float sums[kEach][kEach] = {};
    for (std::size_t start = 0; start < p.k; start += kSide) {
        for (unsigned part = 0; part < kRegisterTile; part += kSide) {
            a[part + y][x] = a_or_zero(p, corner.row + part + y, start + x);
            b[y][part + x] = b_or_zero(p, start + y, corner.column + part + x);
        }
        __syncthreads();  // the tiles are whole before anyone reads them
#pragma unroll
        for (unsigned i = 0; i < kSide; ++i) {
            for (unsigned r = 0; r < kEach; ++r) {
                for (unsigned c = 0; c < kEach; ++c)
                    sums[r][c] += a[y * kEach + r][i] * b[i][x * kEach + c];
            }
        }
        __syncthreads();  // everyone is done with them before they are overwritten
    }
    for (unsigned r = 0; r < kEach; ++r) {
        for (unsigned c = 0; c < kEach; ++c) {
            const std::size_t row = corner.row + (y * kEach + r);
            const std::size_t column = corner.column + (x * kEach + c);
            if (row < p.m && column < p.n) p.c[row * p.n + column] = sums[r][c];
        }
    }
}

inline void naive(const Product& p) {
    naive_kernel<<<count_tiles(p, kTile, kTile), dim3(kTile, kTile)>>>(p);
}
inline void coalesced(const Product& p) {
    coalesced_kernel<<<count_tiles(p, kTile, kTile), dim3(kTile, kTile)>>>(p);
}
inline void shared_tiles(const Product& p) {
    shared_kernel<<<count_tiles(p, kTile, kTile), dim3(kTile, kTile)>>>(p);
}
inline void register_tiles(const Product& p) {
    registers_kernel<<<count_tiles(p, kRegisterTile, kRegisterTile), dim3(kSide, kSide)>>>(p);
}

}  // namespace matrix_mul
