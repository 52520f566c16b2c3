// The blocks that sampling leaves out. Their bounds are checked as always. They cache no range
// that holds unset or tainted bytes, and the checks for missing synchronization hear which bytes
// they used.
#pragma once

#include "../tools.h"

namespace cuda_emu {

// Any worker may call these.
void before_unsampled_access(Tools& own, Worker& worker, Access& access);
void after_unsampled_store(Tools& own, const Worker& worker, const Access& access);

}  // namespace cuda_emu
