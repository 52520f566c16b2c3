// Step 5's tile in shared memory, and the ways in and out of it. Most tiles move four pixels with
// each instruction, and test nothing. Those at the image's edge go a pixel at a time, and so do all
// if the width is no multiple of 4, since a load of 16 bytes must start at a multiple of 16.
#pragma once

#include "tiles.cuh"

namespace convolution::patches {

constexpr int kWarps = 4;  // in a block, one above the other
constexpr int kRows = 8;   // of a thread's patch, which is 4 pixels wide
constexpr int kThreads = kAcross * kWarps;
constexpr int kTileWidth = 4 * kAcross;
constexpr int kTileHeight = kRows * kWarps;

using Patch = float[kRows][4];

template <int kFilter>
struct alignas(16) WideTile {
    // To the left and the right, the halo is rounded up to whole fours.
    static constexpr int kRadius = kFilter / 2;
    static constexpr int kMargin = (kRadius + 3) / 4 * 4;
    static constexpr int kWidth = kTileWidth + 2 * kMargin;
    static constexpr int kHeight = kTileHeight + 2 * kRadius;
    float pixels[kHeight][kWidth];

    __device__ static bool suits_fours(const Job& job, Pixel corner) {
        return job.width % 4 == 0 && corner.x >= kMargin && corner.y >= kRadius &&
               corner.x - kMargin + kWidth <= job.width &&
               corner.y - kRadius + kHeight <= job.height;
    }

    __device__ float4& four_at(int y, int x) { return *reinterpret_cast<float4*>(&pixels[y][x]); }

    // A thread starts all its loads before it waits for the first.
    __device__ void load_fours(const Job& job, Pixel corner) {
        constexpr unsigned kFoursInRow = kWidth / 4;
        constexpr unsigned kFours = kFoursInRow * kHeight;
        constexpr int kEach = (kFours + kThreads - 1) / kThreads;
        const auto* from = reinterpret_cast<const float4*>(
            job.in + index_of(job, corner.x - kMargin, corner.y - kRadius));
        const unsigned between_rows = job.width / 4 - kFoursInRow;
        const unsigned thread = threadIdx.y * kAcross + threadIdx.x;
        float4 loaded[kEach];
#pragma unroll
        for (int n = 0; n < kEach; ++n) {
            const unsigned i = min(n * kThreads + thread, kFours - 1);
            loaded[n] = __ldg(from + (i + size_t{i / kFoursInRow} * between_rows));
        }
#pragma unroll
        for (int n = 0; n < kEach; ++n) {
            const unsigned i = n * kThreads + thread;
            if (i < kFours) reinterpret_cast<float4*>(pixels)[i] = loaded[n];
        }
    }

    __device__ void load_pixels(const Job& job, Pixel corner) {
        constexpr int kEach = (kHeight + kWarps - 1) / kWarps;
        const int top = corner.y - kRadius + static_cast<int>(threadIdx.y);
#pragma unroll 2
        for (int x = threadIdx.x; x < kWidth; x += kAcross) {
            float loaded[kEach];
#pragma unroll
            for (int n = 0; n < kEach; ++n)
                loaded[n] = pixel_or_zero(job, corner.x - kMargin + x, top + n * kWarps);
#pragma unroll
            for (int n = 0; n < kEach; ++n) {
                if (n * kWarps + threadIdx.y < kHeight)
                    pixels[n * kWarps + threadIdx.y][x] = loaded[n];
            }
        }
    }

    __device__ static void store_fours(const Job& job, Pixel corner, const Patch& sums) {
        float* to =
            job.out + index_of(job, corner.x + threadIdx.x * 4, corner.y + threadIdx.y * kRows);
#pragma unroll
        for (const auto& row : sums) {
            *reinterpret_cast<float4*>(to) = {row[0], row[1], row[2], row[3]};
            to += job.width;
        }
    }

    // The sums go through the tile, so that neighboring lanes can store neighboring pixels.
    __device__ void store_pixels(const Job& job, Pixel corner, const Patch& sums) {
        const int top = threadIdx.y * kRows;
        __syncthreads();  // everyone is done with the pixels before they are overwritten
#pragma unroll
        for (int y = 0; y < kRows; ++y)
            four_at(top + y, threadIdx.x * 4) = {sums[y][0], sums[y][1], sums[y][2], sums[y][3]};
        __syncwarp();  // a warp's rows are whole before it reads them
#pragma unroll
        for (int y = top; y < top + kRows; ++y) {
#pragma unroll
            for (int n = 0; n < 4; ++n) {
                const int x = n * kAcross + threadIdx.x;
                if (is_inside(job, corner.x + x, corner.y + y))
                    job.out[index_of(job, corner.x + x, corner.y + y)] = pixels[y][x];
            }
        }
    }
};

}  // namespace convolution::patches
