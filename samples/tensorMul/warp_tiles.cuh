// What steps 2 and 3 share. A block computes 128 x 128 elements of c, from slices of a and b in
// shared memory, and each of its four warps keeps a quarter of that in fragments.
#pragma once

#include "support.cuh"
#include "tiles.cuh"

namespace tensor_mul::warp_tiles {

constexpr unsigned kTile = 128;     // the side of a block's tile
constexpr unsigned kWarpTile = 64;  // of a warp's
constexpr unsigned kFragment = 16;  // of a fragment
constexpr unsigned kDepth = 32;     // of a slice
constexpr unsigned kThreads = 4 * kLanes;
constexpr unsigned kEach = kWarpTile / kFragment;
constexpr unsigned kWide = sizeof(uint4) / sizeof(half);  // the elements in a copy of 16 bytes

// A fragment is read 16 bytes from each of 8 rows at a time. Spare elements at the end of each row
// put those in different banks.
constexpr unsigned kSpare = 8;
struct alignas(32) Slice {
    half a[kTile][kDepth + kSpare];
    half b[kDepth][kTile + kSpare];
};

// The block fills `to` from a matrix, starting at `corner`, with zeros where the matrix has ended.
// `copy` moves 16 bytes.
template <void copy(half*, const half*), unsigned kRows, unsigned kPitch>
__device__ void fill(half (&to)[kRows][kPitch], const half* matrix, unsigned rows, unsigned columns,
                     Corner corner) {
    constexpr unsigned kThreadsInRow = (kPitch - kSpare) / kWide;
    const unsigned y = threadIdx.x / kThreadsInRow;
    const unsigned x = threadIdx.x % kThreadsInRow * kWide;
    const half* from = matrix + (size_t{corner.row + y} * columns + corner.column + x);
#pragma unroll
    for (unsigned down = 0; down < kRows; down += kThreads / kThreadsInRow) {
        if (corner.row + y + down < rows && corner.column + x < columns) {
            copy(&to[y + down][x], from + size_t{down} * columns);
        } else {
            *reinterpret_cast<uint4*>(&to[y + down][x]) = {};
        }
    }
}

template <void copy(half*, const half*)>
__device__ void fill_slice(Slice& slice, const Product& p, Corner tile, unsigned first_term) {
    fill<copy>(slice.a, p.a, p.m, p.k, {tile.row, first_term});
    fill<copy>(slice.b, p.b, p.k, p.n, {first_term, tile.column});
}

// Within the block's tile.
__device__ inline Corner corner_of_warp() {
    const unsigned warp = threadIdx.x / kLanes;
    return {warp / 2 * kWarpTile, warp % 2 * kWarpTile};
}

#ifdef TENSOR_MUL_HAS_WMMA
namespace wmma = nvcuda::wmma;

// A warp's sums. Its lanes make every call together.
class Sums {
  public:
    __device__ Sums() {
#pragma unroll
        for (auto& sums : fragments_) wmma::fill_fragment(sums, 0.0F);
    }

    // Eight fragments are read for 16 multiplications.
    __device__ void add_product(const Slice& slice) {
        const Corner warp = corner_of_warp();
#pragma unroll
        for (unsigned term = 0; term < kDepth; term += kFragment) {
            Operand<wmma::matrix_a> a[kEach];
            Operand<wmma::matrix_b> b[kEach];
#pragma unroll
            for (unsigned i = 0; i < kEach; ++i) {
                wmma::load_matrix_sync(a[i], &slice.a[warp.row + i * kFragment][term],
                                       kDepth + kSpare);
                wmma::load_matrix_sync(b[i], &slice.b[term][warp.column + i * kFragment],
                                       kTile + kSpare);
            }
#pragma unroll
            for (unsigned i = 0; i < kEach * kEach; ++i)
                wmma::mma_sync(fragments_[i], a[i / kEach], b[i % kEach], fragments_[i]);
        }
    }

    // As in step 1, each fragment goes through shared memory. A lane then stores four elements from
    // each of two rows.
    __device__ void store(const Product& p, Corner tile) const {
        constexpr unsigned kPitch = kFragment + 8;  // which avoids bank conflicts both ways
        __shared__ __align__(32) float of_warps[kThreads / kLanes][kFragment][kPitch];
        auto& floats = of_warps[threadIdx.x / kLanes];
        const unsigned top = threadIdx.x % kLanes / 4 * 2;
        const unsigned x = threadIdx.x % 4 * 4;
        const Corner warp = corner_of_warp();
#pragma unroll
        for (unsigned i = 0; i < kEach * kEach; ++i) {
            wmma::store_matrix_sync(&floats[0][0], fragments_[i], kPitch, wmma::mem_row_major);
            __syncwarp();  // the fragment is whole before anyone reads it
            for (unsigned y = top; y < top + 2; ++y) {
                const float4 four = *reinterpret_cast<const float4*>(&floats[y][x]);
                const size_t row = tile.row + warp.row + i / kEach * kFragment + y;
                const size_t column = tile.column + warp.column + i % kEach * kFragment + x;
                if (row >= p.m || column >= p.n) continue;
                *reinterpret_cast<Four*>(p.c + row * p.n + column) = {
                    __floats2half2_rn(four.x, four.y), __floats2half2_rn(four.z, four.w)};
            }
            __syncwarp();  // and it is read before the next overwrites it
        }
    }

  private:
    template <typename Use>
    using Operand = wmma::fragment<Use, kFragment, kFragment, kFragment, half, wmma::row_major>;
    struct alignas(8) Four {
        half2 first;
        half2 second;
    };

    wmma::fragment<wmma::accumulator, kFragment, kFragment, kFragment, float>
        fragments_[kEach * kEach];
};
#endif

}  // namespace tensor_mul::warp_tiles
