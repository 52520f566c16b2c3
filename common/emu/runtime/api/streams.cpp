// The runtime API: streams and events.
#include <chrono>
#include <cstdint>
#include <iterator>
#include <map>
#include <utility>

#include "../base/lasting.h"
#include "../base/source_lines.h"
#include "call.h"

using namespace cuda_emu;

namespace {

// A handle is a number that is never given out twice, so a destroyed one is always known.
struct Handles {
    std::uintptr_t last = 0x1000;
    std::map<const void*, Stream> streams;
    std::map<const void*, Event> events;
};

template <typename Handle>
Handle new_handle() {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): never dereferenced
    return reinterpret_cast<Handle>(lasting<Handles>().last += 0x10);
}

template <typename Object>
Object& find_by_handle(std::map<const void*, Object>& all, const void* handle, const char* kind) {
    require(handle != nullptr, cudaErrorInvalidResourceHandle);
    const auto found = all.find(handle);
    if (found == all.end()) {
        refuse_mistake(format("a call was given %s that was destroyed, or never created", kind),
                       cudaErrorInvalidResourceHandle);
    }
    return found->second;
}

Stream& created_stream(cudaStream_t handle) {
    return find_by_handle(lasting<Handles>().streams, handle, "a stream");
}

Event& event_of(cudaEvent_t handle) {
    return find_by_handle(lasting<Handles>().events, handle, "an event");
}

// "Not ready" is an answer, so it does not become the last error.
template <typename Find>
cudaError_t poll(const Find& work_and_device) {
    bool is_done = false;
    const cudaError_t status = call([&] {
        const auto [work, device] = work_and_device();
        is_done = ask_if_done(work);
        if (is_done) synchronise(work, device);
    });
    return status != cudaSuccess || is_done ? status : cudaErrorNotReady;
}

cudaError_t add_callback(const Work& work, const Callback& callback) {
    return call([&] {
        require(callback.function != nullptr || callback.function_with_status != nullptr);
        Stream& stream = stream_of(callback.stream);
        const Device& own = device(stream.device());
        stream.enqueue(callback, work);
        require(!own.fault_seen, own.fault);
    });
}

void name_unreached(const Event& event, const void* call) {
    const std::string& line = line_of(call);
    const std::string& recorded = line_of(event.record);
    report({"missing wait",
            true,
            {line, recorded},
            "at " + line + ", cudaEventElapsedTime needs the event that was recorded at " +
                recorded +
                ", but the host has not waited for the work before it, so a GPU may give an error "
                "and no time",
            "Call cudaEventSynchronize on that event first.",
            1});
}

}  // namespace

Stream& cuda_emu::stream_of(cudaStream_t handle) {
    if (handle == nullptr || handle == cudaStreamLegacy) return legacy_stream(current_device);
    return handle == cudaStreamPerThread ? per_thread_stream(current_device)
                                         : created_stream(handle);
}

void cuda_emu::destroy_streams_and_events(int device) {
    auto& [last, streams, events] = lasting<Handles>();
    for (auto i = streams.begin(); i != streams.end();)
        i = i->second.device() == device ? streams.erase(i) : std::next(i);
    for (auto i = events.begin(); i != events.end();)
        i = i->second.device == device ? events.erase(i) : std::next(i);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int /*priority*/) {
    const void* creation = __builtin_return_address(0);
    return call([&] {
        require(flags <= cudaStreamNonBlocking && stream != nullptr);
        const Stream::Kind kind =
            flags == cudaStreamNonBlocking ? Stream::Kind::non_blocking : Stream::Kind::blocking;
        *stream = new_handle<cudaStream_t>();
        lasting<Handles>().streams.try_emplace(*stream, current_device, kind, nullptr, creation);
    });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
    if (least != nullptr) *least = 0;
    if (greatest != nullptr) *greatest = -5;
    return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    return call([&] {
        created_stream(stream);
        lasting<Handles>().streams.erase(stream);
    });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    return call([&] { synchronise(stream_of(stream).earlier_work(), stream_of(stream).device()); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
    return poll(
        [&] { return std::pair(stream_of(stream).earlier_work(), stream_of(stream).device()); });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
    return call([&] {
        Stream& own = stream_of(stream);
        own.wait_for(event_of(event).work);
    });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                                  unsigned /*flags*/) {
    return add_callback(work_of("a callback"), {nullptr, callback, stream, data});
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
    return add_callback(work_of("a host function"), {function, nullptr, stream, data});
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
    return call([&] {
        require(flags <= (cudaEventBlockingSync | cudaEventDisableTiming) && event != nullptr);
        *event = new_handle<cudaEvent_t>();
        Event& own = lasting<Handles>().events[*event];
        own.device = current_device;
        own.timed = (flags & cudaEventDisableTiming) == 0;
    });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    return call([&] {
        event_of(event);
        lasting<Handles>().events.erase(event);
    });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    const Work work = work_of("cudaEventRecord");
    return call([&] {
        Event& own = event_of(event);
        if (own.device != stream_of(stream).device()) {
            refuse_mistake(format("an event of device %d was recorded in a stream of device %d",
                                  own.device, stream_of(stream).device()),
                           cudaErrorInvalidResourceHandle);
        }
        own.record = work.call;
        own.reached = std::make_shared<Instant>();
        own.work = stream_of(stream).enqueue(Marker{own.reached}, work)->clock;
    });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    return call([&] {
        const Event own = event_of(event);  // another thread may destroy it during the wait
        synchronise(own.work, own.device);
    });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
    return poll([&] { return std::pair(event_of(event).work, event_of(event).device); });
}

cudaError_t cudaEventElapsedTime(float* elapsed_ms, cudaEvent_t start, cudaEvent_t stop) {
    const void* caller = __builtin_return_address(0);
    return call([&] {
        require(elapsed_ms != nullptr);
        const Event& first = event_of(start);
        const Event& last = event_of(stop);
        require(first.timed && first.reached && last.timed && last.reached &&
                    first.device == last.device,
                cudaErrorInvalidResourceHandle);
        require(first.work.is_done() && last.work.is_done(), cudaErrorNotReady);
        if (const Event& later = *first.reached > *last.reached ? first : last;
            could_be_running(later.work))
            name_unreached(later, caller);
        note_once(
            "cudaEventElapsedTime gives this CPU's times, which tell nothing about a GPU. To "
            "compare kernels, use `make profile`.");
        *elapsed_ms =
            std::chrono::duration<float, std::milli>(*last.reached - *first.reached).count();
    });
}
