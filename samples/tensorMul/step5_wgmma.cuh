// Step 5, for Hopper alone. In step 4, warps spend their time carrying values: to shared memory,
// and from there to registers. Hopper does both for them. One thread asks for a whole slice with
// bulk copies, and wgmma multiplies it where it lies. The folder hopper has those instructions.
#pragma once

#include <starter/cuda_check.h>

#include "hopper/ring.cuh"

namespace tensor_mul::warpgroups {

using namespace hopper;

constexpr unsigned kColumns = 256;  // of a block's tile
constexpr unsigned kThreads = kGroups * kGroupThreads;

__global__ void __launch_bounds__(kThreads)
    wgmma_kernel(const TENSOR_MUL_IN_PLACE Maps maps, Product p) {
#ifdef TENSOR_MUL_HAS_WGMMA
    auto& ring = shared_memory_as<Ring<kColumns>>();
    const unsigned warp = own_warp();
    const Corner tile = corner_of_tile(p, kRows, kColumns, blockIdx.x);
    const auto fetch = [&](unsigned i) {
        if (threadIdx.x == 0 && i * kDepth < p.k) ring.load(i, maps, tile, i * kDepth);
        __syncwarp();  // wgmma needs the lanes together again
    };
    if (threadIdx.x == 0) ring.set_up();
    __syncthreads();  // the barriers are set up before anyone uses them

    Sums<kColumns> sums;
    for (unsigned i = 0; i < kStages; ++i) fetch(i);
    for (unsigned i = 0; i * kDepth < p.k; ++i) {
        ring.multiply(i, warp, sums);
        fetch(i + kStages);
    }

#pragma unroll
    for (unsigned pair = 0; pair < Sums<kColumns>::kPairs; ++pair) {
        const size_t row = tile.row + warp * kWarpRows + place_of_pair(pair).row;
        const size_t column = tile.column + place_of_pair(pair).column;
        if (row < p.m && column < p.n)
            *reinterpret_cast<half2*>(p.c + row * p.n + column) = sums.rounded(pair);
    }
#endif
}

inline void launch(const Product& p) {
    const size_t bytes = allow_shared_memory<Ring<kColumns>>(wgmma_kernel);
    wgmma_kernel<<<count_tiles(p, kRows, kColumns), kThreads, bytes>>>(maps_of(p), p);
    CUDA_CHECK(cudaGetLastError());
}

}  // namespace tensor_mul::warpgroups
