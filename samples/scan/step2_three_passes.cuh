// Step 2. A block for each tile, and three passes: add up each tile; scan those totals, which tells
// each tile what comes before it; then scan each tile from there. Blocks never wait for each other.
// The end of a kernel is what makes one pass finish before the next begins.
#pragma once

#include <starter/cuda_check.h>
#include <starter/grid.h>

#include "block_scan.cuh"
#include "scan.h"

namespace scan::three_passes {

__global__ void totals_kernel(Job job, int* totals) {
    const size_t i = size_t{blockIdx.x} * kBlockThreads + threadIdx.x;
    const Sums sums = block_scan(i < job.count ? job.in[i] : 0);
    if (threadIdx.x == 0) totals[blockIdx.x] = sums.total;
}

__global__ void tiles_kernel(Job job, const int* scanned_totals) {
    const size_t i = size_t{blockIdx.x} * kBlockThreads + threadIdx.x;
    const int before = blockIdx.x > 0 ? scanned_totals[blockIdx.x - 1] : 0;
    const Sums sums = block_scan(i < job.count ? job.in[i] : 0);
    if (i < job.count) job.out[i] = before + sums.own;
}

inline void launch(const Job& job) {
    const unsigned tiles = starter::grid_of(starter::ceil_div(job.count, kBlockThreads));
    int* totals = job.scratch;
    if (tiles > 1) {
        totals_kernel<<<tiles, kBlockThreads>>>(job, totals);
        CUDA_CHECK(cudaGetLastError());
        launch({totals, totals, tiles, totals + tiles});  // the same job, but far smaller
    }
    tiles_kernel<<<tiles, kBlockThreads>>>(job, totals);
    CUDA_CHECK(cudaGetLastError());
}

}  // namespace scan::three_passes
