// The only kernels. nvcc is slow over C++, so the rest is in .cpp files that build meanwhile.
#include "pattern.h"

#include <algorithm>

#include <starter/check.h>

namespace bandwidth {
namespace {

__global__ void fill_kernel(Word* words, std::uint64_t count, std::uint64_t bytes) {
    fill_share(words, count, bytes, blockIdx.x * blockDim.x + threadIdx.x,
               std::uint64_t{gridDim.x} * blockDim.x);
}

__global__ void count_right_kernel(const Word* words, std::uint64_t count, std::uint64_t bytes,
                                   Word* right) {
    atomicAdd(right, count_right_share(words, count, bytes, blockIdx.x * blockDim.x + threadIdx.x,
                                       std::uint64_t{gridDim.x} * blockDim.x));
}

constexpr unsigned kPatternThreads = 256;

// A few words a thread, until the grid is large enough to fill any GPU.
unsigned pattern_blocks(std::uint64_t count) {
    return static_cast<unsigned>(
        std::min<std::uint64_t>(starter::ceil_div(count, 16ULL * kPatternThreads), 2048));
}

}  // namespace

void fill_on_device(Word* words, std::uint64_t count, std::uint64_t bytes, cudaStream_t stream) {
    fill_kernel<<<pattern_blocks(count), kPatternThreads, 0, stream>>>(words, count, bytes);
    STARTER_CHECK(cudaGetLastError());
}

Word count_right_on_device(const Word* words, std::uint64_t count, std::uint64_t bytes,
                           Word* counter, cudaStream_t stream) {
    STARTER_CHECK(cudaMemsetAsync(counter, 0, sizeof(Word), stream));
    count_right_kernel<<<pattern_blocks(count), kPatternThreads, 0, stream>>>(words, count, bytes,
                                                                              counter);
    STARTER_CHECK(cudaGetLastError());
    Word right = 0;
    STARTER_CHECK(cudaMemcpyAsync(&right, counter, sizeof right, cudaMemcpyDeviceToHost, stream));
    STARTER_CHECK(cudaStreamSynchronize(stream));
    return right;
}

}  // namespace bandwidth
