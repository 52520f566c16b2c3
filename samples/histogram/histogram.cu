// From many values to a few: how often each byte occurs. The data decides where a thread writes, so
// threads collide. Step 1 is here, and each later step has a file of its own. main.cpp checks and
// times them. To build it without make:
//
//     nvcc -std=c++17 -O2 -I../../common/inc -o histogram histogram.cu main.cpp
#include <starter/cuda_check.h>
#include <starter/grid.h>

#include "histogram.h"
#include "step2_shared.cuh"
#include "step3_wide.cuh"
#include "step4_columns.cuh"

namespace histogram {

// What there is to do, as a CPU does it.
void count_on_cpu(const Byte* bytes, size_t size, Count* bins) {
    for (unsigned bin = 0; bin < kBins; ++bin) bins[bin] = 0;
    for (size_t i = 0; i < size; ++i) ++bins[bytes[i]];
}

// Step 1. A thread counts one byte. Two threads that did `++bins[v]` at once would lose a count, so
// it takes an atomic, and the whole GPU queues at 256 addresses.
namespace atomic {

constexpr unsigned kThreads = 256;

__global__ void atomic_kernel(const Byte* bytes, size_t size, Count* bins) {
    const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < size) atomicAdd(&bins[bytes[i]], Count{1});
}

inline void launch(const Byte* bytes, size_t size, Count* bins) {
    CUDA_CHECK(cudaMemsetAsync(bins, 0, kBins * sizeof(Count)));
    const unsigned blocks = starter::grid_of(starter::ceil_div(size, kThreads));
    atomic_kernel<<<blocks, kThreads>>>(bytes, size, bins);
    CUDA_CHECK(cudaGetLastError());
}

}  // namespace atomic

const std::initializer_list<Step> kSteps = {{"atomic", atomic::launch},
                                            {"shared", shared::launch},
                                            {"wide", wide::launch},
                                            {"columns", columns::launch}};

}  // namespace histogram
