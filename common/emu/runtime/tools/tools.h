// All the tools, and what tools.cpp and sampling/batches.cpp both know of the running launch.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "../base/settings.h"
#include "../base/singleton.h"
#include "../execute/observer.h"
#include "checker.h"
#include "checks/host_races.h"
#include "checks/stream_races.h"
#include "checks/uninitialized.h"
#include "profile/estimate.h"
#include "profile/profile.h"
#include "repeats/repeats.h"
#include "sampling/sampling.h"
#include "sampling/trial.h"
#include "sampling/watched_code.h"

namespace cuda_emu {

struct Tools {
    Tools();

    const bool all = checks_order();
    const bool samples = !all || settings().checks != Checks::full;
    bool wants_profile = settings().profiles();
    bool profiles = wants_profile;  // this command

    Checker checker{0};
    std::vector<std::unique_ptr<Recorder>> recorders{settings().threads};  // of the other workers
    Recorder& recorder_of(const Worker& worker) {
        if (worker.number == 0) return checker;
        std::unique_ptr<Recorder>& own = recorders[worker.number];
        if (!own) own = std::make_unique<Recorder>();
        return *own;
    }

    UninitializedCheck uninitialized;
    StreamRaces stream_races;
    HostRaces host_races;
    Sampling sampling;
    WatchedCode watched;
    Trial trial{uninitialized};
    Profile profile;
    Estimate estimate;
    Repeats repeats;
    LaunchOutcome outcome;  // of the running launch

    const StreamWork* command = nullptr;
    CheckLevel level_of_batch = CheckLevel::cached;  // from which a block was singled out
    bool has_sampled = false;
    bool checks_block = false;     // for races and uninitialized memory
    bool has_skipped = false;      // a block of this launch
    bool has_had_trial = false;    // in this launch
    bool lacks_ancestors = false;  // of a child that has been resumed
    bool is_cooperative = false;   // blocks of this launch have been suspended
    std::uint64_t weight = 0;      // of the running block, in an estimate
    std::uint64_t iterations_of_first_thread = 0;
};

// Every event asks for them, so this is quicker than singleton().
inline Tools* made_tools = nullptr;
CUDA_EMU_INLINE Tools& tools() {
    return *(made_tools != nullptr ? made_tools : made_tools = &singleton<Tools>());
}

void begin_checked_block(Tools& own, const Worker& worker);

}  // namespace cuda_emu
