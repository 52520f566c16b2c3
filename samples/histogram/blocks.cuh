// How many blocks to launch, where each has bins of its own and walks through the bytes.
#pragma once

#include <starter/grid.h>
#include <starter/multiprocessors.h>

namespace histogram {

constexpr unsigned kBlockThreads = 1024;

// Each block has to clear its bins and add them to the result, so there are only as many as keep
// the GPU full, and none with next to nothing to do.
inline unsigned count_blocks(size_t size) {
    constexpr unsigned kForEachMultiprocessor = 2;
    constexpr size_t kFewestBytes = 32768;
    constexpr size_t kMostBytes = size_t{1} << 31U;  // so that a block can count in 32 bits
    size_t bytes =
        starter::ceil_div(size, kForEachMultiprocessor * starter::count_multiprocessors());
    if (bytes < kFewestBytes) bytes = kFewestBytes;
    if (bytes > kMostBytes) bytes = kMostBytes;
    return starter::grid_of(starter::ceil_div(size, bytes));
}

}  // namespace histogram
