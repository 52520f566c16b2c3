// The file that CUDA_EMU_PROFILE names. It is opened before the program's own static objects are
// made, so that a full disk shows before any work. It is written when the program ends, or is asked
// to, as by Ctrl-C.
#pragma once

#include <atomic>

namespace cuda_emu {

void open_profile();

// Such a routine may hold the runtime lock for long, but leaves the profile alone.
inline std::atomic<bool> is_in_library_routine{false};

}  // namespace cuda_emu
