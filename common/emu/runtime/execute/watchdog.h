// Says where a kernel is when one of its blocks does not end, and shows a long kernel's progress.
#pragma once

#include <csignal>

#include "worker.h"

namespace cuda_emu {

// Watches for as long as it lives.
class Watchdog {
  public:
    Watchdog();
    Watchdog(const Watchdog&) = delete;
    Watchdog& operator=(const Watchdog&) = delete;
    ~Watchdog();
};

// A timer sets this, and the kernel's next access calls look_at_kernel.
inline thread_local volatile std::sig_atomic_t tick_is_due = 0;
void look_at_kernel(Worker& worker);

}  // namespace cuda_emu
