// Step 2. Every thread reads the same weights in the same order, which is what constant memory is
// made for. That takes half of the loads away from global memory, and nothing else changes.
#pragma once

#include <starter/cuda_check.h>

#include "tiles.cuh"
#include "weights.cuh"

namespace convolution::constant {

__global__ void constant_kernel(Job job) {
    const Pixel own = own_pixel(job);
    if (!is_inside(job, own.x, own.y)) return;
    const int radius = job.filter / 2;
    float sum = 0;
    for (int j = 0; j < job.filter; ++j) {
        for (int i = 0; i < job.filter; ++i)
            sum += constant_weights[j * job.filter + i] *
                   pixel_or_zero(job, own.x + i - radius, own.y + j - radius);
    }
    job.out[index_of(job, own.x, own.y)] = sum;
}

inline void launch(const Job& job) {
    constant_kernel<<<count_tiles(job, kAcross, kDown), dim3(kAcross, kDown)>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

}  // namespace convolution::constant
