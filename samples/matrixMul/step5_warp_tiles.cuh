// Step 5. Nearly every instruction is a multiplication, and none waits for memory.
//
// - A thread keeps up to 16 x 8 sums in registers, and reads shared memory four floats at a time.
// - A warp's threads cover a compact rectangle, so they share most of what they read.
// - Everything is double buffered. While one slice of a and b is multiplied the next is on its way
//   from memory, and while one row of a slice is multiplied the next is read from shared memory.
#pragma once

#include <starter/cuda_check.h>
#include <starter/multiprocessors.h>

#include "tiles.cuh"

namespace matrix_mul::warp_tiles {

// A block computes kRows x kColumns of c, from slices of a and b that are kDepth deep. A thread
// computes kThreadRows x kThreadColumns of that, as squares of 4 x 4. A warp's lanes form kLaneRows
// rows. kBlocksAtOnce should fit on a multiprocessor, which limits the registers of a thread.
template <unsigned Rows, unsigned Columns, unsigned Depth, unsigned ThreadRows,
          unsigned ThreadColumns, unsigned LaneRows, unsigned BlocksAtOnce>
struct Tiling {
    static constexpr unsigned kRows = Rows;
    static constexpr unsigned kColumns = Columns;
    static constexpr unsigned kDepth = Depth;
    static constexpr unsigned kThreadRows = ThreadRows;
    static constexpr unsigned kThreadColumns = ThreadColumns;
    static constexpr unsigned kLaneRows = LaneRows;
    static constexpr unsigned kLaneColumns = 32 / kLaneRows;
    static constexpr unsigned kBlocksAtOnce = BlocksAtOnce;

    static constexpr unsigned kWarpRows = kLaneRows * kThreadRows;
    static constexpr unsigned kWarpColumns = kLaneColumns * kThreadColumns;
    static constexpr unsigned kThreads = (kRows / kThreadRows) * (kColumns / kThreadColumns);
    static constexpr unsigned kLoadsOfA = kRows * kDepth / 4 / kThreads;
    static constexpr unsigned kLoadsOfB = kColumns * kDepth / 4 / kThreads;

    static_assert(kRows % kWarpRows == 0 && kColumns % kWarpColumns == 0,
                  "warps must fill the tile");
    static_assert(kThreadRows % 4 == 0 && kThreadColumns % 4 == 0 && kDepth % 4 == 0,
                  "floats move in fours");
    static_assert(kLoadsOfA * kThreads * 4 == kRows * kDepth &&
                      kLoadsOfB * kThreads * 4 == kColumns * kDepth,
                  "the threads must share a slice evenly");
};

// a is stored turned, so that a thread's rows lie side by side. The padding spreads the stores that
// turn it over the banks.
template <typename T>
struct alignas(16) Slice {
    float a[T::kDepth][T::kRows + 4];
    float b[T::kDepth][T::kColumns];
};

// Four neighbouring floats, of which those from `first` up to `end` exist. The others are 0.
// kAligned promises that they start at a multiple of 16 bytes, and that all exist or none.
template <bool kAligned>
__device__ float4 load_four(const float* matrix, size_t offset, int first, int end) {
    const auto exists = [&](int i) { return i >= first && i < end; };
    if constexpr (kAligned) {
        return exists(0) ? __ldg(reinterpret_cast<const float4*>(matrix + offset)) : float4{};
    } else {
        const auto load = [&](int i) { return exists(i) ? __ldg(matrix + (offset + i)) : 0.0F; };
        return {load(0), load(1), load(2), load(3)};
    }
}

// One thread's share in carrying slices from global memory, through registers, to shared memory.
//
// Where k is no multiple of the depth it is the first slice that is short: it starts before the
// matrices do. So only the first fetch has to test anything, and the main loop does not.
template <typename T, bool kAligned>
class Carrier {
  public:
    __device__ Carrier(const Product& p, Corner corner, unsigned missing) {
#pragma unroll
        for (unsigned i = 0; i < T::kLoadsOfA; ++i) {
            // A row past the end stands in as the last row. Its sums are never stored.
            const size_t row = corner.row + a_row(i);
            a_offsets_[i] = (row < p.m ? row : p.m - 1) * p.k + a_depth() - missing;
        }
        const size_t column = corner.column + b_column();
        b_count_ = column >= p.n ? 0 : p.n - column < 4 ? static_cast<int>(p.n - column) : 4;
        b_offset_ = (size_t{b_depth(0)} - missing) * p.n + column;
        if (kAligned && b_count_ == 0) b_offset_ -= column;  // and likewise the first columns
    }

