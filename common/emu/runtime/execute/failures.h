// How a launch fails, and how messages name its blocks and threads. What all the runtime uses of
// this is declared in worker.h.
#pragma once

#include "worker.h"

namespace cuda_emu {

[[noreturn]] void fail_for_missing_lane(Worker& worker, unsigned warp_number);
[[noreturn]] void fail_for_spinning(Worker& worker);

}  // namespace cuda_emu
