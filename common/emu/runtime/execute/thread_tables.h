// What each host thread remembers of the program's loads and stores. range_cache.h and host_code.h
// say how the tables are used.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../../include/cuda_emu/access.h"
#include "../../include/cuda_emu/inline_cache.h"
#include "../base/per_thread.h"
#include "../base/span.h"
#include "used_bits.h"

namespace cuda_emu {

struct Region;

struct CachedRange {
    std::uintptr_t begin = 0;
    std::size_t end = 0;  // of the offsets at which a whole access fits

    // Of a range in which accesses are recorded. Its `end` is 0, so that each comes to the hook.
    std::uint32_t recording_end = 0;
    std::uint32_t code = 0;  // the low half
    BitWord* bits = nullptr;

    const void* address_at(std::size_t offset) const {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): the program's own address, put together again
        return reinterpret_cast<const void*>(begin + offset);
    }
};
static_assert(sizeof(CachedRange) == kInlineCacheSlotBytes);

// Where one instruction's accesses need no check, though they may have to be recorded.
struct KnownRange {
    std::uintptr_t key = 0;
    Span span;
    UsedBits used;
    Region* region = nullptr;
};

struct Harmless {
    std::uint64_t version = 0;
    Span span;
};

inline constexpr unsigned kRangeCacheBits = 12;
inline constexpr std::size_t kRangeCacheSlots = std::size_t{1} << kRangeCacheBits;
inline constexpr std::size_t kHarmlessSlots = 256;

struct ThreadTables {
    KnownRange ranges[kRangeCacheSlots];
    // So that closing costs no more than opening did.
    std::uint16_t filled_slots[kRangeCacheSlots] = {};
    std::size_t filled_slot_count = 0;
    CachedRange* last_inline_slot = nullptr;  // of those that have been filled

    Harmless harmless_spans[2][kHarmlessSlots];
    bool is_of_main_thread = false;
};

extern "C" {
extern CUDA_EMU_LARGE_PER_THREAD ThreadTables cuda_emu_thread_tables;
// Copies of known ranges, which the program's own code tests where it can.
extern CUDA_EMU_NATIVE_PER_THREAD CachedRange cuda_emu_inline_cache[kInlineCacheSlots];
// Where those are, for a shared library's code.
extern CUDA_EMU_SMALL_PER_THREAD CachedRange* cuda_emu_own_inline_cache;
}

// Until a thread has called find_own_tables, it reads these, in which every look misses.
inline ThreadTables empty_tables;
inline CachedRange empty_inline_cache[kInlineCacheSlots];

inline thread_local ThreadTables* own_tables = &empty_tables;

// Call it before writing to either kind of table.
void find_own_tables();

}  // namespace cuda_emu
