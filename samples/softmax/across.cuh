// The maximum or the sum of one value from each of a row's threads. As in the lesson reduction, a
// warp combines its values with shuffles, but here every thread gets the result.
#pragma once

#include "masks.cuh"
#include "softmax.h"

namespace softmax {

constexpr unsigned kLanes = 32;  // in a warp

struct Largest {
    static constexpr float kNone = kLowest;
    __device__ static float of(float a, float b) { return fmaxf(a, b); }
};

struct Sum {
    static constexpr float kNone = 0;
    __device__ static float of(float a, float b) { return a + b; }
};

// Over each group of `lanes`, which is a power of two. The whole warp must call this.
template <typename Operation>
__device__ float across_lanes(float value, unsigned lanes) {
#pragma unroll
    for (unsigned distance = kLanes / 2; distance > 0; distance /= 2) {
        if (distance < lanes)
            value = Operation::of(value, __shfl_xor_sync(0xFFFFFFFF, value, distance));
    }
    return value;
}

// Over the threads along a block's x: either a group of lanes, or whole warps that are all of the
// block. Every thread must call this, and only once for each operation.
template <typename Operation>
__device__ float across_row(float value) {
    value = across_lanes<Operation>(value, blockDim.x);
    if (blockDim.x <= kLanes) return value;
    __shared__ float of_warps[kLanes];
    const unsigned lane = threadIdx.x % kLanes;
    if (lane == 0) of_warps[threadIdx.x / kLanes] = value;
    __syncthreads();  // every warp's value is written before anyone reads them
    return across_lanes<Operation>(lane < blockDim.x / kLanes ? of_warps[lane] : Operation::kNone,
                                   kLanes);
}

}  // namespace softmax
