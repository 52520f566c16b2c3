// Step 6, for Hopper alone. In step 5 the tensor cores rest while a block starts, while its first
// warp loads, and while it stores. Here one more warp does nothing but load. A block stays for many
// tiles, so the loader is fetching the next tile while the sums of this one are sent off.
#pragma once

#include <starter/cuda_check.h>
#include <starter/multiprocessors.h>

#include <algorithm>

#include "hopper/outbox.cuh"
#include "hopper/ring.cuh"

namespace tensor_mul::loader {

using namespace hopper;

constexpr unsigned kLoader = kGroups * kGroupWarps;  // the last warp
constexpr unsigned kThreads = (kLoader + 1) * kLanes;

template <unsigned kColumns>
struct Shared {
    Ring<kColumns> ring;
    Outbox outboxes[kLoader];
};

template <unsigned kColumns>
__global__ void __launch_bounds__(kThreads)
    loader_kernel(const TENSOR_MUL_IN_PLACE Maps maps, Product p, unsigned tiles) {
#ifdef TENSOR_MUL_HAS_WGMMA
    auto& [ring, outboxes] = shared_memory_as<Shared<kColumns>>();
    const unsigned warp = own_warp();
    if (threadIdx.x == 0) ring.set_up();
    __syncthreads();  // the barriers are set up before anyone uses them

    // With a programmatic dependent launch, a kernel may start and get this far while the one
    // before it still runs. That hides about a microsecond between small products.
    cudaTriggerProgrammaticLaunchCompletion();
    cudaGridDependencySynchronize();  // the kernel before has ended, so a and b are ready

    unsigned turn = 0;
    if (threadIdx.x == kLoader * kLanes) {
        for (unsigned i = blockIdx.x; i < tiles; i += gridDim.x) {
            const Corner tile = corner_of_tile(p, kRows, kColumns, i);
            for (unsigned term = 0; term < p.k; term += kDepth) ring.load(turn++, maps, tile, term);
        }
    } else if (warp < kLoader) {
        for (unsigned i = blockIdx.x; i < tiles; i += gridDim.x) {
            const Corner tile = corner_of_tile(p, kRows, kColumns, i);
            Sums<kColumns> sums;
            for (unsigned term = 0; term < p.k; term += kDepth) ring.multiply(turn++, warp, sums);
            outboxes[warp].send(sums, maps.c, {tile.row + warp * kWarpRows, tile.column});
        }
        Outbox::finish();
    }
#endif
}

// A block for each multiprocessor, or for each tile if those are fewer.
template <unsigned kColumns>
void launch_tiles(const Product& p, unsigned multiprocessors) {
    cudaLaunchAttribute early_start = {};
    early_start.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early_start.val.programmaticStreamSerializationAllowed = 1;

    const unsigned tiles = count_tiles(p, kRows, kColumns);
    cudaLaunchConfig_t config = {};
    config.gridDim = std::min(tiles, multiprocessors);
    config.blockDim = kThreads;
    config.dynamicSmemBytes = allow_shared_memory<Shared<kColumns>>(loader_kernel<kColumns>);
    config.attrs = &early_start;
    config.numAttrs = 1;
    CUDA_CHECK(cudaLaunchKernelEx(&config, loader_kernel<kColumns>, maps_of(p), p, tiles));
}

// Wide tiles reuse the most, but a small product has too few of them to occupy the GPU. Reuse
// matters more if rows do not start at multiples of 128 bytes, since a box's row then spans two
// cache lines.
inline void launch(const Product& p) {
    const unsigned multiprocessors = starter::count_multiprocessors();
    const bool has_whole_lines = p.n % kBoxColumns == 0 && p.k % kBoxColumns == 0;
    if (count_tiles(p, kRows, 128) > multiprocessors) return launch_tiles<256>(p, multiprocessors);
    if (count_tiles(p, kRows, 64) > (has_whole_lines ? multiprocessors : multiprocessors * 3 / 4))
        return launch_tiles<128>(p, multiprocessors);
    launch_tiles<64>(p, multiprocessors);
}

}  // namespace tensor_mul::loader
