// What the checks know of the blocks that they have seen. Usually there is one such record, and one
// worker at a time adds to it. In a trial each worker has its own: see sampling/trial.h.
#pragma once

#include <cstdint>

#include "checks/bounds.h"
#include "checks/races.h"
#include "sampling/footprints.h"
#include "sampling/read_cache.h"

namespace cuda_emu {

// The part that a block needs even if it is not sampled.
struct Recorder {
    Bounds bounds;
    Footprints footprints;
};

struct Checker : Recorder {
    // 0 for the usual one.
    explicit Checker(unsigned number) : races(number) {}

    Races races;
    ReadCache reads;
    std::uint64_t work = 0;    // of this launch's sampled blocks, but for their reads
    std::uint64_t resets = 0;  // of the cached reads

    // Call it after anything that a cached read depends on may have changed.
    void update_reads() { reads.generation = resets + races.layout(); }
    void forget_reads() {
        ++resets;
        update_reads();
    }

    // For an access that has a region.
    void before_access(Worker& worker, const Access& access) {
        races.before_access(worker, access);
        update_reads();
        if (!stores(access.kind)) add_footprint(access);
    }
    void after_store(const Worker& worker, const Access& access) {
        add_footprint(access);
        races.after_store(worker, access);
        update_reads();
    }
    // After a plain read, with what the check for bounds has returned.
    void cache_read(const Worker& worker, const Access& access, const Span& owned);

  private:
    void add_footprint(const Access& access) {
        if (is_seen_by_streams(*access.region)) footprints.add(access, usage_of(access));
    }
};

}  // namespace cuda_emu
