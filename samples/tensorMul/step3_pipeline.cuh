// Step 3. In step 2 a block either fetches or multiplies. An asynchronous copy goes from global to
// shared memory while its thread does other things, so here the next two slices are on their way
// while one is multiplied. Likewise, a warp reads its next fragments before it multiplies these.
#pragma once

#include <cuda_pipeline_primitives.h>
#include <starter/cuda_check.h>
#include <starter/multiprocessors.h>

#include "warp_tiles.cuh"

namespace tensor_mul::pipeline {

using namespace warp_tiles;

static_assert(kDepth == 2 * kFragment, "the kernel takes a slice as two lots of 16 terms");

// Before sm_80 this copies at once.
__device__ inline void start_copy(half* to, const half* from) {
    __pipeline_memcpy_async(to, from, sizeof(uint4));
}

template <unsigned kStages>
__global__ void __launch_bounds__(kThreads) pipeline_kernel(Product p) {
#ifdef TENSOR_MUL_HAS_WMMA
    extern __shared__ Slice slices[];
    const Corner tile = corner_of_tile(p, kRows, kColumns, blockIdx.x);
    const auto fetch = [&](unsigned i) {
        if (i * kDepth < p.k) fill_slice<start_copy>(slices[i % kStages], p, tile, i * kDepth);
        __pipeline_commit();  // those copies form a batch, even if there are none
    };
    const auto wait_for_next = [] {
        __pipeline_wait_prior(kStages - 2);  // this thread's part of the next slice has come
        __syncthreads();  // so has everyone's, and everyone has read the slice before it
    };

    Sums sums;
    Operands first;
    Operands second;
    for (unsigned i = 0; i < kStages - 1; ++i) fetch(i);
    wait_for_next();
    first.read(slices[0], 0);
    for (unsigned i = 0; i * kDepth < p.k; ++i) {
        fetch(i + kStages - 1);
        second.read(slices[i % kStages], kFragment);
        sums.add_product(first);
        wait_for_next();
        if ((i + 1) * kDepth < p.k) first.read(slices[(i + 1) % kStages], 0);
        sums.add_product(second);
    }
    sums.store(p, tile, slices[0]);
#endif
}

template <unsigned kStages>
void launch_stages(const Product& p) {
    // A kernel has to ask for more than 48 KiB of shared memory.
    constexpr int kBytes = kStages * sizeof(Slice);
    CUDA_CHECK(cudaFuncSetAttribute(pipeline_kernel<kStages>,
                                    cudaFuncAttributeMaxDynamicSharedMemorySize, kBytes));
    pipeline_kernel<kStages><<<count_tiles(p, kRows, kColumns), kThreads, kBytes>>>(p);
    CUDA_CHECK(cudaGetLastError());
}

// Some GPUs, such as a T4, have no room for a third slice.
inline void launch(const Product& p) {
    const size_t room = starter::current_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
    if (room >= 3 * sizeof(Slice)) {
        launch_stages<3>(p);
    } else {
        launch_stages<2>(p);
    }
}

}  // namespace tensor_mul::pipeline
