// How large the current GPU is, for launches that go by that. This header is kept light, for .cu
// files.
#pragma once

#include <cuda_runtime.h>

#include "cuda_check.h"

namespace starter {

// For one that is a count or a size.
inline unsigned current_attribute(cudaDeviceAttr attribute) {
    int device = 0;
    int value = 0;
    CUDA_CHECK(cudaGetDevice(&device));
    CUDA_CHECK(cudaDeviceGetAttribute(&value, attribute, device));
    return static_cast<unsigned>(value);
}

inline unsigned count_multiprocessors() {
    return current_attribute(cudaDevAttrMultiProcessorCount);
}

}  // namespace starter
