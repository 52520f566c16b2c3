// __syncthreads and its counting forms, with threads that have returned, and warps in step.
#include "../show.h"

__global__ void count(int* out, unsigned staying) {
    if (threadIdx.x >= staying) return;
    const int odd = __syncthreads_count(threadIdx.x % 2 == 1 ? 7 : 0);
    const int all = __syncthreads_and(threadIdx.x < staying ? 1 : 0);
    const int not_all = __syncthreads_and(threadIdx.x != 3 ? 1 : 0);
    const int any = __syncthreads_or(threadIdx.x == staying - 1 ? 1 : 0);
    const int none = __syncthreads_or(0);
    if (threadIdx.x != 0) return;
    out[0] = odd;
    out[1] = all != 0 ? 1 : 0;
    out[2] = not_all;
    out[3] = any != 0 ? 1 : 0;
    out[4] = none;
}

__device__ void meet() { __syncthreads(); }

// Threads leave as they run out of work.
__global__ void tree(int* out) {
    __shared__ int sums[1024];
    sums[threadIdx.x] = static_cast<int>(threadIdx.x + blockIdx.x);
    for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
        meet();
        if (threadIdx.x >= half) return;
        sums[threadIdx.x] += sums[threadIdx.x + half];
    }
    out[blockIdx.x] = sums[0];
}

// The old way to finish a sum, which counts on a warp's lanes running in step.
__device__ void last_warp(volatile int* sums, unsigned lane) {
    sums[lane] += sums[lane + 32];
    sums[lane] += sums[lane + 16];
    sums[lane] += sums[lane + 8];
    sums[lane] += sums[lane + 4];
    sums[lane] += sums[lane + 2];
    sums[lane] += sums[lane + 1];
}

__global__ void in_step(int* out) {
    __shared__ int sums[64];
    __shared__ volatile int scan[64];
    const unsigned lane = threadIdx.x;
    sums[lane] = static_cast<int>(lane * lane);
    scan[lane] = lane < 32 ? 0 : 1;
    __syncthreads();
    if (lane >= 32) return;
    last_warp(sums, lane);
#pragma unroll
    for (unsigned back = 1; back < 32; back *= 2)
        scan[32 + lane] = scan[32 + lane] + scan[32 + lane - back];
    if (lane == 0) out[0] = sums[0];
    if (lane % 8 == 7) out[1 + lane / 8] = scan[32 + lane];
}

int main() {
    const Results<int> out(5);
    for (const unsigned staying : {100U, 64U, 33U, 5U}) {
        count<<<1, 100>>>(out.data(), staying);
        out.show("votes");
    }
    tree<<<3, 1024>>>(out.data());
    out.show("tree", 3);
    in_step<<<1, 64>>>(out.data());
    out.show("in step");
}
