// A piece of a row, held in the registers of the threads along a block's x. Each thread has kFours
// lots of four values, which it moves 16 bytes at a time.
#pragma once

#include <starter/grid.h>

#include <cmath>

#include "partial.cuh"

namespace softmax {

// A row may start anywhere in the matrix, and a load of 16 bytes only at a multiple of 16. So such
// a row's first piece starts early, and what lies before the row counts as masked. A long row goes
// back as far as a multiple of 128 bytes, so that a warp's accesses cover whole lines of the cache.
__host__ __device__ inline unsigned alignment_of(size_t columns) { return columns < 1024 ? 4 : 32; }

// How many values a row's pieces must hold together.
__host__ __device__ inline size_t span_of(size_t columns) {
    const unsigned alignment = alignment_of(columns);
    return columns % alignment == 0 ? columns : columns + alignment - 1;
}

template <unsigned kFours>
class Piece {
  public:
    static constexpr unsigned kEach = 4 * kFours;

    // The threads that each of a row's pieces needs, in whole warps.
    static size_t count_threads(size_t columns, unsigned pieces) {
        return starter::ceil_div(span_of(columns), pieces * kEach * kLanes) * kLanes;
    }

    // Loads piece `number` of the row. All its loads start before the first is needed. Step 5
    // explains `ahead`.
    __device__ Piece(const Job& job, size_t row, size_t number, unsigned ahead = 0) {
        const size_t row_start = row * job.columns;
        const size_t length = blockDim.x * kEach;
        const size_t start = (row_start & ~size_t{alignment_of(job.columns) - 1}) + number * length;
        const size_t row_end = row < job.rows ? row_start + job.columns : start;
        first_ = static_cast<unsigned>(max(row_start, start) - start);
        end_ = static_cast<unsigned>(min(max(row_end, start) - start, length));
        out_ = job.out + start;
        const float* in = job.in + start;
#pragma unroll
        for (unsigned i = 0; i < kFours; ++i) {
            const unsigned at = place_of(i);
            if (has_four(at)) {
                fours_[i] = __ldg(reinterpret_cast<const float4*>(in + at));
            } else {
                fours_[i] = {has(at) ? in[at] : -INFINITY, has(at + 1) ? in[at + 1] : -INFINITY,
                             has(at + 2) ? in[at + 2] : -INFINITY,
                             has(at + 3) ? in[at + 3] : -INFINITY};
            }
        }
        const size_t later = start + threadIdx.x * kEach + ahead;
        if (ahead > 0 && later < job.rows * job.columns)
            asm volatile("prefetch.global.L2 [%0];" ::"l"(job.in + later));
    }

    // Turns each value into its exponential, after subtracting this thread's own maximum.
    __device__ Partial exponentiate() {
        Partial own = no_values();
#pragma unroll
        for (const float4& four : fours_)
            own.largest = fmaxf(own.largest, fmaxf(fmaxf(four.x, four.y), fmaxf(four.z, four.w)));
#pragma unroll
        for (float4& four : fours_) {
            four = {__expf(four.x - own.largest), __expf(four.y - own.largest),
                    __expf(four.z - own.largest), __expf(four.w - own.largest)};
            own.sum += (four.x + four.y) + (four.z + four.w);
        }
        return own;
    }

    // One factor both changes from this thread's maximum to the row's, and divides by the sum.
    __device__ void store(Partial own, Partial whole) const {
        const float scale = __expf(own.largest - whole.largest) * reciprocal(whole.sum);
#pragma unroll
        for (unsigned i = 0; i < kFours; ++i) {
            const unsigned at = place_of(i);
            const float4 four = {fours_[i].x * scale, fours_[i].y * scale, fours_[i].z * scale,
                                 fours_[i].w * scale};
            if (has_four(at)) {
                *reinterpret_cast<float4*>(out_ + at) = four;
            } else {
                if (has(at)) out_[at] = four.x;
                if (has(at + 1)) out_[at + 1] = four.y;
                if (has(at + 2)) out_[at + 2] = four.z;
                if (has(at + 3)) out_[at + 3] = four.w;
            }
        }
    }

  private:
    __device__ static unsigned place_of(unsigned i) { return 4 * (i * blockDim.x + threadIdx.x); }
    __device__ bool has(unsigned at) const { return at >= first_ && at < end_; }
    __device__ bool has_four(unsigned at) const { return at >= first_ && at + 3 < end_; }

    float4 fours_[kFours];
    float* out_;
    unsigned first_;  // the places from here to end_ belong to the row
    unsigned end_;
};

}  // namespace softmax
