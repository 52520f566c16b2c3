// out[c][r] = in[r][c], four ways. Matrices are stored row by row.
#pragma once

#include <cstddef>

#include <starter/sizes.h>

namespace transpose {

constexpr unsigned kTile = 32;       // a block moves a square of this side
constexpr unsigned kRowsAtOnce = 8;  // with kTile x kRowsAtOnce threads

struct Corner {
    std::size_t row;
    std::size_t column;
};

// Tiles are numbered along one dimension, as only a grid's x can count past 65535.
__device__ inline Corner corner_of_tile(std::size_t columns) {
    const auto across = static_cast<unsigned>((columns + kTile - 1) / kTile);
    return {std::size_t{blockIdx.x / across} * kTile, std::size_t{blockIdx.x % across} * kTile};
}

inline unsigned count_tiles(std::size_t rows, std::size_t columns, unsigned side) {
    return starter::grid_size(starter::ceil_div(rows, side) * starter::ceil_div(columns, side));
}

// Step 1. A warp reads 32 neighbouring floats, which memory serves in one piece, but writes them to
// 32 different rows, which takes 32.
__global__ void naive_kernel(const float* in, float* out, std::size_t rows, std::size_t columns) {
    const Corner corner = corner_of_tile(columns);
    const std::size_t column = corner.column + threadIdx.x;
    for (unsigned y = threadIdx.y; y < kTile; y += kRowsAtOnce) {
        const std::size_t row = corner.row + y;
        if (row < rows && column < columns) out[column * rows + row] = in[row * columns + column];
    }
}

// Steps 2 and 3. The tile is turned in shared memory, so that reads and writes both run along rows.
//
// Shared memory has 32 banks, which take its words in turn. With no padding, a column of the tile
// lies in one bank and is read one word at a time. One spare word a row spreads it over all 32.
template <unsigned kPadding>
__global__ void tiled_kernel(const float* in, float* out, std::size_t rows, std::size_t columns) {
    __shared__ float tile[kTile][kTile + kPadding];
    const Corner corner = corner_of_tile(columns);
    const unsigned x = threadIdx.x;
#pragma unroll
    for (unsigned step = 0; step < kTile; step += kRowsAtOnce) {
        const unsigned y = threadIdx.y + step;
        if (corner.row + y < rows && corner.column + x < columns)
            tile[y][x] = in[(corner.row + y) * columns + corner.column + x];
    }
    __syncthreads();  // a thread writes out what other threads read in
#pragma unroll
    for (unsigned step = 0; step < kTile; step += kRowsAtOnce) {
        const unsigned y = threadIdx.y + step;
        if (corner.column + y < columns && corner.row + x < rows)
            out[(corner.column + y) * rows + corner.row + x] = tile[x][y];
    }
}

// Step 4. Larger tiles, moved in pieces of one float4 or one float, keep more bytes in flight. And
// the tiles are taken down the input, so that blocks which run together write long runs of the
// output: memory suffers more from scattered writes than from scattered reads.
constexpr unsigned kWideTile = 64;
constexpr unsigned kWideThreads = 512;

__device__ inline void unpack(float piece, float* row) { row[0] = piece; }
__device__ inline void unpack(float4 piece, float* row) {
    row[0] = piece.x;
    row[1] = piece.y;
    row[2] = piece.z;
    row[3] = piece.w;
}

// From a column of the tile. A float4 is stored as "streaming": the cache need not keep it.
using WideRow = float[kWideTile + 1];
__device__ inline void pack(const WideRow* rows, unsigned column, float* to) {
    *to = rows[0][column];
}
__device__ inline void pack(const WideRow* rows, unsigned column, float4* to) {
    __stcs(to, make_float4(rows[0][column], rows[1][column], rows[2][column], rows[3][column]));
}

template <typename Piece>
__global__ void __launch_bounds__(kWideThreads)
    wide_kernel(const float* __restrict__ in, float* __restrict__ out, std::size_t rows,
                std::size_t columns) {
    constexpr unsigned kPiecesInRow = kWideTile * sizeof(float) / sizeof(Piece);
    constexpr unsigned kRowsInPass = kWideThreads / kPiecesInRow;
    constexpr unsigned kPasses = kWideTile / kRowsInPass;
    __shared__ WideRow tile[kWideTile];

    const auto down = static_cast<unsigned>((rows + kWideTile - 1) / kWideTile);
    const Corner corner = {std::size_t{blockIdx.x % down} * kWideTile,
                           std::size_t{blockIdx.x / down} * kWideTile};
    const unsigned x = threadIdx.x % kPiecesInRow * (kWideTile / kPiecesInRow);
    const unsigned first_y = threadIdx.x / kPiecesInRow;

    // All the loads are started before any of their values is needed.
    Piece pieces[kPasses] = {};
#pragma unroll
    for (unsigned pass = 0; pass < kPasses; ++pass) {
        const std::size_t row = corner.row + (first_y + pass * kRowsInPass);
        if (row < rows && corner.column + x < columns) {
            pieces[pass] = *reinterpret_cast<const Piece*>(in + row * columns + corner.column + x);
        }
    }
#pragma unroll
    for (unsigned pass = 0; pass < kPasses; ++pass)
        unpack(pieces[pass], &tile[first_y + pass * kRowsInPass][x]);
    __syncthreads();  // a thread writes out what other threads read in
#pragma unroll
    for (unsigned pass = 0; pass < kPasses; ++pass) {
        const unsigned y = first_y + pass * kRowsInPass;
        if (corner.column + y < columns && corner.row + x < rows) {
            pack(&tile[x], y,
                 reinterpret_cast<Piece*>(out + (corner.column + y) * rows + corner.row + x));
        }
    }
}

using Function = void (*)(const float* in, float* out, std::size_t rows, std::size_t columns);

template <Function kKernel>
void in_small_tiles(const float* in, float* out, std::size_t rows, std::size_t columns) {
    kKernel<<<count_tiles(rows, columns, kTile), dim3(kTile, kRowsAtOnce)>>>(in, out, rows,
                                                                             columns);
}

// Four floats can be moved at once only where every row starts at a multiple of 16 bytes.
inline void wide(const float* in, float* out, std::size_t rows, std::size_t columns) {
    const Function kernel =
        rows % 4 == 0 && columns % 4 == 0 ? wide_kernel<float4> : wide_kernel<float>;
    kernel<<<count_tiles(rows, columns, kWideTile), kWideThreads>>>(in, out, rows, columns);
}

struct Step {
    const char* name;
    Function launch;
};

constexpr Step kSteps[] = {{"naive", in_small_tiles<naive_kernel>},
                           {"tiled", in_small_tiles<tiled_kernel<0>>},
                           {"padded", in_small_tiles<tiled_kernel<1>>},
                           {"wide", wide}};

}  // namespace transpose
