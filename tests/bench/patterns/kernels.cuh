// Common patterns, as a learner would write them.
#pragma once

#include "serial.h"

constexpr unsigned kThreads = 256;
constexpr unsigned kTreeThreads = 1024;
constexpr unsigned kTile = 16;

__device__ inline unsigned place() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void add_one_each(const float* a, const float* b, float* sums, unsigned count) {
    if (const unsigned i = place(); i < count) sums[i] = a[i] + b[i];
}

__global__ void add_in_strides(const float* a, const float* b, float* sums, unsigned count) {
    for (unsigned i = place(); i < count; i += gridDim.x * blockDim.x) sums[i] = a[i] + b[i];
}

__global__ void sum_by_shuffles(const float* values, float* sums) {
    float sum = values[place()];
    for (int distance = warpSize / 2; distance > 0; distance /= 2)
        sum += __shfl_down_sync(~0U, sum, distance);
    if (threadIdx.x % warpSize == 0) atomicAdd(&sums[blockIdx.x], sum);
}

__global__ void sum_by_tree(const float* values, float* sums) {
    __shared__ float parts[kTreeThreads];
    parts[threadIdx.x] = values[place()];
    __syncthreads();
    for (unsigned half = kTreeThreads / 2; half > 0; half /= 2) {
        if (threadIdx.x < half) parts[threadIdx.x] += parts[threadIdx.x + half];
        __syncthreads();
    }
    if (threadIdx.x == 0) sums[blockIdx.x] = parts[0];
}

__global__ void count_bins(const unsigned* values, unsigned* bins) {
    atomicAdd(&bins[values[place()] % kBins], 1);
}

__global__ void gather(float* const* rows, float* sums) {
    float sum = 0;
    for (std::size_t k = 0; k < kRowLength; ++k)
        sum += rows[(place() * std::size_t{31} + k * 977) % kRows][k];
    sums[place()] = sum;
}

__global__ void transpose(const float* in, float* out) {
    const unsigned y = blockIdx.y * kTile + threadIdx.y;
    out[place() * gridDim.y * kTile + y] = in[y * gridDim.x * kTile + place()];
}

__global__ void multiply(const float* a, const float* b, float* c, unsigned side) {
    const unsigned row = blockIdx.y * kTile + threadIdx.y;
    const unsigned column = place();
    float sum = 0;
    for (unsigned k = 0; k < side; ++k) sum += a[row * side + k] * b[k * side + column];
    c[row * side + column] = sum;
}
