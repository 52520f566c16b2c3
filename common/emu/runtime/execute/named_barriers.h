// PTX's sixteen barriers, at which a given number of a block's threads meet. They count whole
// warps, and one lane speaks for each.
#pragma once

#include "../../include/cuda_emu/synchronize.h"

namespace cuda_emu {

struct Worker;

inline constexpr unsigned kNamedBarriers = 16;

struct NamedBarrier {
    unsigned count = 0;  // of threads, as the instructions give it
    unsigned arrived_threads = 0;
    unsigned waiting_warps = 0;  // one bit each
    Votes votes{};
};

// For a block in which no thread can go on. It releases a barrier of the whole block if all warps
// that have not returned are there. It ends the kernel if threads wait at any other, and returns
// false if none do.
bool settle_named_barriers(Worker& worker);

}  // namespace cuda_emu
