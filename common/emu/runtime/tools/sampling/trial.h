// The full checks on several cores.
//
// Most kernels have nothing to report. So once a launch's first blocks have shown nothing, the
// workers try the rest at once, each with a checker of its own. Their footprints then show whether
// two of them have met. At that or any other sign of a finding, the memory is put back, and one
// worker runs those blocks in order. So all that is reported is the same as without a trial.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "../checker.h"
#include "../checks/uninitialized.h"
#include "../repeats/snapshot.h"
#include "watched_code.h"

namespace cuda_emu {

class Trial {
  public:
    explicit Trial(UninitializedCheck& uninitialized) : uninitialized_(uninitialized) {}

    // `first` has seen the blocks so far, and `work` is what the rest will do. False if they are
    // not fit for a trial.
    bool begin(const Checker& first, std::uint64_t work);
    // Returns whether it holds. Otherwise it has been undone.
    bool end(const Checker& first, bool is_complete);

    // Any worker may call these, and the last two may give the trial up.
    void begin_block(Worker& worker);
    void end_phase() const;
    void before_access(Worker& worker, Access& access);
    void after_store(Worker& worker, const Access& access);

    // By worker. Some are null.
    const std::vector<std::unique_ptr<Checker>>& checkers() const { return checkers_; }

  private:
    // Only the regions that the first blocks have stored to may be stored to. So a read of any
    // other meets nothing, and needs only its footprint.
    struct Output {
        Region* region;
        Snapshot before;
    };

    bool may_go_unheard(const Worker& worker, const Access& access);
    bool have_checkers_met(const Checker& first) const;

    UninitializedCheck& uninitialized_;
    std::vector<std::unique_ptr<Checker>> checkers_{settings().threads};
    std::vector<char> has_begun_;  // by worker
    std::vector<Output> outputs_;
    // In the same way, where the first blocks have had a barrier between each store to a shared
    // variable and each read, the rest must too. Those reads then need no record.
    bool has_pure_phases_ = false;
    // A loop that waits must be heard of, or its writer would never run. So an instruction's reads
    // go unheard only after its worker has seen a whole block of them.
    std::vector<WatchedCode> watched_{settings().threads};
};

}  // namespace cuda_emu
