// Convolving one tile in shared memory, for steps 3 and 4. The pixels at a tile's edge need
// neighbors from outside it, so the block also fetches a border around it, which is called the
// halo.
#pragma once

#include "tiles.cuh"
#include "weights.cuh"

namespace convolution {

__device__ __forceinline__ void convolve_tile(const Job& job, int filter) {
    __shared__ float tile[kDown + kLargestFilter - 1][kAcross + kLargestFilter - 1];
    const Pixel corner = corner_of_tile(job, kAcross, kDown);
    const int radius = filter / 2;

    // There are more pixels than threads, so some threads fetch several.
    for (int y = threadIdx.y; y < kDown + 2 * radius; y += kDown) {
        for (int x = threadIdx.x; x < kAcross + 2 * radius; x += kAcross)
            tile[y][x] = pixel_or_zero(job, corner.x + x - radius, corner.y + y - radius);
    }
    __syncthreads();  // the tile is whole before anyone reads it

    // The zeros are in the tile already, so this loop needs no test for the image's edge.
    float sum = 0;
#pragma unroll
    for (int j = 0; j < filter; ++j) {
#pragma unroll
        for (int i = 0; i < filter; ++i)
            sum += constant_weights[j * filter + i] * tile[threadIdx.y + j][threadIdx.x + i];
    }
    const Pixel own = own_pixel(job);
    if (is_inside(job, own.x, own.y)) job.out[index_of(job, own.x, own.y)] = sum;
}

}  // namespace convolution
