// How the result is divided into tiles, and the order in which they are taken.
#pragma once

#include <starter/grid.h>

#include "tensorMul.h"

namespace tensor_mul {

constexpr unsigned kLanes = 32;  // in a warp

// A tile's first element.
struct Corner {
    unsigned row;
    unsigned column;
};

inline unsigned count_tiles(const Product& p, unsigned rows, unsigned columns) {
    return starter::grid_of(starter::ceil_div(p.m, rows) * starter::ceil_div(p.n, columns));
}

// Tiles are numbered down the columns of a band of c, one band after another. Those that are
// computed at the same time then form a square, and share most of a and b in the L2 cache.
__device__ inline Corner corner_of_tile(const Product& p, unsigned rows, unsigned columns,
                                        unsigned tile) {
    constexpr unsigned kBandRows = 2048;
    const unsigned down = (p.m + rows - 1) / rows;
    const unsigned across = (p.n + columns - 1) / columns;
    const unsigned full_height = kBandRows / rows;
    const unsigned top = tile / across / full_height * full_height;
    const unsigned height = min(full_height, down - top);
    const unsigned in_band = tile - top * across;
    return {(top + in_band % height) * rows, in_band / height * columns};
}

}  // namespace tensor_mul
