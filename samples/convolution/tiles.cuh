// How an image is divided among blocks: each computes one tile.
#pragma once

#include <starter/grid.h>

#include "convolution.h"

namespace convolution {

// A block's threads. In steps 1 to 4, these are also the pixels of its tile.
constexpr int kAcross = 32;
constexpr int kDown = 8;

struct Pixel {
    int x;
    int y;
};

// Tiles are numbered along one dimension, as only a grid's x can count past 65535.
inline unsigned count_tiles(const Job& job, int width, int height) {
    return starter::grid_of(starter::ceil_div(job.width, width) *
                            starter::ceil_div(job.height, height));
}

// The first pixel of this block's tile.
__device__ inline Pixel corner_of_tile(const Job& job, int width, int height) {
    const unsigned across = static_cast<unsigned>(job.width + width - 1) / width;
    return {static_cast<int>(blockIdx.x % across) * width,
            static_cast<int>(blockIdx.x / across) * height};
}

// Where each thread has one pixel.
__device__ inline Pixel own_pixel(const Job& job) {
    const Pixel corner = corner_of_tile(job, kAcross, kDown);
    return {corner.x + static_cast<int>(threadIdx.x), corner.y + static_cast<int>(threadIdx.y)};
}

__host__ __device__ inline bool is_inside(const Job& job, int x, int y) {
    return x >= 0 && x < job.width && y >= 0 && y < job.height;
}

__host__ __device__ inline size_t index_of(const Job& job, int x, int y) {
    return static_cast<size_t>(y) * job.width + x;
}

__host__ __device__ inline float pixel_or_zero(const Job& job, int x, int y) {
    return is_inside(job, x, y) ? job.in[index_of(job, x, y)] : 0;
}

}  // namespace convolution
