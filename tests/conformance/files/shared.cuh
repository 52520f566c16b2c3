// Declarations that the program's three files share, and a launch in a header.
#pragma once

extern __device__ int calls;
__device__ int triple(int x);
__global__ void from_other_file(int* out);

template <int kValue>
__global__ void store(int* out) {
    *out = kValue;
}

inline void store_five(int* out) { store<5><<<1, 1>>>(out); }
