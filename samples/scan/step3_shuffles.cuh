// Step 3. The same three passes, but a block scans with shuffles, in tile.cuh. It takes one barrier
// for a large tile, where step 2 takes 19 for a small one, so memory is now the limit.
#pragma once

#include <starter/cuda_check.h>

#include "tile.cuh"

namespace scan::shuffles {

__global__ void __launch_bounds__(tile::kThreads) totals_kernel(Job job, int* totals) {
    const tile::Share share = tile::load(job, blockIdx.x);
    if (threadIdx.x == 0) totals[blockIdx.x] = share.total;
}

__global__ void __launch_bounds__(tile::kThreads) tiles_kernel(Job job, const int* scanned_totals) {
    const int before = blockIdx.x > 0 ? scanned_totals[blockIdx.x - 1] : 0;
    tile::scan_and_store(job, blockIdx.x, tile::load(job, blockIdx.x), before);
}

inline void launch(const Job& job) {
    const unsigned tiles = tile::count_tiles(job);
    int* totals = job.scratch;
    if (tiles > 1) {
        totals_kernel<<<tiles, tile::kThreads>>>(job, totals);
        CUDA_CHECK(cudaGetLastError());
        // Its own scratch memory comes after the totals, at the next multiple of 16 bytes.
        launch({totals, totals, tiles, totals + 4 * starter::ceil_div(tiles, 4)});
    }
    tiles_kernel<<<tiles, tile::kThreads>>>(job, totals);
    CUDA_CHECK(cudaGetLastError());
}

}  // namespace scan::shuffles
