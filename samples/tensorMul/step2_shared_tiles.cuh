// Step 2. Step 1 fetches two fragments from global memory for every multiplication, so the tensor
// cores mostly wait. Here a block fetches a slice of a and b into shared memory, and uses each
// value 128 times or more. warp_tiles.cuh has the parts.
#pragma once

#include <starter/cuda_check.h>

#include "warp_tiles.cuh"

namespace tensor_mul::shared_tiles {

using namespace warp_tiles;

__device__ inline void copy(half* to, const half* from) {
    *reinterpret_cast<uint4*>(to) = __ldg(reinterpret_cast<const uint4*>(from));
}

__global__ void __launch_bounds__(kThreads) shared_kernel(Product p) {
#ifdef TENSOR_MUL_HAS_WMMA
    __shared__ Slice slice;
    const Corner tile = corner_of_tile(p, kRows, kColumns, blockIdx.x);
    Sums sums;
    for (unsigned term = 0; term < p.k; term += kDepth) {
        fill_slice<copy>(slice, p, tile, term);
        __syncthreads();  // the slice is whole before anyone reads it
#pragma unroll
        for (unsigned i = 0; i < kDepth; i += kFragment) {
            Operands operands;
            operands.read(slice, i);
            sums.add_product(operands);
        }
        __syncthreads();  // everyone is done with it before it is overwritten
    }
    sums.store(p, tile, slice);
#endif
}

inline void launch(const Product& p) {
    shared_kernel<<<count_tiles(p, kRows, kColumns), kThreads>>>(p);
    CUDA_CHECK(cudaGetLastError());
}

}  // namespace tensor_mul::shared_tiles
