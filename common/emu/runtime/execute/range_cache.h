// Caches, for each instruction, the ranges of memory in which its accesses need no check.
// Blocks that run at CheckLevel::cached owe their speed to this.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "observer.h"
#include "thread_tables.h"

namespace cuda_emu {

// An instruction has a slot for each piece of memory of this size.
inline constexpr std::size_t kPieceBytes = std::size_t{256} << 10U;

// One call of a hook may both read and write, and with any size, as memcpy's does.
CUDA_EMU_INLINE std::uintptr_t range_key(const void* code, AccessKind kind, std::size_t bytes) {
    return reinterpret_cast<std::uintptr_t>(code) * 16 + unit_shift_of(bytes) * std::uintptr_t{2} +
           (stores(kind) ? 1 : 0);
}

// The golden ratio spreads allocations that lie at even distances over all the slots.
CUDA_EMU_INLINE KnownRange& range_slot(std::uintptr_t key, const void* address) {
    const std::uint64_t sum = key + reinterpret_cast<std::uintptr_t>(address) / kPieceBytes;
    return own_tables->ranges[sum * 0x9E3779B97F4A7C15U >> (64 - kRangeCacheBits)];
}

// Null if the access is in none.
CUDA_EMU_INLINE const KnownRange* find_range(const void* address, std::size_t bytes,
                                             const void* code, AccessKind kind) {
    const std::uintptr_t key = range_key(code, kind, bytes);
    const KnownRange& range = range_slot(key, address);
    return range.key == key && range.span.holds(address, bytes) ? &range : nullptr;
}

// For a plain access. If it hits, it is recorded, and its range is copied to the inline cache.
CUDA_EMU_INLINE bool hits_range_cache(const void* address, std::size_t bytes, const void* code,
                                      AccessKind kind, CachedRange* inline_slot) {
    const KnownRange* range = find_range(address, bytes, code, kind);
    if (range == nullptr) return false;
    const auto begin = reinterpret_cast<std::uintptr_t>(range->span.begin);
    own_tables->last_inline_slot = std::max(own_tables->last_inline_slot, inline_slot);
    if (!range->used.exist()) {
        if (inline_slot != nullptr) *inline_slot = {begin, range->span.bytes - bytes + 1};
        return true;
    }
    const unsigned shift = unit_shift_of(bytes);
    if (reinterpret_cast<std::uintptr_t>(address) % (1U << shift) != 0) return false;
    range->used.add(address, bytes, shift);
    // It must start where a word of the bits does.
    const std::size_t skipped = round_up(begin, kWordBits << shift) - begin;
    if (inline_slot != nullptr && skipped + bytes <= range->span.bytes) {
        const std::size_t end = range->span.bytes - skipped - bytes + 1;
        *inline_slot = {begin + skipped, 0,
                        static_cast<std::uint32_t>(std::min<std::size_t>(end, UINT32_MAX)),
                        static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(code)),
                        &range->used.word_of((begin + skipped) >> shift)};
    }
    return true;
}

// For an access that the program's own test has passed on. False if it is not in the slot's range.
template <std::size_t Bytes>
CUDA_EMU_INLINE bool record_in_slot(const CachedRange& slot, std::size_t offset, const void* code) {
    if (offset >= slot.recording_end || offset % Bytes != 0 ||
        slot.code != static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(code)))
        return false;
    slot.bits[offset / Bytes / kWordBits] |= BitWord{1} << offset / Bytes % kWordBits;
    return true;
}

// What must be made ready in `whole`, so that a range can be cached for the access. That is its
// piece, and the gap between that and its instruction's latest range, if this is near. So the range
// of a loop with a long stride soon holds all that it walks through.
Span span_to_cache(const Access& access, const Span& whole);

// For accesses like this one, on this host thread. The span is joined to the latest range, if they
// meet.
void cache_range(const Access& access, const Span& whole, Span span, UsedBits used);
void flush_range_cache();
// The inline cache is flushed too.
void forget_ranges_of_shared_memory();

}  // namespace cuda_emu