    __device__ void fetch(const Product& p, unsigned missing) {
#pragma unroll
        for (unsigned i = 0; i < T::kLoadsOfA; ++i) {
            a_[i] = load_four<kAligned>(
                p.a, a_offsets_[i], missing == 0 ? 0 : static_cast<int>(missing - a_depth()), 4);
            a_offsets_[i] += T::kDepth;
        }
#pragma unroll
        for (unsigned i = 0; i < T::kLoadsOfB; ++i) {
            b_[i] = load_four<kAligned>(p.b, b_offset_, 0,
                                        b_depth(i) < missing ? 0
                                        : kAligned           ? 4
                                                             : b_count_);
            b_offset_ += kDepthsOfB * p.n;
        }
    }

    __device__ void store(Slice<T>& slice) const {
#pragma unroll
        for (unsigned i = 0; i < T::kLoadsOfA; ++i) {
            slice.a[a_depth() + 0][a_row(i)] = a_[i].x;
            slice.a[a_depth() + 1][a_row(i)] = a_[i].y;
            slice.a[a_depth() + 2][a_row(i)] = a_[i].z;
            slice.a[a_depth() + 3][a_row(i)] = a_[i].w;
        }
#pragma unroll
        for (unsigned i = 0; i < T::kLoadsOfB; ++i)
            *reinterpret_cast<float4*>(&slice.b[b_depth(i)][b_column()]) = b_[i];
    }

  private:
    // How much of a slice the block covers with one load from each thread.
    static constexpr unsigned kRowsOfA = T::kThreads / (T::kDepth / 4);
    static constexpr unsigned kDepthsOfB = T::kThreads / (T::kColumns / 4);

    __device__ static unsigned a_row(unsigned load) {
        return threadIdx.x / (T::kDepth / 4) + load * kRowsOfA;
    }
    __device__ static unsigned a_depth() { return threadIdx.x % (T::kDepth / 4) * 4; }
    __device__ static unsigned b_depth(unsigned load) {
        return threadIdx.x / (T::kColumns / 4) + load * kDepthsOfB;
    }
    __device__ static unsigned b_column() { return threadIdx.x % (T::kColumns / 4) * 4; }

