// What happens at each load and store, whichever hook reports it.
//
// A hook comes before its access, so a store's value is not known yet. The worker keeps the store,
// and tells the tools of it once the thread has moved on.
#pragma once

#include <cstddef>

#include "../base/runtime_lock.h"
#include "host_code.h"
#include "host_range_cache.h"
#include "range_cache.h"
#include "worker.h"

namespace cuda_emu {

void access_in_kernel(Worker& worker, const void* address, std::size_t bytes, const void* code,
                      AccessKind kind);
void tell_of_store(Worker& worker);

inline void finish_store(Worker& worker) {
    if (worker.store.bytes > 0) tell_of_store(worker);
}

// Deals with an access that has nothing to look into, and calls no function. False for any other.
CUDA_EMU_INLINE bool take_shortcut(const void* address, std::size_t bytes, const void* code,
                                   AccessKind kind, CachedRange* inline_slot) {
    Worker* worker = running_worker;
    if (worker == nullptr) {
        return (inline_slot == nullptr || --host_accesses_before_fill != 0) &&
               is_known_harmless(address, bytes, code, kind);
    }
    if (worker->slice.is_on_stack(address) || bytes == 0) return true;
    if (worker->batch.check_level == CheckLevel::cached || worker->batch.is_trial)
        return is_plain(kind) && hits_range_cache(address, bytes, code, kind, inline_slot);
    return false;
}

// For any access that has no shortcut.
void look_at_access(const void* address, std::size_t bytes, const void* code, AccessKind kind,
                    CachedRange* inline_slot);

__attribute__((noinline)) void on_access_by(const void* code, const volatile void* address,
                                            std::size_t bytes, AccessKind kind);

// Inlined into each hook, so that the return address is in the program's code.
CUDA_EMU_INLINE void on_access(const volatile void* address, std::size_t bytes, AccessKind kind) {
    on_access_by(__builtin_return_address(0), address, bytes, kind);
}

void require_alignment(Worker& worker, const void* address, std::size_t alignment);

}  // namespace cuda_emu
