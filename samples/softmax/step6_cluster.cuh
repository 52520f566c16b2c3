// Step 6, for sm_90 and later. One block's registers hold 32,768 values, and a language model's
// rows are longer. A thread block cluster is up to eight blocks that run at the same time, and can
// write to each other's shared memory. So each block holds a piece, and they share their results.
#pragma once

#include <starter/cuda_check.h>
#include <starter/emulated.h>

#include "step5_prefetch.cuh"

#if defined(CUDA_STARTER_EMULATOR) || CUDART_VERSION < 12000
namespace softmax::cluster {

inline const char* why_not() {
    return starter::kEmulated ? "the emulator has no thread block clusters"
                              : "it needs CUDA 12 or later";
}
constexpr void (*launch)(const Job&) = nullptr;

}  // namespace softmax::cluster
#else
#include <cooperative_groups.h>

namespace softmax::cluster {

using registers::Heavy;
using registers::kMostThreads;
constexpr unsigned kMostBlocks = 8;

__global__ void __launch_bounds__(kMostThreads) cluster_kernel(Job job, unsigned ahead) {
#if __CUDA_ARCH__ >= 900
    const auto cluster = cooperative_groups::this_cluster();
    const unsigned blocks = cluster.num_blocks();
    const unsigned rank = cluster.block_rank();
    // This block has started. cluster.barrier_arrive() would say so too, but with a slow fence.
    asm volatile("barrier.cluster.arrive.relaxed.aligned;");
    Heavy piece(job, blockIdx.x / blocks, rank, ahead);
    const Partial own = piece.exponentiate();
    const Partial of_block = joined_across_row(own);

    __shared__ Partial of_blocks[kMostBlocks];
    cluster.barrier_wait();  // so have the others, and their shared memory exists
    if (threadIdx.x < blocks) *cluster.map_shared_rank(&of_blocks[rank], threadIdx.x) = of_block;
    cluster.sync();  // every block has sent its result to all

    const unsigned other = threadIdx.x % kMostBlocks;
    piece.store(own,
                joined_across_lanes(other < blocks ? of_blocks[other] : no_values(), kMostBlocks));
#endif
}

// The kernel is empty in code for an older architecture, which a newer GPU can run too.
inline const char* why_not() {
    cudaFuncAttributes loaded{};
    CUDA_CHECK(cudaFuncGetAttributes(&loaded, cluster_kernel));
    return loaded.ptxVersion >= 90 ? nullptr
                                   : "it needs a GPU of sm_90 or later, and code for that";
}

inline void launch_clusters(const Job& job, unsigned blocks) {
    cudaLaunchAttribute attributes[2] = {};
    attributes[0].id = cudaLaunchAttributeClusterDimension;
    attributes[0].val.clusterDim = {blocks, 1, 1};
    // A cluster's blocks may then share a multiprocessor, so fewer places stay empty.
    attributes[1].id = cudaLaunchAttributeClusterSchedulingPolicyPreference;
    attributes[1].val.clusterSchedulingPolicyPreference = cudaClusterSchedulingPolicyLoadBalancing;

    cudaLaunchConfig_t config = {};
    config.gridDim = starter::grid_of(job.rows * blocks);
    config.blockDim = static_cast<unsigned>(Heavy::count_threads(job.columns, blocks));
    config.attrs = attributes;
    config.numAttrs = 2;
    CUDA_CHECK(cudaLaunchKernelEx(&config, cluster_kernel, job, prefetch::values_ahead()));
}

inline bool fits(const Job& job, unsigned blocks, unsigned threads) {
    return Heavy::count_threads(job.columns, blocks) <= threads;
}

// A row that needs no cluster, or that is too long for one, goes as in step 5. Otherwise blocks of
// up to 512 threads are best: two fit on a multiprocessor, and one loads while the other waits.
inline void launch(const Job& job) {
    if (fits(job, 1, kMostThreads) || !fits(job, kMostBlocks, kMostThreads))
        return prefetch::launch(job);
    unsigned blocks = 2;
    while (blocks < kMostBlocks && !fits(job, blocks, kMostThreads / 2)) ++blocks;
    launch_clusters(job, blocks);
}

}  // namespace softmax::cluster
#endif
