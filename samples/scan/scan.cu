// Running sums, where each result depends on the one before. It looks as if only one thread could
// work at a time, but sums may be grouped in any way. Step 1 is here, and each later step has a
// file of its own. main.cpp checks and times them. To build it without make:
//
//     nvcc -std=c++17 -O2 -I../../common/inc -o scan scan.cu main.cpp
#include <starter/cuda_check.h>

#include "block_scan.cuh"
#include "scan.h"
#include "step2_three_passes.cuh"
#include "step3_shuffles.cuh"
#include "step4_look_back.cuh"

namespace scan {

// What there is to do, as a CPU does it.
void scan_on_cpu(const int* in, int* out, size_t count) {
    int sum = 0;
    for (size_t i = 0; i < count; ++i) out[i] = sum += in[i];
}

// Step 1. The threads of a block scan a tile of the array together, in block_scan.cuh. A tile needs
// the sum of all that come before it, so one block takes them in order.
namespace one_block {

__global__ void one_block_kernel(Job job) {
    int before = 0;
    for (size_t start = 0; start < job.count; start += kBlockThreads) {
        const size_t i = start + threadIdx.x;
        const Sums sums = block_scan(i < job.count ? job.in[i] : 0);
        if (i < job.count) job.out[i] = before + sums.own;
        before += sums.total;
    }
}

inline void launch(const Job& job) {
    one_block_kernel<<<1, kBlockThreads>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

}  // namespace one_block

const std::initializer_list<Step> kSteps = {{"one_block", one_block::launch},
                                            {"three_passes", three_passes::launch},
                                            {"shuffles", shuffles::launch},
                                            {"look_back", look_back::launch}};

}  // namespace scan
