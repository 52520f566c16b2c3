// c = a + b, twice: the obvious way, and the way that keeps the memory system full.
#pragma once

#include <cstddef>

#include <starter/sizes.h>

namespace vector_add {

constexpr unsigned kThreads = 256;

// Each thread does one turn of the CPU's loop. The index is 64-bit, since blockIdx.x * blockDim.x
// alone would wrap at 2^32. The last block usually reaches past the end, hence the test.
__global__ void simple_kernel(const float* a, const float* b, float* c, std::size_t count) {
    const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < count) c[i] = a[i] + b[i];
}

inline void simple(const float* a, const float* b, float* c, std::size_t count) {
    const unsigned blocks = starter::grid_size(starter::ceil_div(count, kThreads));
    simple_kernel<<<blocks, kThreads>>>(a, b, c, count);
}

// The addition is free: all the time goes in waiting for memory. Loading four floats at once puts
// four times as many bytes in flight. A float4 must lie at a multiple of 16 bytes, which holds for
// the start of anything that cudaMalloc returns.
__global__ void tuned_kernel(const float* a, const float* b, float* c, std::size_t count) {
    const std::size_t first = 4 * (std::size_t{blockIdx.x} * blockDim.x + threadIdx.x);
    if (first + 4 <= count) {
        const float4 x = *reinterpret_cast<const float4*>(a + first);
        const float4 y = *reinterpret_cast<const float4*>(b + first);
        *reinterpret_cast<float4*>(c + first) =
            make_float4(x.x + y.x, x.y + y.y, x.z + y.z, x.w + y.w);
    } else {
        for (std::size_t i = first; i < count; ++i) c[i] = a[i] + b[i];  // the last one to three
    }
}

// Any multiple of 32 would do. This one was found by timing many, and is worth 1% on an H200.
constexpr unsigned kTunedThreads = 22 * 32;

inline void tuned(const float* a, const float* b, float* c, std::size_t count) {
    const unsigned blocks = starter::grid_size(starter::ceil_div(count, 4ULL * kTunedThreads));
    tuned_kernel<<<blocks, kTunedThreads>>>(a, b, c, count);
}

}  // namespace vector_add
