// Rows that are too long to stay on the chip. Each block takes a piece, so even a single row keeps
// the whole GPU busy, but the piece has to be read twice.
#pragma once

#include <starter/cuda_check.h>
#include <starter/grid.h>

#include "piece.cuh"

namespace softmax::long_rows {

constexpr unsigned kThreads = 256;
using Part = Piece<4>;

inline size_t count_pieces(size_t columns) {
    return columns < kThreads * Part::kEach
               ? 0
               : starter::ceil_div(span_of(columns), kThreads * Part::kEach);
}

// The scratch has a result for each row, and after those one for each piece.
__global__ void pieces_kernel(Job job, unsigned pieces) {
    Part piece(job, blockIdx.x / pieces, blockIdx.x % pieces);
    const Partial partial = joined_across_row(piece.exponentiate());
    if (threadIdx.x == 0) job.scratch[job.rows + blockIdx.x] = partial;
}

__global__ void join_kernel(Job job, unsigned pieces) {
    const Partial* partials = job.scratch + job.rows + size_t{blockIdx.x} * pieces;
    Partial own = no_values();
    for (unsigned i = threadIdx.x; i < pieces; i += kThreads) own = joined(own, partials[i]);
    const Partial whole = joined_across_row(own);
    if (threadIdx.x == 0) job.scratch[blockIdx.x] = whole;
}

// It goes backward, since the pieces that were read last are still in the L2 cache.
__global__ void scale_kernel(Job job, unsigned pieces) {
    const unsigned block = gridDim.x - 1 - blockIdx.x;
    Part piece(job, block / pieces, block % pieces);
    piece.store(piece.exponentiate(), job.scratch[block / pieces]);
}

inline void launch(const Job& job) {
    const unsigned pieces = starter::grid_of(count_pieces(job.columns));
    const unsigned blocks = starter::grid_of(job.rows * pieces);
    pieces_kernel<<<blocks, kThreads>>>(job, pieces);
    join_kernel<<<starter::grid_of(job.rows), kThreads>>>(job, pieces);
    scale_kernel<<<blocks, kThreads>>>(job, pieces);
    CUDA_CHECK(cudaGetLastError());
}

}  // namespace softmax::long_rows
