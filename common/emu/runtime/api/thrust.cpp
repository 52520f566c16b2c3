// The runtime's part of the system on which the toolkit's Thrust runs. See
// cuda_emu/thrust_system.h.
#include "../../include/cuda_emu/thrust.h"

#include <new>

#include "../../include/cuda_emu/device_library.h"
#include "../base/library_caller.h"
#include "../base/system.h"
#include "../memory/regions.h"
#include "call.h"

namespace cuda_emu {
namespace {

void require_success_for_thrust(cudaError_t status) {
    if (status == cudaSuccess) return;
    const RuntimeLock locked;
    stop(kBadCall, format("Thrust cannot go on after %s", cudaGetErrorName(status)));
}

}  // namespace

ThrustCall::ThrustCall(cudaStream_t stream, Work work) : stream_(stream) {
    const RuntimeLock locked;
    scope_ = new LibraryCallScope;
    scope_->caller.may_copy_padding = work == Work::copy_of_structs;
    if (work == Work::kernel) scope_->caller.stack = call_stack();
}

ThrustCall::~ThrustCall() {
    const RuntimeLock locked;
    delete scope_;
}

void ThrustCall::finish(cudaError_t status) const {
    require_success_for_thrust(status);
    require_success_for_thrust(cudaStreamSynchronize(stream_));
}

void* allocate_for_thrust(std::size_t bytes, ThrustMemory kind) {
    if (in_kernel()) return cuda_emu_malloc(bytes);
    void* memory = nullptr;
    const cudaError_t status = kind == ThrustMemory::managed  ? cudaMallocManaged(&memory, bytes)
                               : kind == ThrustMemory::pinned ? cudaMallocHost(&memory, bytes)
                                                              : cudaMalloc(&memory, bytes);
    if (status == cudaErrorMemoryAllocation) throw std::bad_alloc();
    require_success_for_thrust(status);
    const RuntimeLock locked;
    if (Region* region = find_region(memory)) region->name = "the memory that Thrust allocated";
    return memory;
}

void free_for_thrust(void* memory) {
    if (in_kernel()) return cuda_emu_free(memory);
    cudaFree(memory);
}

}  // namespace cuda_emu
