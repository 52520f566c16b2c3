// Turns the choices of sampling.h and watched_code.h into how the workers run each block.
#pragma once

#include "../tools.h"

namespace cuda_emu {

std::uint64_t work_so_far(const Tools& own);

// Ends the checks of the running block, if its launch has had its share of them.
void leave_if_spent(Tools& own, Worker& worker);

// From here on the lanes of a sampled kernel take turns in their loops, if that will be quicker.
void interleave_if_walking(Tools& own, Worker& worker);

// The rest of an unsampled block gets the checks, since it has come to code that they have not
// seen.
void single_out(Tools& own, Worker& worker, const void* code);

}  // namespace cuda_emu
