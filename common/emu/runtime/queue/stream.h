// Streams and events: CUDA's rules for what comes after what.
#pragma once

#include <cstdint>
#include <memory>

#include "capture.h"
#include "command.h"

namespace cuda_emu {

class Stream {
  public:
    // The legacy default stream and the blocking ones of its device wait for each other. A branch
    // is part of a graph, and waits for no other stream by itself.
    enum class Kind : std::uint8_t { legacy, blocking, non_blocking, branch };

    // It has a name, or else the address of the call that created it.
    Stream(int device, Kind kind, const char* name, const void* creation = nullptr);

    Stream(const Stream&) = delete;
    Stream& operator=(const Stream&) = delete;
    ~Stream();

    int device() const { return device_; }
    Kind kind() const { return kind_; }
    const Timeline& timeline() const { return *timeline_; }

    // All that its next command will come after.
    VectorClock earlier_work() const;
    void wait_for(const VectorClock& work);
    // Whether all that it has been given is among this work, or has been waited for.
    bool ends_before(const VectorClock& work) const;

    // Fills in the work's place in the order, and runs the action as soon as it can. During a
    // capture it only stores the action, and returns work that there is no need to wait for.
    std::shared_ptr<const StreamWork> enqueue(Action action, StreamWork work);

    CapturePoint captured;
    int priority = 0;  // which changes no order here

  private:
    int device_;
    Kind kind_;
    std::shared_ptr<Timeline> timeline_;
    std::uint64_t count_ = 0;
    std::uint64_t last_busy_ = 0;
    VectorClock clock_;
};

Stream& legacy_stream(int device);
Stream& per_thread_stream(int device);
VectorClock all_work_of(int device);
// All that the device is given from now on waits for this work.
void put_before_all_streams(int device, const VectorClock& work);

struct Event {
    int device = 0;
    bool timed = false;
    VectorClock work;                  // that came before its last record
    std::shared_ptr<Instant> reached;  // null until it is recorded
    const void* record = nullptr;      // the return address of that call
    CapturePoint captured;             // in place of those three, if that was during a capture
};

// Whether a GPU could well be busy with this work still, although here it has ended.
bool could_be_running(const VectorClock& work);

// The answer to a query. The first about work that could be running is "no", as it likely would be
// on a GPU, so a program that does not heed the answer is seen not to have waited.
bool ask_if_done(const VectorClock& work);

}  // namespace cuda_emu