    size_t a_offsets_[T::kLoadsOfA];
    size_t b_offset_;
    int b_count_;
    float4 a_[T::kLoadsOfA];
    float4 b_[T::kLoadsOfB];
};

// A thread's values from one row of a slice. Its fours are kLanes fours apart, with those of its
// neighbours between them, so that a warp reads without bank conflicts.
template <unsigned kLanes, unsigned kCount>
__device__ void read_fours(const float* first, float (&values)[kCount]) {
#pragma unroll
    for (size_t i = 0; i < kCount; i += 4) {
        const float4 four = *reinterpret_cast<const float4*>(first + i * kLanes);
        values[i] = four.x;
        values[i + 1] = four.y;
        values[i + 2] = four.z;
        values[i + 3] = four.w;
    }
}

template <typename T, bool kAligned>
__device__ void store_sums(const Product& p, Corner first,
                           const float (&sums)[T::kThreadRows][T::kThreadColumns]) {
#pragma unroll
    for (unsigned r = 0; r < T::kThreadRows; ++r) {
        const size_t row = first.row + (r / 4 * 4 * T::kLaneRows + r % 4);
#pragma unroll
        for (unsigned c = 0; c < T::kThreadColumns; c += 4) {
            const size_t column = first.column + size_t{c} * T::kLaneColumns;
            if (row >= p.m || column >= p.n) continue;
            float* to = p.c + row * p.n + column;
            if constexpr (kAligned) {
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

template <typename T, bool kAligned>
__global__ void __launch_bounds__(T::kThreads, T::kBlocksAtOnce) warp_tiles_kernel(Product p) {
    __shared__ Slice<T> slices[2];
    constexpr unsigned kWarpsAcross = T::kColumns / T::kWarpColumns;
    const unsigned warp = threadIdx.x / 32;
    const unsigned lane = threadIdx.x % 32;
    const unsigned row = warp / kWarpsAcross * T::kWarpRows + lane / T::kLaneColumns * 4;
    const unsigned column = warp % kWarpsAcross * T::kWarpColumns + lane % T::kLaneColumns * 4;
    const Corner corner = corner_of_tile(p, T::kRows, T::kColumns);

    const size_t slice_count = (p.k + T::kDepth - 1) / T::kDepth;
    const auto missing = static_cast<unsigned>(slice_count * T::kDepth - p.k);
    Carrier<T, kAligned> carrier(p, corner, missing);
    carrier.fetch(p, missing);
    carrier.store(slices[0]);
    __syncthreads();  // the first slice is whole before anyone reads it

    float sums[T::kThreadRows][T::kThreadColumns] = {};
    float a[2][T::kThreadRows];
    float b[2][T::kThreadColumns];
    unsigned current = 0;
    const auto read_row = [&](unsigned depth) {
        read_fours<T::kLaneRows>(&slices[current].a[depth][row], a[depth % 2]);
        read_fours<T::kLaneColumns>(&slices[current].b[depth][column], b[depth % 2]);
    };
    const auto multiply_row = [&](unsigned depth) {
#pragma unroll
        for (unsigned r = 0; r < T::kThreadRows; ++r) {
#pragma unroll
            for (unsigned c = 0; c < T::kThreadColumns; ++c)
                sums[r][c] += a[depth % 2][r] * b[depth % 2][c];
        }
    };
    const auto multiply_all_but_last_row = [&] {
#pragma unroll
        for (unsigned depth = 0; depth + 1 < T::kDepth; ++depth) {
            read_row(depth + 1);
            multiply_row(depth);
        }
    };

    read_row(0);
    for (size_t left = slice_count - 1; left > 0; --left) {
        carrier.fetch(p, 0);
        multiply_all_but_last_row();
        current ^= 1U;
        carrier.store(slices[current]);
        // The next slice is whole before anyone reads it, and everyone has read all of this one
        // before the next round overwrites it.
        __syncthreads();
        read_row(0);
        multiply_row(T::kDepth - 1);
    }
    multiply_all_but_last_row();
    multiply_row(T::kDepth - 1);
    store_sums<T, kAligned>(p, {corner.row + row, corner.column + column}, sums);
}

template <typename T>
void launch_tiling(const Product& p) {
    const auto kernel =
        p.n % 4 == 0 && p.k % 4 == 0 ? warp_tiles_kernel<T, true> : warp_tiles_kernel<T, false>;
    kernel<<<count_tiles(p, T::kRows, T::kColumns), T::kThreads>>>(p);
    CUDA_CHECK(cudaGetLastError());
}

// Large tiles reuse the most, but a small product has too few of them to occupy the whole GPU.
inline void launch(const Product& p) {
    using Large = Tiling<128, 128, 8, 16, 8, 8, 2>;
    using Small = Tiling<64, 128, 8, 8, 8, 4, 3>;
    if (count_tiles(p, Large::kRows, Large::kColumns) > starter::count_multiprocessors()) {
        launch_tiling<Large>(p);
    } else {
        launch_tiling<Small>(p);
    }
}

}  // namespace matrix_mul::warp_tiles
