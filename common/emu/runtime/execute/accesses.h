// What happens at each load and store, whichever hook reports it.
//
// A hook comes before its access, so a store's value is not known yet. The worker keeps the store,
// and tells the tools of it once the thread has moved on.
#pragma once

#include <cstddef>

#include "../base/turn.h"
#include "host_code.h"
#include "windows.h"
#include "worker.h"

namespace cuda_emu {

void access_in_kernel(Worker& worker, const void* address, std::size_t bytes, const void* code,
                      AccessKind kind);
void tell_of_store(Worker& worker);

inline void finish_store(Worker& worker) {
    if (worker.store.bytes > 0) tell_of_store(worker);
}

// Whether a window lets the access pass. Its instruction's inline window then becomes that one.
template <std::size_t Bytes>
CUDA_EMU_INLINE bool passes_window(const void* address, std::size_t bytes, const void* code,
                                   AccessKind kind, Window* inline_window) {
    if (!is_plain(kind)) return false;
    if (const Window* window = find_window<Bytes>(address, bytes, code, kind)) {
        if (inline_window != nullptr) *inline_window = *window;
        return true;
    }
    return Bytes > 0 && note_in_window(address, bytes, code);
}

// Inlined into each hook, so that the return address is in the program's code. `Bytes` is 0 for a
// hook that is told the size.
template <std::size_t Bytes = 0>
CUDA_EMU_INLINE void on_access(const volatile void* address, std::size_t bytes, AccessKind kind,
                               Window* inline_window = nullptr) {
    const void* plain = const_cast<const void*>(address);
    const void* code = __builtin_return_address(0);
    Worker* worker = running_worker;
    if (worker == nullptr) return access_on_host(plain, bytes, code, kind);
    const Pace pace = worker->stretch.pace;
    if ((pace == Pace::quick && passes_window<Bytes>(plain, bytes, code, kind, inline_window)) ||
        worker->slice.is_on_stack(plain) || bytes == 0)
        return;
    if (Bytes > 0 && kind == AccessKind::read && pace == Pace::watched &&
        worker->slice.accesses_left > 0 && !worker->pipeline.is_used() &&
        (worker->store.bytes == 0 || !span_of(plain, bytes).overlaps(worker->store.span())))
        return observe_read(*worker, static_cast<const char*>(plain), bytes, code);
    access_in_kernel(*worker, plain, bytes, code, kind);
}

void require_alignment(Worker& worker, const void* address, std::size_t alignment);

}  // namespace cuda_emu
