// Asynchronous copies into shared memory: groups, waits and zero fill.
#include <cuda_pipeline.h>

#include "../show.h"

__global__ void count_up(int* values) { values[threadIdx.x] = static_cast<int>(threadIdx.x) + 1; }

__global__ void two_stages(const int* in, int* out) {
    __shared__ int stages[2][8];
    const unsigned i = threadIdx.x;
    int sum = 0;
    __pipeline_memcpy_async(&stages[0][i], in + i, sizeof(int));
    __pipeline_commit();
    for (unsigned step = 0; step < 4; ++step) {
        if (step < 3)
            __pipeline_memcpy_async(&stages[(step + 1) % 2][i],
                                    in + std::size_t{8} * (step + 1) + i, sizeof(int));
        __pipeline_commit();
        __pipeline_wait_prior(1);
        __syncthreads();
        sum += stages[step % 2][7 - i];
        __syncthreads();
    }
    out[i] = sum;
}

__global__ void zero_fill(const int* in, int* out) {
    __shared__ __align__(16) int values[8];
    for (int& value : values) value = -1;
    __pipeline_memcpy_async(values, in, 16, 4);
    __pipeline_memcpy_async(values + 4, in + 4, 8);
    __pipeline_memcpy_async(values + 6, in, 4, 4);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    for (int i = 0; i < 8; ++i) out[i] = values[i];
}

int main() {
    const Results<int> in(32);
    const Results<int> out(8);
    count_up<<<1, 32>>>(in.data());
    two_stages<<<1, 8>>>(in.data(), out.data());
    out.show("two stages");
    zero_fill<<<1, 1>>>(in.data(), out.data());
    out.show("zero fill");
}
