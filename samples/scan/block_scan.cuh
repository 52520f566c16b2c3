// The running sums of one value from each thread of a block, in shared memory.
#pragma once

namespace scan {

constexpr unsigned kBlockThreads = 512;  // in a block that calls block_scan

struct Sums {
    int own;    // of the values up to this thread's, and with it
    int total;  // of the whole block
};

// Each thread adds the sum that lies 1 place before its own, then 2, then 4, and so on. After each
// round it holds the sum of twice as many values. Every thread of the block must call this.
__device__ inline Sums block_scan(int value) {
    __shared__ int sums[kBlockThreads];
    for (unsigned distance = 1; distance < kBlockThreads; distance *= 2) {
        sums[threadIdx.x] = value;
        __syncthreads();  // this round's sums are all written before any is read
        if (threadIdx.x >= distance) value += sums[threadIdx.x - distance];
        __syncthreads();  // and all read before the next round overwrites them
    }
    __shared__ int total;
    if (threadIdx.x == kBlockThreads - 1) total = value;
    __syncthreads();  // the total is written before anyone reads it
    return {value, total};
}

}  // namespace scan
