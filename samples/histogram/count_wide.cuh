// Counting a thread's share of the bytes, with loads of 16 bytes.
#pragma once

#include "blocks.cuh"
#include "histogram.h"

namespace histogram {

constexpr unsigned kLoads = 2;  // that a thread has on their way at once

template <unsigned kSpacing>
__device__ void count_four(unsigned word, unsigned* counts) {
#pragma unroll
    for (unsigned i = 0; i < 4; ++i) {
        // This picks byte i in one instruction, where a shift and a mask would take two. Each
        // hexadecimal digit chooses a byte of the result, and 4 stands for one of the zero's.
        const unsigned byte = __byte_perm(word, 0, 0x4440 + i);
        atomicAdd(&counts[byte * kSpacing], 1U);
    }
}

// Adds 1 to counts[v * kSpacing] for each byte v. `bytes` starts at a multiple of 16, as memory
// from cudaMalloc does.
template <unsigned kSpacing>
__device__ void count_wide(const Byte* bytes, size_t size, unsigned* counts) {
    constexpr size_t kPieceBytes = kBlockThreads * kLoads * sizeof(uint4);
    const size_t pieces = size / kPieceBytes;
    for (size_t piece = blockIdx.x; piece < pieces; piece += gridDim.x) {
        const uint4* from = reinterpret_cast<const uint4*>(bytes + piece * kPieceBytes);
        uint4 loaded[kLoads];
#pragma unroll
        for (unsigned i = 0; i < kLoads; ++i)
            loaded[i] = __ldg(from + (i * kBlockThreads + threadIdx.x));
#pragma unroll
        for (const uint4& words : loaded) {
            count_four<kSpacing>(words.x, counts);
            count_four<kSpacing>(words.y, counts);
            count_four<kSpacing>(words.z, counts);
            count_four<kSpacing>(words.w, counts);
        }
    }

    // What is left over goes a byte at a time.
    const size_t threads = size_t{gridDim.x} * kBlockThreads;
    const size_t thread = size_t{blockIdx.x} * kBlockThreads + threadIdx.x;
    for (size_t i = pieces * kPieceBytes + thread; i < size; i += threads)
        atomicAdd(&counts[bytes[i] * kSpacing], 1U);
}

}  // namespace histogram
