// Step 4. A multiprocessor has 256 KiB of registers, which is room for a whole row. So the threads
// keep their values while they work out the maximum and the sum, and each value is read once and
// written once, as in a copy. piece.cuh holds them.
#pragma once

#include <starter/cuda_check.h>
#include <starter/grid.h>

#include "long_rows.cuh"
#include "piece.cuh"

namespace softmax::registers {

constexpr unsigned kMostThreads = 1024;
constexpr unsigned kFewestThreads = 128;
using Light = Piece<2>;
using Heavy = Piece<8>;

template <typename Row>
__global__ void __launch_bounds__(kMostThreads) registers_kernel(Job job, unsigned ahead) {
    Row row(job, size_t{blockIdx.x} * blockDim.y + threadIdx.y, 0, ahead);
    const Partial own = row.exponentiate();
    row.store(own, joined_across_row(own));
}

// A row gets as many threads as it needs. Where that is a warp or less, a block takes several rows.
template <typename Row>
void launch_rows(const Job& job, unsigned ahead) {
    dim3 threads(static_cast<unsigned>(Row::count_threads(job.columns, 1)));
    if (threads.x == kLanes) {
        while (threads.x / 2 * Row::kEach >= span_of(job.columns)) threads.x /= 2;
        threads.y = kFewestThreads / threads.x;
    }
    registers_kernel<Row>
        <<<starter::grid_of(starter::ceil_div(job.rows, threads.y)), threads>>>(job, ahead);
    CUDA_CHECK(cudaGetLastError());
}

// Many values to a thread save work in joining, but would leave a short row too few threads.
inline void launch_ahead(const Job& job, unsigned ahead) {
    if (Light::count_threads(job.columns, 1) <= 2 * kLanes) return launch_rows<Light>(job, ahead);
    if (Heavy::count_threads(job.columns, 1) <= kMostThreads) return launch_rows<Heavy>(job, ahead);
    long_rows::launch(job);
}

inline void launch(const Job& job) { launch_ahead(job, 0); }

}  // namespace softmax::registers
