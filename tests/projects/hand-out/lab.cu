#include "../reverse.cuh"

__device__ float square(float x);

__global__ void fill_kernel(float* values) { values[threadIdx.x] = square(threadIdx.x); }

void fill_with_squares(float* values, int count) { fill_kernel<<<1, count>>>(values); }

bool check_reversal() { return reverses_rightly(); }
