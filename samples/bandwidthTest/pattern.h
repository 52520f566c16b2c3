// The bytes that are copied, written and checked on whichever side holds them. Any word of the
// pattern can be computed, so checking a copy needs no second buffer and no second copy.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include <starter/sizes.h>
#include <starter/verify.h>

namespace bandwidth {

using Word = unsigned long long;  // the 64-bit type that atomicAdd takes

inline std::uint64_t words_in(std::uint64_t bytes) {
    return starter::ceil_div(bytes, sizeof(Word));
}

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
__host__ __device__ inline Word count_right_share(const Word* words, std::uint64_t count,
                                                  std::uint64_t bytes, std::uint64_t first = 0,
                                                  std::uint64_t stride = 1) {
    Word right = 0;
    for (std::uint64_t i = first; i < count; i += stride)
        right += words[i] == expected_word(i, bytes) ? 1 : 0;
    return right;
}

void fill_on_device(Word* words, std::uint64_t count, std::uint64_t bytes, cudaStream_t stream);

// `counter` is one word of device memory to work in.
Word count_right_on_device(const Word* words, std::uint64_t count, std::uint64_t bytes,
                           Word* counter, cudaStream_t stream);

}  // namespace bandwidth
