// Step 2. A block counts in bins of its own, in shared memory, where an atomic never leaves the
// multiprocessor. Only its 256 totals join the queue in global memory.
#pragma once

#include <starter/cuda_check.h>

#include "blocks.cuh"
#include "histogram.h"

namespace histogram::shared {

__global__ void shared_kernel(const Byte* bytes, size_t size, Count* bins) {
    __shared__ unsigned counts[kBins];
    if (threadIdx.x < kBins) counts[threadIdx.x] = 0;
    __syncthreads();  // the bins are all clear before anyone counts

    const size_t threads = size_t{gridDim.x} * blockDim.x;
    for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < size; i += threads)
        atomicAdd(&counts[bytes[i]], 1U);
    __syncthreads();  // everyone has counted before the bins are read

    if (threadIdx.x < kBins) atomicAdd(&bins[threadIdx.x], Count{counts[threadIdx.x]});
}

inline void launch(const Byte* bytes, size_t size, Count* bins) {
    CUDA_CHECK(cudaMemsetAsync(bins, 0, kBins * sizeof(Count)));
    shared_kernel<<<count_blocks(size), kBlockThreads>>>(bytes, size, bins);
    CUDA_CHECK(cudaGetLastError());
}

}  // namespace histogram::shared
