// The loads and stores of host code. Nearly all are of no interest, so each instruction remembers
// where that was last found to be so.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

#include "observer.h"
#include "thread_tables.h"

namespace cuda_emu {

inline Harmless& harmless_for(const void* code, AccessKind kind) {
    return own_tables->harmless_spans[stores(kind) ? 1 : 0]
                                     [reinterpret_cast<std::uintptr_t>(code) / 8 % kHarmlessSlots];
}

// Set while a kernel or a callback has begun and not ended. It hears of every poll, since the host
// may be waiting for that work, and of the other accesses that get a look.
inline std::atomic<void (*)(const void* address, AccessKind kind)> tell_queue{nullptr};
constexpr bool polls(AccessKind kind) {
    return !is_plain(kind) && kind != AccessKind::volatile_write;
}

void look_at_host_access(const void* address, std::size_t bytes, const void* code, AccessKind kind);

CUDA_EMU_INLINE bool is_known_harmless(const void* address, std::size_t bytes, const void* code,
                                       AccessKind kind) {
    const std::uint64_t version = host_watch_version.load(std::memory_order_relaxed);
    if (version == 0) return true;
    const Harmless& known = harmless_for(code, kind);
    return known.version == version && known.span.holds(address, bytes) &&
           (!polls(kind) || tell_queue == nullptr);
}

// Calls a function of the program's, without the runtime lock, as the given work of a stream.
void run_callback(const std::shared_ptr<const StreamWork>& work, const std::function<void()>& call);
bool is_in_callback();
// The running callback, if there is one, has woken another host thread in a way that no hook sees.
void signal_from_callback();

}  // namespace cuda_emu
