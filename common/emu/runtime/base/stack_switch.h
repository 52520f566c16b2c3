// The switch from one stack to another, for each processor and calling convention.
#pragma once

#include <cstdint>

#include "span.h"

// Pushes the registers that a call must keep, stores the stack pointer, and resumes from another.
// The call that is resumed returns `result`.
// swapcontext also saves the signal mask, with a system call, and is some fifty times slower.
extern "C" std::uint64_t cuda_emu_switch(void** save, void* resume, std::uint64_t result);

// Follows the switch in memory, and is where the first switch to a stack returns to. It jumps to
// the entry with a null return address, which ends a debugger's backtrace.
extern "C" void cuda_emu_begin();

namespace cuda_emu {

// For a stack from map_stack: the pointer from which a switch calls `entry`. `left_at` is the one
// that the stack was last left at, or null if it is new.
void* prepare_stack(const Span& stack, void (*entry)(), void* left_at);

}  // namespace cuda_emu
