// What steps 2 and 3 share. A block computes 128 x 256 elements of c, from slices of a and b in
// shared memory, and each of its eight warps keeps 64 x 64 of them in fragments.
#pragma once

#include "support.cuh"
#include "tiles.cuh"

namespace tensor_mul::warp_tiles {

constexpr unsigned kRows = 128;  // of a block's tile
constexpr unsigned kColumns = 256;
constexpr unsigned kWarpTile = 64;  // the side of a warp's
constexpr unsigned kFragment = 16;  // of a fragment
constexpr unsigned kDepth = 32;     // of a slice
constexpr unsigned kWarpsAcross = kColumns / kWarpTile;
constexpr unsigned kThreads = kRows / kWarpTile * kWarpsAcross * kLanes;
constexpr unsigned kEach = kWarpTile / kFragment;
constexpr unsigned kWide = sizeof(uint4) / sizeof(half);  // the elements in a copy of 16 bytes

// A fragment is read 16 bytes from each of 8 rows at a time. Spare elements at the end of each row
// put those in different banks.
constexpr unsigned kSpare = 8;
struct alignas(32) Slice {
    half a[kRows][kDepth + kSpare];
    half b[kDepth][kColumns + kSpare];
};

// The block fills `to` from a matrix, starting at `corner`, with zeros where the matrix has ended.
// `copy` moves 16 bytes. kIsInside promises that the matrix does not end there, which saves tests.
template <void copy(half*, const half*), bool kIsInside, unsigned kHeight, unsigned kPitch>
__device__ void fill(half (&to)[kHeight][kPitch], const half* matrix, unsigned rows,
                     unsigned columns, Corner corner) {
    constexpr unsigned kThreadsInRow = (kPitch - kSpare) / kWide;
    static_assert(kThreads % kThreadsInRow == 0 && kHeight * kThreadsInRow % kThreads == 0,
                  "the threads must share a slice evenly");
    const unsigned y = threadIdx.x / kThreadsInRow;
    const unsigned x = threadIdx.x % kThreadsInRow * kWide;
    const half* from = matrix + (size_t{corner.row + y} * columns + corner.column + x);
#pragma unroll
    for (unsigned down = 0; down < kHeight; down += kThreads / kThreadsInRow) {
        if (kIsInside || (corner.row + y + down < rows && corner.column + x < columns)) {
            copy(&to[y + down][x], from + size_t{down} * columns);
        } else {
            *reinterpret_cast<uint4*>(&to[y + down][x]) = {};
        }
    }
}

template <void copy(half*, const half*)>
__device__ void fill_slice(Slice& slice, const Product& p, Corner tile, unsigned first_term) {
    if (tile.row + kRows <= p.m && tile.column + kColumns <= p.n && first_term + kDepth <= p.k) {
        fill<copy, true>(slice.a, p.a, p.m, p.k, {tile.row, first_term});
        fill<copy, true>(slice.b, p.b, p.k, p.n, {first_term, tile.column});
    } else {
        fill<copy, false>(slice.a, p.a, p.m, p.k, {tile.row, first_term});
        fill<copy, false>(slice.b, p.b, p.k, p.n, {first_term, tile.column});
    }
}

// Within the block's tile.
__device__ inline Corner corner_of_warp() {
    const unsigned warp = threadIdx.x / kLanes;
    return {warp / kWarpsAcross * kWarpTile, warp % kWarpsAcross * kWarpTile};
}

#ifdef TENSOR_MUL_HAS_WMMA
namespace wmma = nvcuda::wmma;

// What a warp needs of a slice for 16 terms. Its lanes make every call together, here and below.
struct Operands {
    template <typename Use>
    using Fragment = wmma::fragment<Use, kFragment, kFragment, kFragment, half, wmma::row_major>;
    Fragment<wmma::matrix_a> a[kEach];
    Fragment<wmma::matrix_b> b[kEach];

    __device__ void read(const Slice& slice, unsigned term) {
        const Corner warp = corner_of_warp();
#pragma unroll
        for (unsigned i = 0; i < kEach; ++i) {
            wmma::load_matrix_sync(a[i], &slice.a[warp.row + i * kFragment][term], kDepth + kSpare);
            wmma::load_matrix_sync(b[i], &slice.b[term][warp.column + i * kFragment],
                                   kColumns + kSpare);
        }
    }
};

class Sums {
  public:
    __device__ Sums() {
#pragma unroll
        for (auto& sums : fragments_) wmma::fill_fragment(sums, 0.0F);
    }

    // Eight fragments serve 16 multiplications.
    __device__ void add_product(const Operands& in) {
#pragma unroll
        for (unsigned i = 0; i < kEach * kEach; ++i)
            wmma::mma_sync(fragments_[i], in.a[i / kEach], in.b[i % kEach], fragments_[i]);
    }

    // As in step 1, each fragment goes through shared memory, for which a slice that everyone is
    // done with will do. A lane then stores four elements from each of two rows.
    __device__ void store(const Product& p, Corner tile, Slice& unused) const {
        constexpr unsigned kPitch = kFragment + 8;  // which avoids bank conflicts both ways
        using Floats = float[kFragment][kPitch];
        static_assert(kThreads / kLanes * sizeof(Floats) <= sizeof(Slice));
        Floats& floats = reinterpret_cast<Floats*>(&unused)[threadIdx.x / kLanes];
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
    struct alignas(8) Four {
        half2 first;
        half2 second;
    };

    wmma::fragment<wmma::accumulator, kFragment, kFragment, kFragment, float>
        fragments_[kEach * kEach];
};
#endif

}  // namespace tensor_mul::warp_tiles
