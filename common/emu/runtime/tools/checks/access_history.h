// Who has touched each cell of memory during this launch. A cell is as large as the accesses to its
// page allow, so that neighbouring bytes are told apart and whole words cost no more than they
// must.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "../../memory/regions.h"
#include "happens_before.h"

namespace cuda_emu {

struct Instruction;

// The number of an AccessEvent, above that of a thread. Later events have higher numbers, and 0 is
// none.
using Stamp = std::uint32_t;
inline constexpr unsigned kThreadBits = 10;
static_assert(1U << kThreadBits == kMostThreads);

// How a store came about.
enum StoreKind : std::uint8_t {
    kChanged = 1,    // it changed the value
    kRepeated = 2,   // it stored what another thread had just stored
    kSignalled = 4,  // it was its thread's first store after a fence
    kStoreKinds = 8,
};

// An instruction, run at one time by any threads of a block.
struct AccessEvent {
    Time time;
    std::uint64_t block;
    Instruction* instruction;
    unsigned store_kind;
};

// Of several readers or atomics with no order between them, the first is kept. A thread runs until
// it must wait, so a store that races with any of them nearly always races with the first. For
// shared memory, and where lanes are interleaved, the last reader of another thread is kept too.
enum Role : std::uint8_t { kWriter, kReader, kLastReader, kAtomic, kRoles };

struct Cells : ShadowPage {
    std::uint64_t era = 0;
    unsigned shift = 0;  // a cell has 2^shift bytes
    std::size_t bytes = 0;
    Stamp* stamps[kRoles] = {};
};

class History {
  public:
    // `checker` is 0 except in a trial.
    History(bool of_shared_memory, unsigned checker)
        : of_shared_memory_(of_shared_memory), checker_(checker) {}

    void forget();
    void free_memory();
    void begin_block();
    void barrier();

    Shadow& shadow_of(Region& region) const {
        return checker_ == 0 || of_shared_memory_ ? region.race_shadow
                                                  : region.trial_shadows[checker_ - 1];
    }
    // For a range within one page. It may forget everything to make room, so ask for it before
    // making a stamp.
    Cells& cells_at(Region& region, std::size_t offset, std::size_t bytes) {
        auto& cells = shadow_of(region).at<Cells>(offset, region.span.bytes);
        if (cells.era != era_ || ((offset | bytes) & ((1U << cells.shift) - 1)) != 0 || is_full_)
            prepare(cells, region, offset, bytes);
        return cells;
    }
    Stamp* stamps_for(Cells& cells, Role role) {
        return cells.stamps[role] != nullptr ? cells.stamps[role] : add_role(cells, role);
    }
    // Whether it has had to do that, since it was last told to forget.
    bool was_short() const { return was_short_; }
    std::uint64_t era() const { return era_; }
    // Grows whenever any page's stamps move.
    std::uint64_t layout() const { return layout_; }

    // Add a thread's number to the result.
    __attribute__((noinline)) Stamp stamp_for(const AccessEvent& event);
    const AccessEvent& event_of(Stamp stamp) const { return events_[(stamp >> kThreadBits) - 1]; }
    static unsigned thread_of(Stamp stamp) { return stamp % kMostThreads; }
    Moment moment_of(Stamp stamp) const {
        return {event_of(stamp).time, event_of(stamp).block, thread_of(stamp)};
    }

    // Whether there is no such access, or it is this thread's, or a barrier lies between.
    bool is_plainly_over(Stamp stamp, unsigned thread) const {
        return stamp < first_alive_ || (stamp >= first_of_block_ &&
                                        (stamp < first_of_phase_ || thread_of(stamp) == thread));
    }

    Stamp first_of_block() const { return first_of_block_; }
    Stamp first_of_phase() const { return first_of_phase_; }  // since the last barrier

  private:
    __attribute__((noinline)) void prepare(Cells& cells, const Region& region, std::size_t offset,
                                           std::size_t bytes);
    __attribute__((noinline)) Stamp* add_role(Cells& cells, Role role);
    Stamp* take_stamps(std::size_t count);
    void make_room();
    Stamp next_stamp() const { return static_cast<Stamp>(events_.size() + 1) << kThreadBits; }

    bool of_shared_memory_;
    unsigned checker_;
    bool was_short_ = false;
    std::uint64_t era_ = 0;  // cells of any other are empty
    std::uint64_t layout_ = 0;
    Stamp first_alive_ = 1;
    Stamp first_of_block_ = 0;
    Stamp first_of_phase_ = 0;
    std::vector<AccessEvent> events_;

    std::vector<Span> slabs_;
    std::size_t slabs_used_ = 0;
    Span unused_;  // of the last slab in use
    bool is_full_ = true;
};

}  // namespace cuda_emu
