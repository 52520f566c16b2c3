// Step 2. A block takes a row, so neighboring threads read neighboring values. Its threads can
// share the maximum and the sum, so one kernel does all three loops.
#pragma once

#include <starter/cuda_check.h>
#include <starter/grid.h>

#include "across.cuh"

namespace softmax::block_per_row {

constexpr unsigned kThreads = 256;

__global__ void row_kernel(Job job) {
    const float* in = job.in + blockIdx.x * job.columns;
    float* out = job.out + blockIdx.x * job.columns;

    float largest = kLowest;
    for (size_t i = threadIdx.x; i < job.columns; i += kThreads) largest = fmaxf(largest, in[i]);
    largest = across_row<Largest>(largest);

    float sum = 0;
    for (size_t i = threadIdx.x; i < job.columns; i += kThreads) sum += expf(in[i] - largest);
    const float scale = reciprocal(across_row<Sum>(sum));

    for (size_t i = threadIdx.x; i < job.columns; i += kThreads)
        out[i] = expf(in[i] - largest) * scale;
}

inline void launch(const Job& job) {
    row_kernel<<<starter::grid_of(job.rows), kThreads>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

}  // namespace softmax::block_per_row
