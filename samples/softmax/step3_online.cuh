// Step 3. A thread keeps a running maximum and a running sum, and scales the sum down whenever the
// maximum grows, as partial.cuh explains. So the row is read twice, and not three times. This is
// called online softmax, and FlashAttention is built on it.
#pragma once

#include <starter/cuda_check.h>
#include <starter/grid.h>

#include "partial.cuh"

namespace softmax::online {

constexpr unsigned kThreads = 256;

__global__ void online_kernel(Job job) {
    const float* in = job.in + blockIdx.x * job.columns;
    float* out = job.out + blockIdx.x * job.columns;

    // A value by itself is its own maximum, and exp(0) is 1.
    Partial own = no_values();
    for (size_t i = threadIdx.x; i < job.columns; i += kThreads) own = joined(own, {in[i], 1});
    const Partial whole = joined_across_row(own);

    const float scale = reciprocal(whole.sum);
    for (size_t i = threadIdx.x; i < job.columns; i += kThreads)
        out[i] = __expf(in[i] - whole.largest) * scale;
}

inline void launch(const Job& job) {
    online_kernel<<<starter::grid_of(job.rows), kThreads>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

}  // namespace softmax::online
