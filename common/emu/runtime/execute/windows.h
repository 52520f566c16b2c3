// A window is a range of memory in which an instruction's plain accesses need no look from the
// tools. Blocks that run at the quick pace owe their speed to these.
#pragma once

#include <cstddef>
#include <cstdint>

#include "observer.h"
#include "thread_tables.h"

namespace cuda_emu {

// No window reaches across a multiple of this.
inline constexpr std::size_t kWindowBytes = std::size_t{256} << 10U;

// Calls of hooks are seldom less than 8 bytes apart. Counting in bytes saves each hook three
// shifts.
template <typename Slot>
CUDA_EMU_INLINE Slot& slot_in(Slot* slots, const void* address, const void* code) {
    const std::uintptr_t hash = reinterpret_cast<std::uintptr_t>(address) / (kWindowBytes / 8) ^
                                reinterpret_cast<std::uintptr_t>(code);
    const std::size_t eight_times_index = hash & (kWindowSlots - 1) * 8;
    return *reinterpret_cast<Slot*>(reinterpret_cast<char*>(slots) +
                                    eight_times_index * (sizeof(Slot) / 8));
}

constexpr bool is_word_size(std::size_t bytes) { return bytes <= 16 && (bytes & (bytes - 1)) == 0; }

// An access of any other size counts as one of several single bytes.
CUDA_EMU_INLINE Window& plain_window(const void* address, std::size_t word_bytes, const void* code,
                                     AccessKind kind) {
    return slot_in(own_tables->plain_windows[stores(kind) ? 1 : 0][__builtin_ctzll(word_bytes)],
                   address, code);
}

// `Bytes` is 0 for a hook that is told the size. Null if the access is in no window.
template <std::size_t Bytes>
CUDA_EMU_INLINE const Window* find_window(const void* address, std::size_t bytes, const void* code,
                                          AccessKind kind) {
    const Window& window = plain_window(address, Bytes > 0 ? Bytes : 1, code, kind);
    const std::size_t offset = reinterpret_cast<std::uintptr_t>(address) - window.begin;
    return offset < window.end && (Bytes > 0 || bytes <= window.end - offset) ? &window : nullptr;
}

CUDA_EMU_INLINE bool note_in_window(const void* address, std::size_t bytes, const void* code) {
    const NotingWindow& window = slot_in(own_tables->noting_windows, address, code);
    const std::size_t offset = reinterpret_cast<std::uintptr_t>(address) - window.begin;
    if (window.code != code || offset >= window.end || offset % bytes != 0) return false;
    window.bits[offset / kWordBits] |= ((BitWord{1} << bytes) - 1) << offset % kWordBits;
    return true;
}

// The largest part of `whole` around the address that a window can be.
Span window_around(const Span& whole, const char* address);

// For accesses like this one, on this host thread. `bits` may be null.
void open_window(const Access& access, const Span& span, BitWord* bits);
void close_windows();

}  // namespace cuda_emu
