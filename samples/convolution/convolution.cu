// A convolution gives each pixel a weighted sum of its neighbors, so every pixel is read many
// times, and the steps are about where those reads come from. Step 1 is here, and each later step
// has a file of its own. main.cpp checks and times them. To build it without make:
//
//     nvcc -std=c++17 -O2 -I../../common/inc -o convolution convolution.cu main.cpp
#include <starter/cuda_check.h>

#include "convolution.h"
#include "step2_constant.cuh"
#include "step3_tiled.cuh"
#include "step4_unrolled.cuh"
#include "step5_patches.cuh"
#include "step6_prefetch.cuh"
#include "tiles.cuh"
#include "weights.cuh"

namespace convolution {

// What there is to do, as a CPU does it.
void convolve_on_cpu(const Job& job, const float* weights) {
    const int radius = job.filter / 2;
    for (int y = 0; y < job.height; ++y) {
        for (int x = 0; x < job.width; ++x) {
            float sum = 0;
            for (int j = 0; j < job.filter; ++j) {
                for (int i = 0; i < job.filter; ++i)
                    sum += weights[j * job.filter + i] *
                           pixel_or_zero(job, x + i - radius, y + j - radius);
            }
            job.out[index_of(job, x, y)] = sum;
        }
    }
}

// Step 1. The two outer loops become threads. Each multiplication takes two loads from global
// memory: a pixel and a weight.
namespace naive {

__device__ float weights[kLargestFilter * kLargestFilter];

__global__ void naive_kernel(Job job) {
    const Pixel own = own_pixel(job);
    if (!is_inside(job, own.x, own.y)) return;
    const int radius = job.filter / 2;
    float sum = 0;
    for (int j = 0; j < job.filter; ++j) {
        for (int i = 0; i < job.filter; ++i)
            sum += weights[j * job.filter + i] *
                   pixel_or_zero(job, own.x + i - radius, own.y + j - radius);
    }
    job.out[index_of(job, own.x, own.y)] = sum;
}

inline void launch(const Job& job) {
    naive_kernel<<<count_tiles(job, kAcross, kDown), dim3(kAcross, kDown)>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

}  // namespace naive

void set_weights(const float* weights, int filter) {
    const size_t bytes = sizeof(float) * filter * filter;
    CUDA_CHECK(cudaMemcpyToSymbol(naive::weights, weights, bytes));
    CUDA_CHECK(cudaMemcpyToSymbol(constant_weights, weights, bytes));
}

const std::initializer_list<Step> kSteps = {
    {"naive", naive::launch},       {"constant", constant::launch}, {"tiled", tiled::launch},
    {"unrolled", unrolled::launch}, {"patches", patches::launch},   {"prefetch", prefetch::launch}};

}  // namespace convolution
