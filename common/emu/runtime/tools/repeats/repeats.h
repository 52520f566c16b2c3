// A program that times a kernel launches it again and again. A launch that has the code, the
// arguments and the memory of an earlier one must have its result too, and so need not run.
//
// One launch shows which regions are used. A later one is recorded, with their bytes before and
// after. Any doubt leaves no record: a finding, a side effect, or memory that has taint.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "../../execute/worker.h"
#include "../profile/profile.h"
#include "../sampling/footprints.h"
#include "snapshot.h"

namespace cuda_emu {

// What the other tools have learned from a launch.
struct LaunchOutcome {
    std::uint64_t work = 0;          // in the units of sampling, and as if every block were sampled
    bool is_checked_enough = false;  // more sampling would see no more of it
    bool is_sampled = false;
    bool has_fenced = false;
    FootprintList footprints;
    LaunchCounts counts;
};

class Repeats {
  public:
    // If the launch repeats a recorded one, this gives the memory its result, and returns its
    // outcome. Otherwise the launch must run, and end_launch follow.
    const LaunchOutcome* begin_launch(const Grid& grid, bool is_profiled);
    bool is_running() const { return grid_ != nullptr; }
    void end_launch(LaunchOutcome outcome);

    // How many launches the running one may stand for. Its sampling does the work of all those.
    std::uint64_t stands_for() const { return running_ != nullptr ? running_->stands_for : 1; }

    void forget();
    void forget_released();

  private:
    struct Part {
        Region* region = nullptr;  // it may be gone
        const char* address = nullptr;
        std::uint64_t serial = 0;
        std::uint64_t times_unset = 0;
        Snapshot before;
        Snapshot after;

        bool is_alive() const;
    };
    struct Record {
        std::vector<Part> parts;
        std::size_t bytes = 0;   // of their regions
        std::uint64_t work = 0;  // of one launch
        std::uint64_t last_use = 0;

        // A recording costs time, so it waits until the launches have cost as much. The price
        // rises each time that one has been in vain.
        std::uint64_t work_since_try = 0;
        std::uint64_t price = 1;

        bool has_result = false;
        LaunchOutcome outcome;
        std::uint64_t stands_for = 1;
        std::uint64_t reuses = 0;

        bool has_part(const Region* region) const;
        void add_part(Region* region);
        bool is_quicker_than_running() const;
        bool may_be_reused() const;
        bool is_due() const;  // for a recording
        void drop_result();
        bool has_its_inputs();
    };

    std::string key_of(const Grid& grid) const;
    void begin_recording(Record& record, const Grid& grid);
    bool finish_recording(Record& record);
    void learn_regions(std::uint64_t work);
    bool make_room(std::size_t bytes);

    std::map<std::string, Record> records_;
    std::set<void (*)(const void*)> with_findings_;
    std::uint64_t launches_ = 0;
    std::uint64_t releases_ = 0;

    // Of the running launch.
    const Grid* grid_ = nullptr;
    bool is_profiled_ = false;
    Record* running_ = nullptr;  // if it is being recorded
    std::uint64_t findings_before_ = 0;
};

}  // namespace cuda_emu
