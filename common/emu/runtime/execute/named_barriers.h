// PTX's sixteen barriers, at which a given number of a block's threads meet. They count whole
// warps, and one lane speaks for each.
#pragma once

#include "../../include/cuda_emu/synchronize.h"

namespace cuda_emu {

struct Worker;

inline constexpr unsigned kNamedBarriers = 16;

struct NamedBarrier {
    unsigned expected_threads = 0;
    unsigned arrived_threads = 0;
    unsigned waiting_warps = 0;  // one bit each
    Votes votes{};
};

// For a block in which no thread can go on. It returns if none waits at a named barrier.
void fail_if_at_named_barrier(Worker& worker);

}  // namespace cuda_emu
