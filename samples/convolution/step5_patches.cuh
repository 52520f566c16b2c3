// Step 5. Step 4 still reads shared memory once for each multiplication, and that is its limit.
// Here a thread computes a patch of 4 x 8 pixels. It reads a row of the tile into registers, and
// uses each value for many of its sums. wide_tile.cuh moves the pixels.
#pragma once

#include <starter/cuda_check.h>

#include "weights.cuh"
#include "wide_tile.cuh"

namespace convolution::patches {

// Adds the terms of kBand rows of the filter, from row `first` on. Every loop is unrolled, so the
// arrays become registers, the test disappears, and little is left but multiplications.
template <int kBand, int kFilter>
__device__ void add_band(WideTile<kFilter>& tile, int first, Patch& sums) {
    constexpr int kMargin = WideTile<kFilter>::kMargin;
#pragma unroll
    for (int row = 0; row < kRows + kBand - 1; ++row) {
        float pixels[4 + 2 * kMargin];
#pragma unroll
        for (int x = 0; x < 4 + 2 * kMargin; x += 4) {
            const float4 four =
                tile.four_at(threadIdx.y * kRows + first + row, threadIdx.x * 4 + x);
            pixels[x] = four.x;
            pixels[x + 1] = four.y;
            pixels[x + 2] = four.z;
            pixels[x + 3] = four.w;
        }
#pragma unroll
        for (int j = 0; j < kBand; ++j) {
            const int y = row - j;  // the row of the patch for which the band's row j lies here
            if (y < 0 || y >= kRows) continue;
#pragma unroll
            for (int i = 0; i < kFilter; ++i) {
                const float weight = constant_weights[(first + j) * kFilter + i];
#pragma unroll
                for (int x = 0; x < 4; ++x)
                    sums[y][x] += weight * pixels[kMargin - kFilter / 2 + x + i];
            }
        }
    }
}

// For step 6. Each thread asks for one line of the cache, which is 32 pixels.
__device__ inline void prefetch_tile(const Job& job, Pixel corner) {
    const int x = corner.x + static_cast<int>(threadIdx.x % 4 * 32);
    const int y = corner.y + static_cast<int>(threadIdx.y * kRows + threadIdx.x / 4);
    if (is_inside(job, x, y))
        asm volatile("prefetch.global.L2 [%0];" ::"l"(job.in + index_of(job, x, y)));
}

// The bounds leave a thread few enough registers for five blocks on a multiprocessor.
template <int kFilter>
__global__ void __launch_bounds__(kThreads, 5) patches_kernel(Job job, int rows_ahead) {
    __shared__ WideTile<kFilter> tile;
    const Pixel corner = corner_of_tile(job, kTileWidth, kTileHeight);
    const bool suits_fours = tile.suits_fours(job, corner);
    if (suits_fours) {
        tile.load_fours(job, corner);
    } else {
        tile.load_pixels(job, corner);
    }
    if (rows_ahead > 0) prefetch_tile(job, {corner.x, corner.y + rows_ahead});
    __syncthreads();  // the tile is whole before anyone reads it

    // A large filter goes in bands, or its code would not fit in the cache for instructions.
    constexpr int kBand = kFilter <= 7 ? kFilter : 3;
    Patch sums = {};
#pragma unroll 1
    for (int first = 0; first + kBand <= kFilter; first += kBand)
        add_band<kBand>(tile, first, sums);
    if constexpr (kFilter % kBand != 0)
        add_band<kFilter % kBand>(tile, kFilter / kBand * kBand, sums);

    if (suits_fours) {
        tile.store_fours(job, corner, sums);
    } else {
        tile.store_pixels(job, corner, sums);
    }
}

inline void launch_ahead(const Job& job, int rows_ahead) {
    void (*const kernels[])(Job, int) = {patches_kernel<1>,  patches_kernel<3>, patches_kernel<5>,
                                         patches_kernel<7>,  patches_kernel<9>, patches_kernel<11>,
                                         patches_kernel<13>, patches_kernel<15>};
    kernels[job.filter / 2]<<<count_tiles(job, kTileWidth, kTileHeight), dim3(kAcross, kWarps)>>>(
        job, rows_ahead);
    CUDA_CHECK(cudaGetLastError());
}

inline void launch(const Job& job) { launch_ahead(job, 0); }

}  // namespace convolution::patches
