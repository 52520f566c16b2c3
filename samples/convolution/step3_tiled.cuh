// Step 3. Neighboring threads read nearly the same pixels. So a block fetches each of them once,
// into shared memory, and its threads read them there. That is in halo.cuh.
#pragma once

#include <starter/cuda_check.h>

#include "halo.cuh"

namespace convolution::tiled {

__global__ void tiled_kernel(Job job) { convolve_tile(job, job.filter); }

inline void launch(const Job& job) {
    tiled_kernel<<<count_tiles(job, kAcross, kDown), dim3(kAcross, kDown)>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

}  // namespace convolution::tiled
