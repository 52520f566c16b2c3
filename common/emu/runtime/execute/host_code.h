// The loads and stores of host code. Nearly all are of no interest, so each instruction remembers
// where that was last found to be so.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include "observer.h"

namespace cuda_emu {

void access_on_host(const void* address, std::size_t bytes, const void* code, AccessKind kind);

// Set while a kernel has stepped aside. Host code that polls memory may be waiting for it.
inline std::atomic<void (*)()> resume_kernel{nullptr};

// Calls a function of the program's, outside the turn, as the given work of a stream.
void run_callback(const std::shared_ptr<const Work>& work, const std::function<void()>& call);
bool is_in_callback();
// The running callback, if there is one, has woken another host thread in a way that no hook sees.
void signal_from_callback();

}  // namespace cuda_emu
