// The runtime API: streams and events.
#include <algorithm>
#include <chrono>
#include <iterator>
#include <map>
#include <utility>

#include "../base/singleton.h"
#include "../base/source_lines.h"
#include "call.h"
#include "handles.h"

using namespace cuda_emu;

namespace {

struct Handles {
    std::map<const void*, Stream> streams;
    std::map<const void*, Event> events;
};

constexpr int kGreatestPriority = -5;

Stream& created_stream(cudaStream_t handle) {
    return find_by_handle(singleton<Handles>().streams, handle, "a stream");
}

Event& event_of(cudaEvent_t handle) {
    return find_by_handle(singleton<Handles>().events, handle, "an event");
}

// For the calls by which the host waits for a stream, or asks about it.
Stream& awaited_stream(cudaStream_t handle) {
    Stream& stream = stream_of(handle);
    if (stream.captured.is_active())
        stream.captured.capture->refuse(
            "the host cannot wait for a stream whose work is only being recorded. Wait after "
            "cudaGraphLaunch",
            cudaErrorStreamCaptureUnsupported);
    refuse_during_capture("a wait for another stream");
    return stream;
}

Event& uncaptured_event(cudaEvent_t handle) {
    Event& event = event_of(handle);
    if (event.captured.is_active())
        event.captured.capture->refuse(
            "the host cannot wait for an event whose record was captured", cudaErrorCapturedEvent);
    if (event.captured.capture) {
        note_once(
            "An event that was recorded during a capture only orders the graph's nodes. To wait "
            "for the graph or to time it, record one after cudaGraphLaunch.");
        throw ApiError{cudaErrorInvalidValue};
    }
    return event;
}

Event& awaited_event(cudaEvent_t handle) {
    Event& event = uncaptured_event(handle);
    refuse_during_capture("a wait for an event");
    return event;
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

cudaError_t add_callback(const StreamWork& work, const Callback& callback) {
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
    report({kMissingWait,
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
    if (handle == nullptr) handle = default_stream;
    if (handle == cudaStreamLegacy) return legacy_stream(current_device);
    return handle == cudaStreamPerThread ? per_thread_stream(current_device)
                                         : created_stream(handle);
}

cudaStream_t cuda_emu::keep_stream(Stream::Kind kind, const char* name, const void* creation) {
    const auto handle = new_handle<cudaStream_t>();
    singleton<Handles>().streams.try_emplace(handle, current_device, kind, name, creation);
    return handle;
}

void cuda_emu::destroy_streams_and_events(int device) {
    auto& [streams, events] = singleton<Handles>();
    for (auto i = streams.begin(); i != streams.end();)
        i = i->second.device() == device ? streams.erase(i) : std::next(i);
    for (auto i = events.begin(); i != events.end();)
        i = i->second.device == device ? events.erase(i) : std::next(i);
}

static cudaError_t create_stream(cudaStream_t* stream, unsigned flags, const void* creation) {
    return call([&] {
        require(flags <= cudaStreamNonBlocking && stream != nullptr);
        const Stream::Kind kind =
            flags == cudaStreamNonBlocking ? Stream::Kind::non_blocking : Stream::Kind::blocking;
        *stream = keep_stream(kind, nullptr, creation);
    });
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
    return create_stream(stream, cudaStreamDefault, __builtin_return_address(0));
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
    return create_stream(stream, flags, __builtin_return_address(0));
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
    const cudaError_t status = create_stream(stream, flags, __builtin_return_address(0));
    if (status != cudaSuccess) return status;
    return call([&] { stream_of(*stream).priority = std::clamp(priority, kGreatestPriority, 0); });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
    return call([&] {
        require(priority != nullptr);
        *priority = stream_of(stream).priority;
    });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
    if (least != nullptr) *least = 0;
    if (greatest != nullptr) *greatest = kGreatestPriority;
    return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    return call([&] {
        created_stream(stream);
        singleton<Handles>().streams.erase(stream);
    });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    return call(
        [&] { synchronise(awaited_stream(stream).earlier_work(), stream_of(stream).device()); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
    return poll([&] {
        return std::pair(awaited_stream(stream).earlier_work(), stream_of(stream).device());
    });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
    return call([&] {
        Stream& own = stream_of(stream);
        if (const CapturePoint& point = event_of(event).captured; point.is_active()) {
            if (own.kind() == Stream::Kind::legacy)
                point.capture->refuse("the default stream cannot join it",
                                      cudaErrorStreamCaptureImplicit);
            own.captured.join(point);
            point.capture->has_blocking_stream |= own.kind() == Stream::Kind::blocking;
            return;
        }
        const Event& awaited = uncaptured_event(event);
        if (own.captured.is_active() && awaited.reached)
            own.captured.capture->refuse("a stream waits for an event that was recorded outside it",
                                         cudaErrorStreamCaptureIsolation);
        own.wait_for(awaited.work);
    });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                                  unsigned /*flags*/) {
    return add_callback(work_of("a callback"), {nullptr, callback, stream, data});
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
    return add_callback(work_of("a host function"), {function, nullptr, stream, data});
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
    return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
    return call([&] {
        require(flags <= (cudaEventBlockingSync | cudaEventDisableTiming) && event != nullptr);
        *event = new_handle<cudaEvent_t>();
        Event& own = singleton<Handles>().events[*event];
        own.device = current_device;
        own.timed = (flags & cudaEventDisableTiming) == 0;
    });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    return call([&] {
        event_of(event);
        singleton<Handles>().events.erase(event);
    });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    const StreamWork work = work_of("cudaEventRecord");
    return call([&] {
        Event& own = event_of(event);
        if (own.device != stream_of(stream).device()) {
            refuse_mistake(format("an event of device %d was recorded in a stream of device %d",
                                  own.device, stream_of(stream).device()),
                           cudaErrorInvalidResourceHandle);
        }
        if (const CapturePoint& point = stream_of(stream).captured; point.is_active()) {
            point.require_unbroken();
            own.captured = point;
            return;
        }
        own.captured = {};
        own.record = work.call;
        own.reached = std::make_shared<Instant>();
        own.work = stream_of(stream).enqueue(Marker{own.reached}, work)->clock;
    });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    return call([&] {
        const Event own = awaited_event(event);  // another thread may destroy it during the wait
        synchronise(own.work, own.device);
    });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
    return poll([&] { return std::pair(awaited_event(event).work, event_of(event).device); });
}

cudaError_t cudaEventElapsedTime(float* elapsed_ms, cudaEvent_t start, cudaEvent_t stop) {
    const void* caller = __builtin_return_address(0);
    return call([&] {
        require(elapsed_ms != nullptr);
        const Event& first = uncaptured_event(start);
        const Event& last = uncaptured_event(stop);
        require(first.timed && first.reached && last.timed && last.reached &&
                    first.device == last.device,
                cudaErrorInvalidResourceHandle);
        require(first.work.is_done() && last.work.is_done(), cudaErrorNotReady);
        if (const Event& later = *first.reached > *last.reached ? first : last;
            could_be_running(later.work))
            name_unreached(later, caller);
        note_once(
            "cudaEventElapsedTime gives this CPU's times, which tell nothing about a GPU. To "
            "compare kernels, use `make profile` or `cuda-emu --profile`.");
        *elapsed_ms =
            std::chrono::duration<float, std::milli>(*last.reached - *first.reached).count();
    });
}
