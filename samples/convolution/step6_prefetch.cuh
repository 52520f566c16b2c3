// Step 6. While step 5's blocks multiply, they ask memory for nothing, and then they wait for it.
// So each block also asks for a tile further down to be brought into the L2 cache, where a later
// block will find it. That helps most where memory and arithmetic take about equally long.
#pragma once

#include <starter/multiprocessors.h>

#include "step5_patches.cuh"

namespace convolution::prefetch {

// Far enough ahead to arrive in time, and near enough to be still in the cache when it is wanted.
inline void launch(const Job& job) {
    const size_t bytes_ahead = starter::current_attribute(cudaDevAttrL2CacheSize) / 6;
    patches::launch_ahead(job, static_cast<int>(bytes_ahead / (job.width * sizeof(float))));
}

}  // namespace convolution::prefetch
