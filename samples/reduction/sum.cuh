// The sum of an array, four ways. Each adds into *total, which its launcher first sets to 0.
#pragma once

#include <cstddef>

#include <starter/check.h>
#include <starter/sizes.h>

namespace reduction {

constexpr unsigned kThreads = 256;
constexpr unsigned kLanes = 32;  // threads in a warp

__device__ inline std::size_t global_thread() {
    return std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

// Step 1. An atomic makes the shared total safe, by making every thread wait its turn at it.
__global__ void atomic_kernel(const float* values, std::size_t count, float* total) {
    const std::size_t i = global_thread();
    if (i < count) atomicAdd(total, values[i]);
}

// Step 2. A block adds its values in pairs, halving their number each round, and takes one turn.
__global__ void tree_kernel(const float* values, std::size_t count, float* total) {
    __shared__ float sums[kThreads];
    const std::size_t i = global_thread();
    sums[threadIdx.x] = i < count ? values[i] : 0;
    for (unsigned half = kThreads / 2; half > 0; half /= 2) {
        __syncthreads();  // the last round's sums are all written before any is read
        if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];
    }
    if (threadIdx.x == 0) atomicAdd(total, sums[0]);
}

// The same tree within a warp, whose lanes can read each other's registers. Lane 0 gets the sum.
__device__ inline float warp_sum(float value) {
    for (unsigned half = kLanes / 2; half > 0; half /= 2)
        value += __shfl_down_sync(0xFFFFFFFF, value, half);
    return value;
}

// Every thread of the block must call this.
__device__ inline void add_block_sum(float value, float* total) {
    __shared__ float warp_sums[kThreads / kLanes];
    value = warp_sum(value);
    if (threadIdx.x % kLanes == 0) warp_sums[threadIdx.x / kLanes] = value;
    __syncthreads();  // every warp's sum is written before the first warp reads them
    if (threadIdx.x >= kLanes) return;
    value = warp_sum(threadIdx.x < kThreads / kLanes ? warp_sums[threadIdx.x] : 0);
    if (threadIdx.x == 0) atomicAdd(total, value);
}

// Step 3. Shuffles leave one barrier where the tree had eight. Each thread adds a few values first,
// since the blocks would otherwise finish faster than the total can take their atomics.
constexpr unsigned kShuffleValues = 4;

__global__ void shuffle_kernel(const float* values, std::size_t count, float* total) {
    const std::size_t first = std::size_t{blockIdx.x} * kThreads * kShuffleValues + threadIdx.x;
    float sum = 0;
    for (std::size_t j = 0; j < kShuffleValues; ++j) {
        if (first + j * kThreads < count) sum += values[first + j * kThreads];
    }
    add_block_sum(sum, total);
}

// Step 4. Memory is now the limit, and it is kept busy by asking for much at once: each thread has
// several 16-byte loads in flight before it adds anything.
constexpr unsigned kWideLoads = 8;
constexpr unsigned kWideBlockValues = kThreads * kWideLoads * 4;

__global__ void wide_kernel(const float* values, std::size_t count, float* total) {
    const std::size_t start = std::size_t{blockIdx.x} * kWideBlockValues;
    float sum = 0;
    if (start + kWideBlockValues <= count) {
        const float4* fours = reinterpret_cast<const float4*>(values + start) + threadIdx.x;
#pragma unroll
        for (std::size_t j = 0; j < kWideLoads; ++j) {
            const float4 four = __ldg(fours + j * kThreads);
            sum += (four.x + four.y) + (four.z + four.w);
        }
    } else {  // the last block may be short
        for (std::size_t i = start + threadIdx.x; i < count; i += kThreads) sum += values[i];
    }
    add_block_sum(sum, total);
}

struct Step {
    const char* name;
    void (*kernel)(const float* values, std::size_t count, float* total);
    unsigned block_values;

    void operator()(const float* values, std::size_t count, float* total) const {
        STARTER_CHECK(cudaMemsetAsync(total, 0, sizeof(float)));
        kernel<<<starter::grid_size(starter::ceil_div(count, block_values)), kThreads>>>(
            values, count, total);
    }
};

constexpr Step kWide = {"wide", wide_kernel, kWideBlockValues};
constexpr Step kSteps[] = {{"atomic", atomic_kernel, kThreads},
                           {"tree", tree_kernel, kThreads},
                           {"shuffle", shuffle_kernel, kThreads* kShuffleValues},
                           kWide};

}  // namespace reduction
