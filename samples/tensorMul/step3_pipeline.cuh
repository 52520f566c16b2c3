// Step 3. In step 2 a block either fetches or multiplies. An asynchronous copy goes from global to
// shared memory while its thread does other things, so here the next two slices are on their way
// while one is multiplied. Before sm_80 the same calls copy at once.
#pragma once

#include <cuda_pipeline_primitives.h>
#include <starter/cuda_check.h>

#include "warp_tiles.cuh"

namespace tensor_mul::pipeline {

using namespace warp_tiles;

constexpr unsigned kStages = 3;

__device__ inline void start_copy(half* to, const half* from) {
    __pipeline_memcpy_async(to, from, sizeof(uint4));
}

__global__ void __launch_bounds__(kThreads) pipeline_kernel(Product p) {
#ifdef TENSOR_MUL_HAS_WMMA
    extern __shared__ Slice slices[];
    const Corner tile = corner_of_tile(p, kTile, kTile, blockIdx.x);
    const auto fetch = [&](unsigned i) {
        if (i * kDepth < p.k) fill_slice<start_copy>(slices[i % kStages], p, tile, i * kDepth);
        __pipeline_commit();  // those copies form a batch, even if there are none
    };

    Sums sums;
    for (unsigned i = 0; i < kStages - 1; ++i) fetch(i);
    for (unsigned i = 0; i * kDepth < p.k; ++i) {
        __pipeline_wait_prior(kStages - 2);  // this thread's part of slice i has come
        // So has everyone's, and everyone is done with the slice before, which is now replaced.
        __syncthreads();
        fetch(i + kStages - 1);
        sums.add_product(slices[i % kStages]);
    }
    sums.store(p, tile);
#endif
}

inline void launch(const Product& p) {
    // A kernel has to ask for more than 48 KiB of shared memory.
    constexpr int kBytes = kStages * sizeof(Slice);
    CUDA_CHECK(
        cudaFuncSetAttribute(pipeline_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, kBytes));
    pipeline_kernel<<<count_tiles(p, kTile, kTile), kThreads, kBytes>>>(p);
    CUDA_CHECK(cudaGetLastError());
}

}  // namespace tensor_mul::pipeline
