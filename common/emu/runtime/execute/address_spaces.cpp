#include "../../include/cuda_emu/address_spaces.h"

#include <cstring>

#include "../base/source_lines.h"
#include "../memory/regions.h"
#include "worker.h"

namespace cuda_emu {

bool is_in(AddressSpace space, const volatile void* pointer) {
    Worker* worker = running_worker;
    if (worker == nullptr) return space == AddressSpace::global;
    const void* address = const_cast<const void*>(pointer);
    if (worker->slice.is_on_stack(address)) return space == AddressSpace::local;
    if (space == AddressSpace::local) return false;
    const HooksOff off;
    const Region* shared = worker->shared.nearest(address);
    if (shared != nullptr && shared->span.offset_of(address) <= shared->span.bytes)
        return space == AddressSpace::shared;
    if (space == AddressSpace::shared) return false;
    const std::lock_guard lock(memory_mutex);
    const Region* region = find_region(address);
    const bool is_constant = region != nullptr && region->space == Space::constant;
    return is_constant == (space == AddressSpace::constant);
}

void declare_scratch(const void* storage, std::size_t bytes, const char* signature) {
    constexpr std::size_t kMostBytesOfNoStorage = 8;
    Worker* worker = running_worker;
    if (worker == nullptr || worker->grid->is_of_library) return;
    const HooksOff off;
    if (!worker->slice.is_on_stack(storage)) {
        // It reads only what its threads have stored, unless some of them never come.
        if (std::strstr(signature, "BlockReduce") == nullptr)
            worker->shared.add_scratch(span_of(storage, bytes));
    } else if (bytes > kMostBytesOfNoStorage && worker->warp_count > 1 &&
               std::strstr(signature, "TempStorage") != nullptr) {
        fail_kernel(
            *worker, kBadCall,
            running_thread_text(*worker) +
                " gives CUB a TempStorage that is a local variable, so that each thread has "
                "its own: declare it __shared__",
            cudaErrorLaunchFailure);
    }
}

std::uint32_t shared_address_of(const volatile void* pointer) {
    Worker* worker = running_worker;
    const HooksOff off;
    return worker != nullptr ? worker->shared.address_of(const_cast<const void*>(pointer)) : 0;
}

void* pointer_to_shared(std::uint32_t address, CallSite site) {
    Worker* worker = running_worker;
    const HooksOff off;
    if (worker == nullptr) stop(kBadCall, "host code used a shared address at " + text_of(site));
    if (void* pointer = worker->shared.pointer_at(address)) return pointer;
    fail_kernel(
        *worker, kBadAccess,
        format("%s used the shared address 0x%x at %s, which is out of bounds of all its "
               "block's shared memory. Take the address from __cvta_generic_to_shared, "
               "with a pointer into a __shared__ variable, and add offsets in bytes",
               running_thread_text(*worker).c_str(), address, running_text_of(site).c_str()),
        cudaErrorIllegalAddress);
}

void* pointer_to_global(std::uintptr_t address, CallSite site) {
    void* pointer = __cvta_global_to_generic(address);
    if (is_in(AddressSpace::shared, pointer) || is_in(AddressSpace::local, pointer)) {
        fail_call("a .global instruction", site,
                  "with a pointer to shared memory or to a local variable. Leave .global out, or "
                  "use .shared with an address from __cvta_generic_to_shared",
                  cudaErrorIllegalAddress);
    }
    return pointer;
}

}  // namespace cuda_emu
