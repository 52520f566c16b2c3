// printf and assert in kernels: formats, when output appears, and what a failed assert leaves.
#include <cassert>

#include "../show.h"

__global__ void formats() {
    const int count = printf("%d %5.2f %s %c %llu %#x %e %%\n", -1, 3.14159F, "text", 'c',
                             1ULL << 40U, 255U, 0.5);
    std::printf("printf returned %d\n", count);
}

// The lanes say the same thing, so that their order does not matter.
__global__ void in_turns() {
    printf("first\n");
    if (threadIdx.x == 1) printf("only one\n");
    __syncwarp();
    printf("second\n");
}

__global__ void say(const char letter) { printf("kernel %c\n", letter); }
__global__ void expect_small(unsigned most) { assert(threadIdx.x < most); }

int main() {
    int* memory = nullptr;
    cudaMalloc(&memory, sizeof(int));
    formats<<<1, 1>>>();
    printf("the host goes first\n");
    cudaDeviceSynchronize();
    in_turns<<<1, 3>>>();
    cudaStreamSynchronize(nullptr);
    say<<<1, 1>>>('a');
    int value = 0;
    cudaMemcpy(&value, memory, sizeof value, cudaMemcpyDeviceToHost);
    printf("after a copy\n");
    say<<<1, 1>>>('b');
    cudaFree(memory);
    printf("after a free\n");

    expect_small<<<1, 4>>>(4);
    SHOW(cudaDeviceSynchronize());
    expect_small<<<1, 4>>>(3);
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaPeekAtLastError());
    SHOW(cudaMalloc(&memory, sizeof(int)));
    SHOW(cudaGetDeviceCount(&value));
    say<<<1, 1>>>('c');
    SHOW(cudaGetLastError());
    SHOW(cudaDeviceSynchronize());
}
