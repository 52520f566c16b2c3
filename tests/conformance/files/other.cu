#include "shared.cuh"

__device__ int calls = 0;

__device__ int triple(int x) {
    ++calls;
    return 3 * x;
}

__global__ void from_other_file(int* out) { *out = triple(1); }
