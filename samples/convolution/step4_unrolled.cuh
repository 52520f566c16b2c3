// Step 4. Most of step 3's instructions count loops and work out addresses. If the compiler knows
// the filter's size, it unrolls the loops, and every address becomes a fixed offset. So the size is
// a template's argument here, and there is a kernel for each.
#pragma once

#include <starter/cuda_check.h>

#include "halo.cuh"

namespace convolution::unrolled {

template <int kFilter>
__global__ void unrolled_kernel(Job job) {
    convolve_tile(job, kFilter);
}

inline void launch(const Job& job) {
    void (*const kernels[])(Job) = {unrolled_kernel<1>,  unrolled_kernel<3>, unrolled_kernel<5>,
                                    unrolled_kernel<7>,  unrolled_kernel<9>, unrolled_kernel<11>,
                                    unrolled_kernel<13>, unrolled_kernel<15>};
    kernels[job.filter / 2]<<<count_tiles(job, kAcross, kDown), dim3(kAcross, kDown)>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

}  // namespace convolution::unrolled
