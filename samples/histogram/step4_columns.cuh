// Step 4. Shared memory has 32 banks, and lanes whose bins lie in one bank take turns. With random
// bytes, some bank is wanted by three or four of a warp's 32 lanes. So each lane gets a column of
// bins, which lies wholly in a bank of its own. No data can then make two lanes meet.
#pragma once

#include <starter/cuda_check.h>

#include "count_wide.cuh"

namespace histogram::columns {

constexpr unsigned kLanes = 32;

__global__ void __launch_bounds__(kBlockThreads)
    columns_kernel(const Byte* bytes, size_t size, Count* bins) {
    __shared__ unsigned counts[kBins * kLanes];  // a row for each bin
    const unsigned lane = threadIdx.x % kLanes;
    for (unsigned i = threadIdx.x; i < kBins * kLanes; i += kBlockThreads) counts[i] = 0;
    __syncthreads();  // the bins are all clear before anyone counts

    // The warps of a block share the columns, so counting still takes atomics.
    count_wide<kLanes>(bytes, size, counts + lane);
    __syncthreads();  // everyone has counted before the bins are read

    // A thread adds up a row. Each lane starts at its own column, so they stay in different banks.
    const unsigned bin = threadIdx.x;
    if (bin >= kBins) return;
    unsigned total = 0;
    for (unsigned i = 0; i < kLanes; ++i) total += counts[bin * kLanes + (lane + i) % kLanes];
    if (total > 0) atomicAdd(&bins[bin], Count{total});
}

inline void launch(const Byte* bytes, size_t size, Count* bins) {
    CUDA_CHECK(cudaMemsetAsync(bins, 0, kBins * sizeof(Count)));
    columns_kernel<<<count_blocks(size), kBlockThreads>>>(bytes, size, bins);
    CUDA_CHECK(cudaGetLastError());
}

}  // namespace histogram::columns
