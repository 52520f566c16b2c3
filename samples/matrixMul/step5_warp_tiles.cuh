// Step 5. Nearly every instruction is a multiplication, and none waits for memory.
//
// - A thread keeps up to 16 x 8 sums in registers, and reads shared memory four floats at a time.
// - A warp's threads cover a compact rectangle, so they share most of what they read.
// - Everything is double buffered. While one slice of a and b is multiplied the next is on its way
//   from memory, and while one row of a slice is multiplied the next is read from shared memory.
// - A small product has too few sums to keep a multiprocessor's warps busy. There two teams of
//   warps each take half of the terms, and add up their results at the end.
//
// tiling.cuh has the sizes, and carrier.cuh fetches the slices.
#pragma once

#include <starter/cuda_check.h>
#include <starter/multiprocessors.h>

#include "carrier.cuh"
#include "tiles.cuh"
#include "tiling.cuh"

namespace matrix_mul::warp_tiles {

// A thread's values from one row of a slice. Its fours are kLanes fours apart, with those of its
// neighbours between them, so that a warp reads without bank conflicts.
template <unsigned kLanes, unsigned kCount>
__device__ void read_fours(const float* first, float (&values)[kCount]) {
#pragma unroll
    for (size_t i = 0; i < kCount; i += 4) {
        const Floats<4> four = *reinterpret_cast<const Floats<4>*>(first + i * kLanes);
        for (size_t j = 0; j < 4; ++j) values[i + j] = four.values[j];
    }
}

// Registers have banks too, and a multiplication may be held up unless it shares an operand with
// the one before. Going along the rows to and fro keeps that so from one row to the next.
template <unsigned kRows, unsigned kColumns>
__device__ void add_products(const float (&a)[kRows], const float (&b)[kColumns],
                             float (&sums)[kRows][kColumns]) {
#pragma unroll
    for (unsigned r = 0; r < kRows; ++r) {
#pragma unroll
        for (unsigned i = 0; i < kColumns; ++i) {
            const unsigned c = r % 2 == 0 ? i : kColumns - 1 - i;
            sums[r][c] += a[r] * b[c];
        }
    }
}

// The second team hands its sums to the first, a row at a time.
template <typename T>
__device__ void join_teams(typename T::Sums& sums) {
    static_assert(T::kTeams == 2);
    __shared__ float handed[T::kThreadColumns][T::kTeamThreads];
    const bool is_first = threadIdx.x < T::kTeamThreads;
    const unsigned in_team = threadIdx.x % T::kTeamThreads;
#pragma unroll
    for (auto& row : sums) {
        for (unsigned c = 0; c < T::kThreadColumns && !is_first; ++c) handed[c][in_team] = row[c];
        __syncthreads();  // the row is written before it is read
        for (unsigned c = 0; c < T::kThreadColumns && is_first; ++c) row[c] += handed[c][in_team];
        __syncthreads();  // and read before the next overwrites it
    }
}

template <typename T, unsigned kWidth>
__device__ void store_sums(const Product& p, Corner first, const typename T::Sums& sums) {
#pragma unroll
    for (unsigned r = 0; r < T::kThreadRows; ++r) {
        const size_t row = first.row + (r / 4 * 4 * T::kLaneRows + r % 4);
#pragma unroll
        for (unsigned c = 0; c < T::kThreadColumns; c += 4) {
            const size_t column = first.column + size_t{c} * T::kLaneColumns;
            if (row >= p.m || column >= p.n) continue;
            float* to = p.c + row * p.n + column;
            if constexpr (kWidth == 4) {
                *reinterpret_cast<float4*>(to) = {sums[r][c], sums[r][c + 1], sums[r][c + 2],
                                                  sums[r][c + 3]};
            } else {
                for (unsigned i = 0; i < 4; ++i) {
                    if (column + i < p.n) to[i] = sums[r][c + i];
                }
            }
        }
    }
}

template <typename T, unsigned kWidth>
__global__ void __launch_bounds__(T::kThreads, T::kBlocksAtOnce) warp_tiles_kernel(Product p) {
    __shared__ Slice<T> slices[2];
    constexpr unsigned kWarpsAcross = T::kColumns / T::kWarpColumns;
    const unsigned team = T::kTeams == 1 ? 0 : threadIdx.x / T::kTeamThreads;
    const unsigned warp = threadIdx.x % T::kTeamThreads / 32;
    const unsigned lane = threadIdx.x % 32;
    const unsigned row = warp / kWarpsAcross * T::kWarpRows + lane / T::kLaneColumns * 4;
    const unsigned column = warp % kWarpsAcross * T::kWarpColumns + lane % T::kLaneColumns * 4;
    const Corner corner = corner_of_tile(p, T::kRows, T::kColumns);

    // If a slice has to be short it is the first, so that the main loop need not test for that.
    Carrier<T, kWidth> carrier(p, corner);
    carrier.fetch(p, (p.k - 1) % T::kDepth + 1);
    carrier.store(slices[0]);
    __syncthreads();  // the first slice is whole before anyone reads it

    typename T::Sums sums = {};
    float a[2][T::kThreadRows];
    float b[2][T::kThreadColumns];
    unsigned current = 0;
    const auto read_row = [&](unsigned i) {
        const unsigned depth = team * T::kTeamDepth + i;
        read_fours<T::kLaneColumns>(&slices[current].b[depth][column], b[i % 2]);
        read_fours<T::kLaneRows>(&slices[current].a[depth][row], a[i % 2]);
    };
    const auto multiply_row = [&](unsigned i) { add_products(a[i % 2], b[i % 2], sums); };
    const auto multiply_all_but_last_row = [&] {
#pragma unroll
        for (unsigned i = 0; i + 1 < T::kTeamDepth; ++i) {
            read_row(i + 1);
            multiply_row(i);
        }
    };

    read_row(0);
    for (size_t left = (p.k - 1) / T::kDepth; left > 0; --left) {
        carrier.fetch(p, T::kDepth);
        multiply_all_but_last_row();
        current ^= 1U;
        carrier.store(slices[current]);
        // The next slice is whole before anyone reads it, and everyone has read all of this one
        // before the next round overwrites it.
        __syncthreads();
        read_row(0);
        multiply_row(T::kTeamDepth - 1);
    }
    multiply_all_but_last_row();
    multiply_row(T::kTeamDepth - 1);

    if constexpr (T::kTeams > 1) join_teams<T>(sums);
    if (team == 0) store_sums<T, kWidth>(p, {corner.row + row, corner.column + column}, sums);
}

template <typename T, unsigned kWidth>
void launch_tiling(const Product& p) {
    warp_tiles_kernel<T, kWidth><<<count_tiles(p, T::kRows, T::kColumns), T::kThreads>>>(p);
    CUDA_CHECK(cudaGetLastError());
}

// The sizes were found by trying many on a Hopper GPU. Even the order of two loads changes how the
// compiler hands out registers, and the speed by a few percent, so run `make bench` after an edit.
inline void launch(const Product& p) {
    // A tile's rows, columns and depth; a thread's rows and columns; teams; blocks at once.
    using Large = Tiling<128, 128, 8, 16, 8, 1, 2>;
    using Small = Tiling<64, 64, 16, 8, 8, 2, 4>;
    using Unaligned = Tiling<128, 64, 16, 8, 8, 1, 3>;

    // A load of four floats has to start at a multiple of 16 bytes.
    if (p.n % 4 != 0 || p.k % 4 != 0) return launch_tiling<Unaligned, 1>(p);
    // Large tiles reuse the most, but a small product has too few of them to occupy the whole GPU.
    if (count_tiles(p, Large::kRows, Large::kColumns) <= starter::count_multiprocessors())
        return launch_tiling<Small, 4>(p);
    launch_tiling<Large, 4>(p);
}

}  // namespace matrix_mul::warp_tiles
