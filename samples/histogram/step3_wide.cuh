// Step 3. A thread that loads one byte at a time spends its life waiting. Here each load brings 16,
// in count_wide.cuh, and the rest is as in step 2.
#pragma once

#include <starter/cuda_check.h>

#include "count_wide.cuh"

namespace histogram::wide {

__global__ void __launch_bounds__(kBlockThreads)
    wide_kernel(const Byte* bytes, size_t size, Count* bins) {
    __shared__ unsigned counts[kBins];
    if (threadIdx.x < kBins) counts[threadIdx.x] = 0;
    __syncthreads();  // the bins are all clear before anyone counts
    count_wide<1>(bytes, size, counts);
    __syncthreads();  // everyone has counted before the bins are read
    if (threadIdx.x < kBins) atomicAdd(&bins[threadIdx.x], Count{counts[threadIdx.x]});
}

inline void launch(const Byte* bytes, size_t size, Count* bins) {
    CUDA_CHECK(cudaMemsetAsync(bins, 0, kBins * sizeof(Count)));
    wide_kernel<<<count_blocks(size), kBlockThreads>>>(bytes, size, bins);
    CUDA_CHECK(cudaGetLastError());
}

}  // namespace histogram::wide
