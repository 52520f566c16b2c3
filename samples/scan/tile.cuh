// Scanning a large tile in registers. The 32 threads of a warp, called its lanes, can read each
// other's registers with shuffles, so within a warp this needs no memory and no barrier.
#pragma once

#include <starter/grid.h>

#include "scan.h"

namespace scan::tile {

constexpr unsigned kLanes = 32;
constexpr unsigned kAllLanes = 0xFFFFFFFF;
constexpr unsigned kWarps = 4;
constexpr unsigned kThreads = kWarps * kLanes;

// A warp's part of the tile is kRows rows, and in each row a lane has four neighbouring values.
constexpr unsigned kRows = 24;
constexpr unsigned kRowValues = kLanes * 4;
constexpr unsigned kValues = kWarps * kRows * kRowValues;

inline unsigned count_tiles(const Job& job) {
    return starter::grid_of(starter::ceil_div(job.count, kValues));
}

// Every lane gets the sum.
__device__ inline int warp_sum(int value) {
#pragma unroll
    for (int distance = kLanes / 2; distance > 0; distance /= 2)
        value += __shfl_xor_sync(kAllLanes, value, distance);
    return value;
}

// As block_scan, with shuffles in the place of shared memory.
__device__ inline int warp_scan(int value) {
#pragma unroll
    for (unsigned distance = 1; distance < kLanes; distance *= 2) {
        const int earlier = __shfl_up_sync(kAllLanes, value, distance);
        if (threadIdx.x % kLanes >= distance) value += earlier;
    }
    return value;
}

// Where this thread's first four is.
__device__ inline size_t first_index(size_t tile) {
    return tile * kValues + (threadIdx.x / kLanes * kRows * kRowValues + threadIdx.x % kLanes * 4);
}

__device__ inline bool is_whole(const Job& job, size_t tile) {
    return (tile + 1) * kValues <= job.count;
}

// One thread's values, and what it knows of the others'.
struct Share {
    int4 fours[kRows];  // the running sums within each four
    int before_warp;    // the sum of the tile's values that come before this warp's
    int total;          // of the tile
};

// Every thread of the block must call this. Past the end of the array, values count as 0.
__device__ inline Share load(const Job& job, size_t tile) {
    const size_t first = first_index(tile);
    const auto value = [&](size_t i) { return i < job.count ? job.in[i] : 0; };
    Share share;
    if (is_whole(job, tile)) {
#pragma unroll
        for (unsigned row = 0; row < kRows; ++row)
            share.fours[row] = *reinterpret_cast<const int4*>(job.in + first + row * kRowValues);
    } else {
#pragma unroll
        for (unsigned row = 0; row < kRows; ++row) {
            const size_t i = first + row * kRowValues;
            share.fours[row] = {value(i), value(i + 1), value(i + 2), value(i + 3)};
        }
    }

    int sum = 0;
#pragma unroll
    for (int4& four : share.fours) {
        four.y += four.x;
        four.z += four.y;
        four.w += four.z;
        sum += four.w;
    }
    sum = warp_sum(sum);

    __shared__ int of_warps[kWarps];
    const unsigned lane = threadIdx.x % kLanes;
    const unsigned warp = threadIdx.x / kLanes;
    if (lane == 0) of_warps[warp] = sum;
    __syncthreads();  // every warp's sum is written before any is read
    sum = lane < kWarps ? of_warps[lane] : 0;
    share.before_warp = warp_sum(lane < warp ? sum : 0);
    share.total = warp_sum(sum);
    return share;
}

// Writes the tile's running sums, given the sum of all that comes before it.
__device__ inline void scan_and_store(const Job& job, size_t tile, const Share& share,
                                      int before_tile) {
    int before_row = before_tile + share.before_warp;
#pragma unroll
    for (unsigned row = 0; row < kRows; ++row) {
        const int4 four = share.fours[row];
        const int before = before_row + warp_scan(four.w) - four.w;
        const int4 sums = {before + four.x, before + four.y, before + four.z, before + four.w};
        before_row = __shfl_sync(kAllLanes, sums.w, kLanes - 1);

        const size_t i = first_index(tile) + row * kRowValues;
        if (is_whole(job, tile) || i + 3 < job.count) {
            *reinterpret_cast<int4*>(job.out + i) = sums;
        } else {
            if (i < job.count) job.out[i] = sums.x;
            if (i + 1 < job.count) job.out[i + 1] = sums.y;
            if (i + 2 < job.count) job.out[i + 2] = sums.z;
        }
    }
}

}  // namespace scan::tile
