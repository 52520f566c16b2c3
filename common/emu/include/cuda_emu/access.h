// The ways in which code uses memory.
#pragma once

#include <cstddef>

#include "c_compatibility.h"

// Each host thread that runs blocks has its own. An editor's clang allows no such thing in a
// kernel.
#ifdef __CUDA__
#define CUDA_EMU_PER_THREAD
#else
#define CUDA_EMU_PER_THREAD __thread
#endif

// runtime/base/per_thread.h says why the size matters.
#if defined(__ELF__) && !defined(__CUDA__)
#define CUDA_EMU_SMALL_PER_THREAD __attribute__((tls_model("initial-exec"))) __thread
#define CUDA_EMU_LARGE_PER_THREAD __attribute__((tls_model("global-dynamic"))) __thread
#else
#define CUDA_EMU_SMALL_PER_THREAD CUDA_EMU_PER_THREAD
#define CUDA_EMU_LARGE_PER_THREAD CUDA_EMU_PER_THREAD
#endif

namespace cuda_emu {

enum class AccessKind : unsigned char {
    read,
    volatile_read,
    write,
    volatile_write,
    atomic_update,    // such as a sum, to which every thread adds
    atomic_choice,    // such as a minimum, which may leave the value as it is
    atomic_exchange,  // which needs no earlier value
    atomic_load,      // as cuda::atomic's. It goes the way of an atomic that changes nothing.
    atomic_store,
};

// The hooks do not see the access between these two, and no other thread of the block runs
// there. The first returns whether no other host thread can use that memory either.
bool begin_atomic(const void* address, std::size_t bytes, AccessKind kind,
                  const void* code) noexcept;
void end_atomic(bool block_scope) noexcept;

void fence(bool beyond_block);

// For a line such as "main.cu:12". See nvcc/intended_races.h.
bool intend_race(const char* line);

}  // namespace cuda_emu
