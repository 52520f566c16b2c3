// What happens at each load and store, whichever hook reports it.
//
// A hook comes before its access, so a store's value is not known yet. The worker keeps the store,
// and tells the tools of it once the thread has moved on.
#pragma once

#include <cstddef>

#include "../base/turn.h"
#include "host_code.h"
#include "worker.h"

namespace cuda_emu {

void access_in_kernel(Worker& worker, const void* address, std::size_t bytes, const void* code,
                      AccessKind kind);
void tell_of_store(Worker& worker);

inline void finish_store(Worker& worker) {
    if (worker.store.bytes > 0) tell_of_store(worker);
}

// Inlined into each hook, so that the return address is in the program's code.
__attribute__((always_inline)) inline void on_access(const volatile void* address,
                                                     std::size_t bytes, AccessKind kind) {
    const void* plain = const_cast<const void*>(address);
    if (Worker* worker = running_worker) {
        if (worker->slice.stack.holds(plain) || bytes == 0) return;
        if (kind == AccessKind::read && __builtin_constant_p(bytes) &&
            worker->slice.accesses_left > 0 && !worker->pipeline.is_used() &&
            (worker->store.bytes == 0 || !span_of(plain, bytes).overlaps(worker->store.span())))
            return observe_read(*worker, static_cast<const char*>(plain), bytes,
                                __builtin_return_address(0));
        access_in_kernel(*worker, plain, bytes, __builtin_return_address(0), kind);
    } else {
        access_on_host(plain, bytes, __builtin_return_address(0), kind);
    }
}

void require_alignment(Worker& worker, const void* address, std::size_t alignment);

}  // namespace cuda_emu
