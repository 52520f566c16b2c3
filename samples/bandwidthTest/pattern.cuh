// The bytes that are copied, written and checked on whichever side holds them. Any word of the
// pattern can be computed, so checking a copy needs no second buffer and no second copy.
#pragma once

#include <algorithm>
#include <cstdint>

#include <helper_cuda.h>

namespace bandwidth {

using Word = unsigned long long;  // the 64-bit type that atomicAdd takes

inline std::uint64_t words_in(std::uint64_t bytes) { return starter::ceil_div(bytes, sizeof(Word)); }

// Word `i` of a buffer whose first `bytes` bytes hold the pattern. The rest holds its complement,
// so with `bytes` at 0 this is a poison in which a copy has to change every bit.
__host__ __device__ inline Word expected_word(std::uint64_t i, std::uint64_t bytes) {
    const Word pattern = starter::random_bits(1, i);
    if (i < bytes / sizeof(Word)) return pattern;
    if (i > bytes / sizeof(Word)) return ~pattern;
    return pattern ^ (~Word{0} << (8 * (bytes % sizeof(Word))));
}

// One worker's share of the words, which on the host is all of them.
__host__ __device__ inline void fill_share(Word* words, std::uint64_t count, std::uint64_t bytes,
                                           std::uint64_t first = 0, std::uint64_t stride = 1) {
    for (std::uint64_t i = first; i < count; i += stride) words[i] = expected_word(i, bytes);
}

// Counting the right words, not the wrong ones, means that a check which never ran cannot pass.
__host__ __device__ inline Word count_right_share(const Word* words, std::uint64_t count, std::uint64_t bytes,
                                                  std::uint64_t first = 0, std::uint64_t stride = 1) {
    Word right = 0;
    for (std::uint64_t i = first; i < count; i += stride) right += words[i] == expected_word(i, bytes) ? 1 : 0;
    return right;
}

__global__ void fill_kernel(Word* words, std::uint64_t count, std::uint64_t bytes) {
    fill_share(words, count, bytes, blockIdx.x * blockDim.x + threadIdx.x, std::uint64_t{gridDim.x} * blockDim.x);
}

__global__ void count_right_kernel(const Word* words, std::uint64_t count, std::uint64_t bytes, Word* right) {
    atomicAdd(right, count_right_share(words, count, bytes, blockIdx.x * blockDim.x + threadIdx.x,
                                       std::uint64_t{gridDim.x} * blockDim.x));
}

constexpr unsigned kPatternThreads = 256;

// A few words a thread, until the grid is large enough to fill any GPU.
inline unsigned pattern_blocks(std::uint64_t count) {
    return static_cast<unsigned>(std::min<std::uint64_t>(starter::ceil_div(count, 16ULL * kPatternThreads), 2048));
}

inline void fill_on_device(Word* words, std::uint64_t count, std::uint64_t bytes, cudaStream_t stream) {
    fill_kernel<<<pattern_blocks(count), kPatternThreads, 0, stream>>>(words, count, bytes);
    STARTER_CHECK(cudaGetLastError());
}

// `counter` is one word of device memory to work in.
inline Word count_right_on_device(const Word* words, std::uint64_t count, std::uint64_t bytes, Word* counter,
                                  cudaStream_t stream) {
    STARTER_CHECK(cudaMemsetAsync(counter, 0, sizeof(Word), stream));
    count_right_kernel<<<pattern_blocks(count), kPatternThreads, 0, stream>>>(words, count, bytes, counter);
    STARTER_CHECK(cudaGetLastError());
    Word right = 0;
    STARTER_CHECK(cudaMemcpyAsync(&right, counter, sizeof right, cudaMemcpyDeviceToHost, stream));
    STARTER_CHECK(cudaStreamSynchronize(stream));
    return right;
}

}  // namespace bandwidth
