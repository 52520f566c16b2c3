// Decides whether the running kernel may touch an address, and fails it with the reason if not.
#pragma once

#include <cstddef>

#include "memory.h"

namespace cuda_emu {

// What the kernel has already been found to own. The hooks look here first.
struct Owned {
    static constexpr unsigned kCapacity = 12;
    Span spans[kCapacity];
    unsigned count = 0;
    unsigned next = 0;
};
inline Owned owned;

// Returns only if the kernel may go on.
void judge_access(const void* address, std::size_t bytes, bool writes);
[[noreturn]] void fail_misaligned(const void* address, std::size_t alignment);

// False if malloc in a kernel did not give this address.
bool remove_from_heap(void* memory);

}  // namespace cuda_emu
