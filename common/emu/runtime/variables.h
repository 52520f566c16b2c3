// The variables that a block has to itself: its shared memory, static and dynamic.
#pragma once

#include <cstddef>
#include <string>

#include "memory.h"

namespace cuda_emu {

struct BlockVariable {
    Span span;
    const char* name;  // null for the dynamic shared memory
};

std::string name_of(const BlockVariable& variable);

// The one that holds the address, or else the one that it most likely strayed from, or null.
const BlockVariable* nearest_block_variable(const void* address);

// Forgets the last block's variables, and poisons this one's.
void begin_block_variables(std::size_t dynamic_bytes, std::size_t most_bytes);

}  // namespace cuda_emu
