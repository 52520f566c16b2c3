// Step 5. In step 4, registers stand empty while a load is on its way from memory, and on a GPU
// with very fast memory there are too few to keep it busy. So each thread also asks for a later
// value to be brought into the L2 cache, which takes no register. A later block's load then soon
// arrives.
#pragma once

#include <starter/multiprocessors.h>

#include "step4_registers.cuh"

namespace softmax::prefetch {

// Far enough ahead to arrive in time, and near enough to be still in the cache when it is wanted.
inline unsigned values_ahead() {
    return starter::current_attribute(cudaDevAttrL2CacheSize) / 10 / sizeof(float);
}

inline void launch(const Job& job) { registers::launch_ahead(job, values_ahead()); }

}  // namespace softmax::prefetch
