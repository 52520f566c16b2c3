// One thread's share in carrying step 5's slices from global memory, through registers, to shared
// memory.
#pragma once

#include "tiles.cuh"
#include "tiling.cuh"

namespace matrix_mul::warp_tiles {

// A load brings kWidth floats, and n and k must be multiples of that.
//
// The main loop has no time to test for edges. So where a tile overhangs c, the last row or column
// stands in for the missing ones, whose sums are never stored.
template <typename T, unsigned kWidth>
class Carrier {
  public:
    __device__ Carrier(const Product& p, Corner corner) {
#pragma unroll
        for (unsigned i = 0; i < kLoadsOfA; ++i) {
            const size_t row = corner.row + a_row(i);
            from_a_[i] = p.a + (row < p.m ? row : p.m - 1) * p.k + a_depth();
        }
        const size_t column = corner.column + b_column();
        from_b_ = p.b + b_depth(0) * p.n + (column < p.n ? column : p.n - kWidth);
    }

    // Loads the next `terms` terms. If those are too few for a slice, the rest of it is zeros.
    __device__ void fetch(const Product& p, unsigned terms) {
        const auto load = [&](const float* from, unsigned depth) {
            // The first test lets the compiler drop the second from the main loop.
            const bool exists = terms == T::kDepth || depth < terms;
            return exists ? *reinterpret_cast<const Load*>(from) : Load{};
        };
#pragma unroll
        for (unsigned i = 0; i < kLoadsOfA; ++i) {
            a_[i] = load(from_a_[i], a_depth());
            from_a_[i] += terms;
        }
#pragma unroll
        for (unsigned i = 0; i < kLoadsOfB; ++i)
            b_[i] = load(from_b_ + p.n * i * kDepthsOfB, b_depth(i));
        from_b_ += terms * p.n;
    }

    __device__ void store(Slice<T>& slice) const {
#pragma unroll
        for (unsigned i = 0; i < kLoadsOfA; ++i) {
            for (unsigned j = 0; j < kWidth; ++j)
                slice.a[a_depth() + j][a_row(i)] = a_[i].values[j];
        }
#pragma unroll
        for (unsigned i = 0; i < kLoadsOfB; ++i)
            reinterpret_cast<Load&>(slice.b[b_depth(i)][b_column()]) = b_[i];
    }

  private:
    using Load = Floats<kWidth>;

    // Neighbouring threads load neighbouring floats. With a load each, they cover this much.
    static constexpr unsigned kRowsOfA = T::kThreads * kWidth / T::kDepth;
    static constexpr unsigned kDepthsOfB = T::kThreads * kWidth / T::kColumns;
    static constexpr unsigned kLoadsOfA = T::kRows / kRowsOfA;
    static constexpr unsigned kLoadsOfB = T::kDepth / kDepthsOfB;
    static_assert(T::kRows % kRowsOfA == 0 && T::kDepth % kDepthsOfB == 0,
                  "the threads must share a slice evenly");

    __device__ static unsigned a_row(unsigned i) {
        return threadIdx.x / (T::kDepth / kWidth) + i * kRowsOfA;
    }
    __device__ static unsigned a_depth() { return threadIdx.x % (T::kDepth / kWidth) * kWidth; }
    __device__ static unsigned b_depth(unsigned i) {
        return threadIdx.x / (T::kColumns / kWidth) + i * kDepthsOfB;
    }
    __device__ static unsigned b_column() { return threadIdx.x % (T::kColumns / kWidth) * kWidth; }

    const float* from_a_[kLoadsOfA];
    const float* from_b_;
    Load a_[kLoadsOfA];
    Load b_[kLoadsOfB];
};

}  // namespace matrix_mul::warp_tiles
