// A stack of its own for each CUDA thread that has to wait, and the switch between stacks.
#pragma once

#include "memory.h"
#include "sanitizers.h"

namespace cuda_emu {

struct Fiber {
    Span stack;
    void* saved = nullptr;  // the stack pointer, while it is not running
};

// Fibers are kept for reuse, so there are never more than a block has threads.
Fiber* take_fiber();
void give_back(Fiber* fiber);

// The next switch to the fiber calls `entry`, which must call finish_switch first and never return.
void restart(Fiber& fiber, void (*entry)());

// Stands for the host thread's own stack.
Fiber& host_fiber();

void switch_fiber(Fiber& from, Fiber& to);
void finish_switch();

}  // namespace cuda_emu
