// How large the current GPU is, for launches that go by that. This header is kept light, for .cu
// files.
#pragma once

#include <cuda_runtime.h>

#include "cuda_check.h"

namespace starter {

inline unsigned count_multiprocessors() {
    int device = 0;
    int count = 0;
    CUDA_CHECK(cudaGetDevice(&device));
    CUDA_CHECK(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, device));
    return static_cast<unsigned>(count);
}

}  // namespace starter
