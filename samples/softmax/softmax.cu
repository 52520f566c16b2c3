// Softmax turns each row of scores into probabilities. It needs the row's maximum, then a sum, and
// then every value again, so the steps are about how often a row is read. Step 1 is here, and each
// later step has a file of its own. main.cpp checks and times them. To build it without make:
//
//     nvcc -std=c++17 -O2 -arch=native -I../../common/inc -o softmax softmax.cu main.cpp
#include <starter/cuda_check.h>
#include <starter/grid.h>

#include "masks.cuh"
#include "softmax.h"
#include "step2_block_per_row.cuh"
#include "step3_online.cuh"
#include "step4_registers.cuh"
#include "step5_prefetch.cuh"
#include "step6_cluster.cuh"

namespace softmax {

// What there is to do, as a CPU does it. exp(89) is already too large for a float. Subtracting the
// maximum changes no quotient, and makes every exponential at most 1.
void softmax_on_cpu(const Job& job) {
    for (size_t row = 0; row < job.rows; ++row) {
        const float* in = job.in + row * job.columns;
        float* out = job.out + row * job.columns;
        float largest = kLowest;
        for (size_t i = 0; i < job.columns; ++i) largest = in[i] > largest ? in[i] : largest;
        double sum = 0;  // in a float, the later terms of a long row would be too small to count
        for (size_t i = 0; i < job.columns; ++i) sum += out[i] = expf(in[i] - largest);
        const float scale = reciprocal(static_cast<float>(sum));
        for (size_t i = 0; i < job.columns; ++i) out[i] *= scale;
    }
}

// Step 1. Each of the three loops becomes a kernel. In the first two a thread has a whole row, so
// there are few threads, and neighbors read addresses that are far apart.
namespace three_kernels {

constexpr unsigned kThreads = 256;

__global__ void largest_kernel(Job job) {
    const size_t row = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (row >= job.rows) return;
    float largest = kLowest;
    for (size_t i = 0; i < job.columns; ++i)
        largest = fmaxf(largest, job.in[row * job.columns + i]);
    job.scratch[row].largest = largest;
}

__global__ void sum_kernel(Job job) {
    const size_t row = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (row >= job.rows) return;
    const float largest = job.scratch[row].largest;
    double sum = 0;
    for (size_t i = 0; i < job.columns; ++i) sum += expf(job.in[row * job.columns + i] - largest);
    job.scratch[row].sum = static_cast<float>(sum);
}

__global__ void divide_kernel(Job job) {
    const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i >= job.rows * job.columns) return;
    const Partial whole = job.scratch[i / job.columns];
    job.out[i] = expf(job.in[i] - whole.largest) * reciprocal(whole.sum);
}

inline void launch(const Job& job) {
    const unsigned for_rows = starter::grid_of(starter::ceil_div(job.rows, kThreads));
    const unsigned for_values =
        starter::grid_of(starter::ceil_div(job.rows * job.columns, kThreads));
    largest_kernel<<<for_rows, kThreads>>>(job);
    sum_kernel<<<for_rows, kThreads>>>(job);
    divide_kernel<<<for_values, kThreads>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

}  // namespace three_kernels

// One for each row, and in step 4 one more for each piece of a long row.
size_t scratch_count(size_t rows, size_t columns) {
    return rows * (1 + long_rows::count_pieces(columns));
}

const std::initializer_list<Step> kSteps = {{"three_kernels", three_kernels::launch},
                                            {"block_per_row", block_per_row::launch},
                                            {"online", online::launch},
                                            {"registers", registers::launch},
                                            {"prefetch", prefetch::launch},
                                            {"cluster", cluster::launch, cluster::why_not}};

}  // namespace softmax
