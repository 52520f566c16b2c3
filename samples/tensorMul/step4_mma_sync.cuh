// Step 4, for sm_80 and later. wmma takes only matrices with a fixed distance between their rows,
// so step 3 pads its slices, and sends its sums through shared memory as floats. Here ldmatrix
// reads swizzled slices, which have no padding and can be twice as deep. That halves the barriers,
// and the copies are spread between the multiplications. The folder ampere has the instructions.
#pragma once

#include <cuda_pipeline_primitives.h>
#include <starter/cuda_check.h>
#include <starter/multiprocessors.h>

#include "ampere/fragments.cuh"
#include "ampere/window.cuh"
#include "support.cuh"

namespace tensor_mul::mma {

using namespace ampere;

constexpr unsigned kRows = 128;  // of a block's tile
constexpr unsigned kDepth = 64;  // of a slice
constexpr unsigned kParts = kDepth / kFragment;
constexpr unsigned kStages = 3;

template <unsigned kColumns>
struct Slice {
    static constexpr unsigned kWarpsAcross = kColumns / kWarpTile;
    static constexpr unsigned kThreads = kRows / kWarpTile * kWarpsAcross * kLanes;
    Swizzled<kRows, kDepth> a;
    Swizzled<kDepth, kColumns> b;
};

template <unsigned kColumns>
__global__ void __launch_bounds__(Slice<kColumns>::kThreads) mma_kernel(Product p) {
#ifdef TENSOR_MUL_HAS_MMA
    constexpr unsigned kThreads = Slice<kColumns>::kThreads;
    constexpr unsigned kWarpsAcross = Slice<kColumns>::kWarpsAcross;
    auto& slices = shared_memory_as<Slice<kColumns>[kStages]>();
    const Corner tile = corner_of_tile(p, kRows, kColumns, blockIdx.x);
    const Corner warp = {threadIdx.x / kLanes / kWarpsAcross * kWarpTile,
                         threadIdx.x / kLanes % kWarpsAcross * kWarpTile};

    // A slice is fetched in parts, which form one batch. Past the end of a and b, it is all zeros.
    Window<kThreads, kRows, kDepth> a(p.a, p.m, p.k, {tile.row, 0});
    Window<kThreads, kDepth, kColumns> b(p.b, p.k, p.n, {0, tile.column});
    const auto fetch = [&](unsigned stage, unsigned part) {
        a.start_loading(slices[stage].a, part, kParts);
        b.start_loading(slices[stage].b, part, kParts);
        if (part + 1 < kParts) return;
        __pipeline_commit();
        a.move_right();
        b.move_down();
    };
    const auto wait_for_next = [] {
        __pipeline_wait_prior(kStages - 2);  // this thread's part of the next slice has come
        __syncthreads();  // so has everyone's, and everyone has read the slice before it
    };

    // Two slices and one part are always on their way. While a warp multiplies one part, it reads
    // its operands for the next. Unrolling the stages saves working out addresses, but takes
    // registers that a narrow tile cannot spare.
    [[maybe_unused]] constexpr int kUnrolled = kColumns == 256 ? kStages : 1;
    Sums sums;
    Operands operands[2];
#pragma unroll
    for (unsigned i = 0; i <= (kStages - 1) * kParts; ++i) fetch(i / kParts, i % kParts);
    wait_for_next();
    operands[0].read(slices[0], warp, 0);
    for (unsigned term = 0; term < p.k;) {
#pragma unroll kUnrolled
        for (unsigned stage = 0; stage < kStages && term < p.k; ++stage, term += kDepth) {
#pragma unroll
            for (unsigned part = 0; part < kParts; ++part) {
                const unsigned next_part = (part + 1) % kParts;
                const unsigned next_stage = (stage + (part + 1) / kParts) % kStages;
                if (next_part == 0) wait_for_next();
                operands[next_part % 2].read(slices[next_stage], warp, next_part * kFragment);
                // The stage before that one is free: everyone has read it, as the barrier showed.
                fetch((next_stage + kStages - 1) % kStages, next_part);
                sums.add_product(operands[part % 2]);
            }
        }
    }

    // The sums take the slices' place, so that they can leave in whole rows.
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();  // nobody still reads a slice, or has a copy to one under way
    auto& rounded = shared_memory_as<Swizzled<kRows, kColumns>>();
    sums.write(rounded, warp);
    __syncthreads();  // the tile is whole before anyone stores it
    Window<kThreads, kRows, kColumns>(p.c, p.m, p.n, tile).store(rounded);
#endif
}

template <unsigned kColumns>
void launch_tiles(const Product& p) {
    const size_t bytes = allow_shared_memory<Slice<kColumns>[kStages]>(mma_kernel<kColumns>);
    mma_kernel<kColumns><<<count_tiles(p, kRows, kColumns), Slice<kColumns>::kThreads, bytes>>>(p);
    CUDA_CHECK(cudaGetLastError());
}

// Wide tiles reuse the most. But a small product has too few of them to occupy the GPU, and a
// GeForce has no room for their slices.
inline void launch(const Product& p) {
    const size_t room = starter::current_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
    if (room >= kStages * sizeof(Slice<256>) &&
        count_tiles(p, kRows, 128) > starter::count_multiprocessors())
        return launch_tiles<256>(p);
    launch_tiles<128>(p);
}

}  // namespace tensor_mul::mma
