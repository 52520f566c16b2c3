// The runtime API: streams and events. Work is done as it is enqueued, so a stream is only a name
// to be checked, and an event only a time.
#include <chrono>
#include <cstdint>
#include <iterator>
#include <map>

#include "machine.h"
#include "messages.h"

using namespace cuda_emu;

namespace {

struct Handle {
    bool is_event = false;
    int device = 0;
    bool timed = false;
    bool recorded = false;
    std::chrono::steady_clock::time_point time;
};

// A handle is a number that is never given out twice, so a destroyed one is always known.
std::map<std::uintptr_t, Handle>& handles() {
    static auto* const all = new std::map<std::uintptr_t, Handle>;
    return *all;
}

std::uintptr_t last = 0x1000;

template <typename Pointer>
void create(Pointer* result, bool is_event, bool timed) {
    require(result != nullptr);
    handles()[last += 0x10] = {is_event, current_index(), timed, false, {}};
    *result =
        reinterpret_cast<Pointer>(last);  // NOLINT(performance-no-int-to-ptr): never dereferenced
}

Handle& find(const void* pointer, bool is_event) {
    require(pointer != nullptr, cudaErrorInvalidResourceHandle);
    const auto found = handles().find(reinterpret_cast<std::uintptr_t>(pointer));
    if (found == handles().end() || found->second.is_event != is_event) {
        refuse_mistake(format("a call was given %s that was destroyed, or never created",
                              is_event ? "an event" : "a stream"),
                       cudaErrorInvalidResourceHandle);
    }
    return found->second;
}

bool is_default(cudaStream_t stream) {
    return stream == nullptr || stream == cudaStreamLegacy || stream == cudaStreamPerThread;
}

int device_of(cudaStream_t stream) {
    return is_default(stream) ? current_index() : find(stream, false).device;
}

cudaError_t destroy(const void* pointer, bool is_event) {
    return call([&] {
        find(pointer, is_event);
        handles().erase(reinterpret_cast<std::uintptr_t>(pointer));
    });
}

}  // namespace

void cuda_emu::require_stream(cudaStream_t stream) { device_of(stream); }

void cuda_emu::require_stream_of_current_device(cudaStream_t stream) {
    if (device_of(stream) == current_index()) return;
    refuse_mistake(format("a kernel was launched on device %d with a stream of device %d",
                          current_index(), device_of(stream)),
                   cudaErrorInvalidResourceHandle);
}

void cuda_emu::destroy_streams_and_events(int device) {
    for (auto i = handles().begin(); i != handles().end();) {
        i = i->second.device == device ? handles().erase(i) : std::next(i);
    }
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int /*priority*/) {
    return call([&] {
        require(flags <= cudaStreamNonBlocking);
        create(stream, false, false);
    });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
    if (least != nullptr) *least = 0;
    if (greatest != nullptr) *greatest = -5;
    return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) { return destroy(stream, false); }

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    return call([&] { synchronise(device_of(stream)); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) { return cudaStreamSynchronize(stream); }

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
    return call([&] {
        require_stream(stream);
        find(event, true);
    });
}

// The program's own functions run outside the turn, since they may wait for its other threads.
cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                                  unsigned /*flags*/) {
    const cudaError_t status = cudaStreamSynchronize(stream);
    callback(stream, status, data);
    return status;
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
    const cudaError_t status = cudaStreamSynchronize(stream);
    if (status == cudaSuccess) function(data);
    return status;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
    return call([&] {
        require(flags <= (cudaEventBlockingSync | cudaEventDisableTiming));
        create(event, true, (flags & cudaEventDisableTiming) == 0);
    });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) { return destroy(event, true); }

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    return call([&] {
        Handle& handle = find(event, true);
        if (handle.device != device_of(stream)) {
            refuse_mistake(format("an event of device %d was recorded in a stream of device %d",
                                  handle.device, device_of(stream)),
                           cudaErrorInvalidResourceHandle);
        }
        handle.recorded = true;
        handle.time = std::chrono::steady_clock::now();
    });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    return call([&] { synchronise(find(event, true).device); });
}

cudaError_t cudaEventQuery(cudaEvent_t event) { return cudaEventSynchronize(event); }

cudaError_t cudaEventElapsedTime(float* elapsed_ms, cudaEvent_t start, cudaEvent_t stop) {
    return call([&] {
        require(elapsed_ms != nullptr);
        const Handle& first = find(start, true);
        const Handle& last = find(stop, true);
        require(first.timed && first.recorded && last.timed && last.recorded &&
                    first.device == last.device,
                cudaErrorInvalidResourceHandle);
        *elapsed_ms = std::chrono::duration<float, std::milli>(last.time - first.time).count();
    });
}
