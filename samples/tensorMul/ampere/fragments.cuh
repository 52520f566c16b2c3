// ldmatrix and mma.sync, the instructions under wmma. With them a program says where each row of a
// fragment lies, and knows which lane holds which sum.
//
// CUDA C++ has no calls for them, so they are written in PTX, the GPU's assembly language. In
// `asm`, %0, %1 and so on stand for the operands after the colons.
#pragma once

#include "../shared_memory.cuh"

namespace tensor_mul::ampere {

constexpr unsigned kFragment = 16;  // the side of one

// A lane's share of a fragment: two neighboring elements from each of its four quarters of 8 x 8.
struct Fragment {
    unsigned pairs[4];
};

// Each lane gives the address of one row of one quarter. b's are transposed as they are read, since
// mma.sync wants the terms of a sum side by side.
template <bool kTransposed, typename Matrix>
__device__ Fragment read_fragment(Matrix& matrix, unsigned row, unsigned column) {
    const unsigned lane = threadIdx.x % kLanes;
    const unsigned from = shared_offset(&matrix.at(row + lane % 16, column + lane / 16 * 8));
    Fragment f;
    if constexpr (kTransposed) {  // NOLINT(bugprone-branch-clone): it does not compare asm's text
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(f.pairs[0]), "=r"(f.pairs[1]), "=r"(f.pairs[2]), "=r"(f.pairs[3])
                     : "r"(from)
                     : "memory");
    } else {
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(f.pairs[0]), "=r"(f.pairs[1]), "=r"(f.pairs[2]), "=r"(f.pairs[3])
                     : "r"(from)
                     : "memory");
    }
    return f;
}

// sums += a times the left or the right half of b. Of the 16 x 8 sums, a lane holds two neighbors
// in row lane / 4, and the two that lie eight rows below them.
__device__ inline void multiply_half(float (&sums)[4], const Fragment& a, const Fragment& b,
                                     unsigned side) {
    asm volatile(
        "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32"
        " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(a.pairs[0]), "r"(a.pairs[1]), "r"(a.pairs[2]), "r"(a.pairs[3]),
          "r"(b.pairs[2 * side]), "r"(b.pairs[2 * side + 1]));
}

// As in warp_tiles.cuh, a warp keeps 64 x 64 sums, and eight fragments serve all of them.
constexpr unsigned kWarpTile = 64;
constexpr unsigned kEach = kWarpTile / kFragment;

struct Operands {
    Fragment a[kEach];
    Fragment b[kEach];

    template <typename Slice>
    __device__ void read(Slice& slice, Corner warp, unsigned term) {
#pragma unroll
        for (unsigned i = 0; i < kEach; ++i)
            a[i] = read_fragment<false>(slice.a, warp.row + i * kFragment, term);
#pragma unroll
        for (unsigned i = 0; i < kEach; ++i)
            b[i] = read_fragment<true>(slice.b, term, warp.column + i * kFragment);
    }
};

class Sums {
  public:
    __device__ void add_product(const Operands& in) {
#pragma unroll
        for (unsigned i = 0; i < kEach; ++i) {
#pragma unroll
            for (unsigned j = 0; j < 2 * kEach; ++j)
                multiply_half(values_[i][j], in.a[i], in.b[j / 2], j % 2);
        }
    }

    // Rounds them into the warp's part of a block's tile.
    template <typename Tile>
    __device__ void write(Tile& tile, Corner warp) const {
        const unsigned lane = threadIdx.x % kLanes;
#pragma unroll
        for (unsigned i = 0; i < 2 * kEach; ++i) {
#pragma unroll
            for (unsigned j = 0; j < 2 * kEach; ++j) {
                const float* pair = &values_[i / 2][j][i % 2 * 2];
                reinterpret_cast<half2&>(
                    tile.at(warp.row + i * 8 + lane / 4, warp.column + j * 8 + lane % 4 * 2)) =
                    __floats2half2_rn(pair[0], pair[1]);
            }
        }
    }

  private:
    float values_[kEach][2 * kEach][4] = {};
};

}  // namespace tensor_mul::ampere
