// The blocks that sampling leaves out. Their bounds are checked as always. Their stores count as
// setting all the memory around them, and the checks for missing waits hear which bytes they used.
#pragma once

#include <memory>
#include <vector>

#include "bounds.h"
#include "footprints.h"
#include "stream_waits.h"
#include "unset.h"

namespace cuda_emu {

class Unwatched {
  public:
    Unwatched(UnsetMemory& unset, StreamWaits& stream_waits)
        : unset_(unset), stream_waits_(stream_waits) {}

    // Any worker may call these two.
    void before_access(Worker& worker, Access& access);
    void after_store(const Worker& worker, const Access& access);

    // Tells the tools what all workers have done, and must come after their windows are closed.
    void gather();

  private:
    struct OfWorker {
        Bounds bounds;
        Footprints footprints;
    };
    OfWorker& of(const Worker& worker);
    Footprint* note(const Worker& worker, const Access& access, Usage usage);

    UnsetMemory& unset_;
    StreamWaits& stream_waits_;
    const bool all_checks_ = checks_order();
    std::vector<std::unique_ptr<OfWorker>> workers_{settings().threads};
};

}  // namespace cuda_emu
