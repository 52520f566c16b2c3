// Where a copy or a memset goes in the order of work, and whether its call makes the host wait.
#pragma once

#include <cstddef>

#include "../queue/stream.h"

namespace cuda_emu {

// From the first byte of the transfer's rows to the last, or SIZE_MAX if that overflows.
std::size_t reach_of(const Transfer& transfer, std::size_t pitch);

// For the calls whose names end in Async, and for the others.
void enqueue_async(Transfer transfer, const Work& work, Stream& stream);
void enqueue_blocking(const Transfer& transfer, Work work);

}  // namespace cuda_emu
