// The runtime API as kernels have it: their launches, streams, events and last errors.
#include "../../include/cuda_emu/device_runtime.h"

#include <cstring>
#include <set>
#include <utility>

#include "../base/source_lines.h"
#include "../execute/accesses.h"
#include "../execute/child_kernels.h"
#include "../execute/kernel.h"
#include "../execute/thread_pool.h"
#include "launch.h"

namespace cuda_emu {
namespace {

// The host's handles are multiples of 16, so none is ever mistaken for one of these.
constexpr std::uintptr_t kFirstHandle = 0x1008;
constexpr std::uintptr_t kHandleStep = 0x10;
constexpr std::uint64_t kOfBlock = std::uint64_t{1} << 63U;

// A kernel's streams and events are its own.
struct KernelsHandles {
    std::uint64_t owner = 0;  // the serial number of its first block
    std::set<const void*> live;
    bool has_waited_for_event = false;
    std::uintptr_t last = kFirstHandle;
};

// For a call that other blocks could tell the order of. The hooks are off while it lives.
struct OrderedCall {
    OrderedCall() {
        if (std::exchange(handles.owner, worker.first_serial) == worker.first_serial) return;
        handles.live.clear();
        handles.has_waited_for_event = false;
    }

    static Worker& earliest_worker() {
        Worker& worker = *running_worker;
        finish_store(worker);
        await_earlier_blocks(worker);
        return worker;
    }

