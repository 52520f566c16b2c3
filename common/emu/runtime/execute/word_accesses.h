// Plain loads and stores of 1 to 16 bytes, which are nearly all. Each size has code of its own.
#pragma once

#include <cstddef>

#include "accesses.h"
#include "keep_floats.h"

namespace cuda_emu {

// To the program these are constants, but MinGW reaches them through a pointer, and so gives their
// reads a hook. The tools must hear the same as elsewhere.
template <std::size_t Bytes>
CUDA_EMU_INLINE bool reads_built_in([[maybe_unused]] const void* address,
                                    [[maybe_unused]] CachedRange* inline_slot) {
#ifdef _WIN32
    const bool is_built_in = Bytes == sizeof traces_control_flow
                                 ? address == &traces_control_flow
                                 : span_of(&threadIdx, sizeof threadIdx).holds(address, Bytes) ||
                                       span_of(&blockIdx, sizeof blockIdx).holds(address, Bytes) ||
                                       span_of(&blockDim, sizeof(dim3)).holds(address, Bytes) ||
                                       span_of(&gridDim, sizeof(dim3)).holds(address, Bytes);
    if (is_built_in && inline_slot != nullptr)
        *inline_slot = {reinterpret_cast<std::uintptr_t>(address), 1};
    return is_built_in;
#else
    return false;
#endif
}

// Each of these is a function of its own, so that one case does not pay for the registers of
// another.

template <std::size_t Bytes, AccessKind Kind>
__attribute__((noinline)) void look_at_word(const void* address, const void* code,
                                            CachedRange* inline_slot) {
    keeping_floats<look_at_access>(address, Bytes, code, Kind, inline_slot);
}

template <std::size_t Bytes, AccessKind Kind>
__attribute__((noinline)) void try_shortcut(const void* address, const void* code,
                                            CachedRange* inline_slot) {
    if (!take_shortcut(address, Bytes, code, Kind, inline_slot))
        look_at_word<Bytes, Kind>(address, code, inline_slot);
}

template <std::size_t Bytes>
__attribute__((noinline, flatten)) void read_in_checked_block(const void* address, const void* code,
                                                              CachedRange* inline_slot,
                                                              Worker& worker) {
    const Span span = span_of(address, Bytes);
    if (worker.slice.accesses_left <= 0 || worker.pipeline.is_used() ||
        (worker.store.bytes > 0 && span.overlaps(worker.store.span())) ||
        !observe_usual_read(worker, span.begin, Bytes, code))
        return try_shortcut<Bytes, AccessKind::read>(address, code, inline_slot);
    worker.slice.count(address);
}

template <std::size_t Bytes, AccessKind Kind>
CUDA_EMU_INLINE void on_word(const void* address, const void* code,
                             CachedRange* inline_slot = nullptr) {
    if constexpr (Kind == AccessKind::read) {
        if (reads_built_in<Bytes>(address, inline_slot)) return;
        Worker* worker = running_worker;
        if (worker != nullptr && worker->batch.check_level == CheckLevel::full &&
            !worker->slice.is_on_stack(address))
            return read_in_checked_block<Bytes>(address, code, inline_slot, *worker);
    }
    try_shortcut<Bytes, Kind>(address, code, inline_slot);
}

}  // namespace cuda_emu
