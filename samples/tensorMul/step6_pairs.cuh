// Step 6, for Hopper alone. At this speed the GPU draws all the power that it may, and lowers its
// clock, so what saves energy saves time. Two blocks form a cluster, and take tiles that lie one
// above the other. Those need the same slices of b, so each block fetches half of them, for both.
// The rest is as in step 5.
#pragma once

#include <starter/cuda_check.h>

#include "step5_loader.cuh"

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
#define TENSOR_MUL_IN_PAIRS __cluster_dims__(kBlocks, 1, 1)
#else
#define TENSOR_MUL_IN_PAIRS
#endif

namespace tensor_mul::pairs {

using namespace loader;

constexpr unsigned kBlocks = 2;  // in a cluster

// As __syncthreads(), for all the threads of a cluster.
__device__ inline void sync_cluster() {
    asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}

__device__ inline void load_for_pair(Ring<kWide>& ring, unsigned turn, const Maps& maps,
                                     Corner tile, unsigned term) {
    Slice<kWide>& slice = ring.to_fill(turn);
    load_box(&slice.a, maps.a, {tile.row, term}, ring.filled(turn));
    for (unsigned i = blockIdx.x % kBlocks; i < kWide / kBoxColumns; i += kBlocks)
        load_box_for_pair(&slice.b[i], maps.b, {term, tile.column + i * kBoxColumns},
                          ring.filled(turn));
}

// `tiles` are those of clusters, and twice as high as a block's.
__global__ void TENSOR_MUL_IN_PAIRS __launch_bounds__(kThreads)
    pairs_kernel(const TENSOR_MUL_IN_PLACE Maps maps, Product p, unsigned tiles) {
#ifdef TENSOR_MUL_HAS_WGMMA
    auto& [ring, outboxes] = shared_memory_as<Shared<kWide>>();
    const unsigned warp = own_warp();
    const auto own_half = [&](unsigned i) -> Corner {
        const Corner both = corner_of_tile(p, kBlocks * kRows, kWide, i);
        return {both.row + blockIdx.x % kBlocks * kRows, both.column};
    };
    // A loader writes to both blocks, so it has to wait for the readers of both.
    if (threadIdx.x == 0) ring.set_up(kBlocks * kGroups);
    sync_cluster();  // the barriers of both are set up before anyone uses them

    unsigned turn = 0;
    if (threadIdx.x == kLoader * kLanes) {
        for (unsigned i = blockIdx.x / kBlocks; i < tiles; i += gridDim.x / kBlocks) {
            const Corner tile = own_half(i);
            for (unsigned term = 0; term < p.k; term += kDepth)
                load_for_pair(ring, turn++, maps, tile, term);
        }
    } else if (warp < kLoader) {
        const unsigned in_group = threadIdx.x % kGroupThreads;
        for (unsigned i = blockIdx.x / kBlocks; i < tiles; i += gridDim.x / kBlocks) {
            const Corner tile = own_half(i);
            Sums<kWide> sums;
            for (unsigned term = 0; term < p.k; term += kDepth, ++turn) {
                add_product(ring.to_read(turn), warp, sums);
                if (in_group < kBlocks) ring.emptied(turn).arrive_in_block(in_group);
            }
            outboxes[warp].send(sums, maps.c, {tile.row + warp * kWarpRows, tile.column});
        }
        Outbox::finish();
    }
    sync_cluster();  // neither block ends while the other may still arrive at its barriers
#endif
}

inline void launch(const Product& p) {
    if (is_small(p)) return loader::launch(p);
    const unsigned tiles = count_tiles(p, kBlocks * kRows, kWide);
    const unsigned clusters = min(tiles, starter::count_multiprocessors() / kBlocks);
    const size_t bytes = allow_shared_memory<Shared<kWide>>(pairs_kernel);
    pairs_kernel<<<clusters * kBlocks, kThreads, bytes>>>(maps_of(p), p, tiles);
    CUDA_CHECK(cudaGetLastError());
}

}  // namespace tensor_mul::pairs