    Worker& worker = earliest_worker();
    const HooksOff off;
    KernelsHandles& handles = of_running_kernel<KernelsHandles>();
};

ThreadError& error_of_thread(Worker& worker) {
    const HooksOff off;
    return worker.errors[{worker.block, worker.running}];
}

void require_own(const OrderedCall& call, const void* handle, const char* kind, CallSite site) {
    if (call.handles.live.count(handle) != 0) return;
    fail_kernel(call.worker, kBadCall,
                format("%s uses %s at %s that this kernel has not created, or has destroyed: a "
                       "kernel cannot use those of the host or of another kernel",
                       running_thread_text(call.worker).c_str(), kind, text_of(site).c_str()),
                cudaErrorInvalidResourceHandle);
}

// The default stream is one for each block.
ChildStream route_of(const OrderedCall& call, cudaStream_t stream, CallSite site) {
    ChildStream route;
    route.is_tail = stream == cudaStreamTailLaunch;
    route.follows_event = call.handles.has_waited_for_event;
    if (stream == nullptr || stream == cudaStreamLegacy || stream == cudaStreamPerThread) {
        route.stream = kOfBlock | call.worker.block;
    } else if (!route.is_tail && stream != cudaStreamFireAndForget) {
        require_own(call, stream, "a stream", site);
        route.stream = reinterpret_cast<std::uintptr_t>(stream);
    }
    return route;
}

const Region* shared_variable_at(Worker& worker, const void* address) {
    const Region* nearest = worker.shared.nearest(address);
    return nearest != nullptr && nearest->span.holds(address) ? nearest : nullptr;
}

void require_global_memory(Worker& worker, const Grid& child, CallSite site) {
    for (const Elements& elements : child.elements) {
        const void* address = const_cast<const void*>(elements.address);
        const Region* shared = shared_variable_at(worker, address);
        if (shared == nullptr && !worker.slice.is_on_stack(address)) continue;
        fail_kernel(
            worker, kBadAccess,
            format("%s gives '%s', at %s, a pointer to %s, which another kernel cannot "
                   "reach: pass the value, or use memory from cudaMalloc or malloc",
                   running_thread_text(worker).c_str(), child.name, text_of(site).c_str(),
                   shared != nullptr ? shared->name.c_str() : "a variable of its own thread"),
            cudaErrorIllegalAddress);
    }
}

struct CopyByKernel {
    void* to;
    const void* from;
    int value;
    std::size_t bytes;
    const void* code;
};

// As on a GPU, a kernel's copy is a kernel too.
void copy_by_kernel(const void* arguments) {
    CopyByKernel copy{};
    std::memcpy(&copy, arguments, sizeof copy);
    on_access_by(copy.code, copy.from, copy.bytes, AccessKind::read);
    on_access_by(copy.code, copy.to, copy.bytes, AccessKind::write);
    std::memmove(copy.to, copy.from, copy.bytes);
}

void fill_by_kernel(const void* arguments) {
    CopyByKernel fill{};
    std::memcpy(&fill, arguments, sizeof fill);
    on_access_by(fill.code, fill.to, fill.bytes, AccessKind::write);
    std::memset(fill.to, fill.value, fill.bytes);
}

}  // namespace

void launch_from_kernel(const Kernel& kernel, const Launch& launch) {
    const OrderedCall call;
    Worker& worker = call.worker;
    Grid child = grid_of(kernel, launch);
    const ChildStream route = route_of(call, launch.stream, launch.site);
    if (const std::string refusal = admit(child, worker.grid->device, launch.site);
        !refusal.empty()) {
        note_once(refusal);
        ThreadError& own = error_of_thread(worker);
        own.code = cudaErrorInvalidConfiguration;
        ++own.unread_refusals;
        count_unread_refusal(refusal, text_of(launch.site), kernel.name);
        return;
    }
    require_global_memory(worker, child, launch.site);
    add_child(worker, std::move(child), route, launch.site);
}

cudaError_t device_runtime::last_error(bool resets) {
    Worker& worker = *running_worker;
    if (const HooksOff off; worker.errors.empty()) return cudaSuccess;
    ThreadError& own = error_of_thread(worker);
    if (own.unread_refusals > 0) {
        const OrderedCall call;
        forgive_refusals(std::exchange(own.unread_refusals, 0));
    }
    const cudaError_t code = own.code;
    if (resets) own.code = cudaSuccess;
    return code;
}

cudaError_t device_runtime::record(cudaError_t error) {
    return error_of_thread(*running_worker).code = error;
}

cudaError_t device_runtime::current_device(int& device) {
    device = running_worker->grid->device;
    return cudaSuccess;
}

cudaError_t device_runtime::device_count(int& count) {
    count = settings().devices;
    return cudaSuccess;
}

cudaError_t device_runtime::attribute(int& value, cudaDeviceAttr which, int device) {
    if (device < 0 || device >= settings().devices) return record(cudaErrorInvalidDevice);
    const HooksOff off;
    value = cuda_emu::attribute(which);
    return cudaSuccess;
}

void* device_runtime::new_handle() {
    const OrderedCall call;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): never dereferenced
    void* handle = reinterpret_cast<void*>(call.handles.last += kHandleStep);
    call.handles.live.insert(handle);
    return handle;
}

cudaError_t device_runtime::destroy_handle(const void* handle) {
    if (const OrderedCall call; call.handles.live.erase(handle) != 0) return cudaSuccess;
    return record(cudaErrorInvalidValue);
}

// Children run in the order of their launches, which is all that an event could ask for.
cudaError_t device_runtime::use_event(cudaEvent_t event, cudaStream_t stream, bool waits,
                                      CallSite site) {
    const OrderedCall call;
    require_own(call, event, "an event", site);
    route_of(call, stream, site);
    call.handles.has_waited_for_event |= waits;
    return cudaSuccess;
}

cudaError_t device_runtime::transfer(void* to, const void* from, int value, size_t bytes,
                                     cudaStream_t stream, CallSite site) {
    const CopyByKernel copy = {to, from, value, bytes, __builtin_return_address(0)};
    const OrderedCall call;
    Grid child;
    child.name = from != nullptr ? "cudaMemcpyAsync" : "cudaMemsetAsync";
    child.body = from != nullptr ? copy_by_kernel : fill_by_kernel;
    child.arguments.assign(reinterpret_cast<const char*>(&copy), sizeof copy);
    child.elements = {{to}, {from}};
    child.device = call.worker.grid->device;
    require_global_memory(call.worker, child, site);
    add_child(call.worker, std::move(child), route_of(call, stream, site), site);
    return cudaSuccess;
}

}  // namespace cuda_emu
