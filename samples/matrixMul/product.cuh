// What every step computes, and how the result is divided among blocks.
#pragma once

#include <cstddef>

#include <starter/sizes.h>

namespace matrix_mul {

// c (m x n) = a (m x k) times b (k x n), each stored row by row.
struct Product {
    const float* a;
    const float* b;
    float* c;
    std::size_t m;
    std::size_t n;
    std::size_t k;
};

struct Corner {
    std::size_t row;
    std::size_t column;
};

// A block computes one tile of c. Tiles are numbered along one dimension, as only a grid's x can
// count past 65535.
inline unsigned count_tiles(const Product& p, unsigned rows, unsigned columns) {
    return starter::grid_size(starter::ceil_div(p.m, rows) * starter::ceil_div(p.n, columns));
}

__device__ inline Corner corner_of_tile(const Product& p, unsigned rows, unsigned columns) {
    const auto across = static_cast<unsigned>((p.n + columns - 1) / columns);
    return {std::size_t{blockIdx.x / across} * rows, std::size_t{blockIdx.x % across} * columns};
}

}  // namespace matrix_mul
