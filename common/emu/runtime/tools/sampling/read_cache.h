// Most accesses are plain reads with nothing to look into, and finding each tool's records would be
// most of their cost. A cached read keeps those records for one instruction and one page.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../../execute/used_bits.h"
#include "../checks/races.h"

namespace cuda_emu {

struct alignas(128) CachedRead {
    const void* code = nullptr;
    std::uint64_t generation = 0;
    const char* page = nullptr;
    std::size_t end = 0;    // of the offsets at which a whole read fits
    CachedRaceState races;  // with no instruction for a kernel's arguments and constants
    UsedBits used;
};

struct ReadCache {
    static constexpr std::size_t kSlots = 2048;

    std::uint64_t generation = 0;  // a cached read holds only in the one in which it was made
    CachedRead slots[kSlots];

    CachedRead& at(const void* code, const char* address) {
        const auto page = reinterpret_cast<std::uintptr_t>(address) / kShadowPageBytes;
        return slots[(reinterpret_cast<std::uintptr_t>(code) * 9 + page) % kSlots];
    }
};

}  // namespace cuda_emu
