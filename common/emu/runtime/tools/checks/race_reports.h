// Gathers a launch's conflicts, and at its end words those that race_rules.h holds against it.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <utility>

#include "race_rules.h"

namespace cuda_emu {

class RaceReports {
  public:
    // Returns how often those two instructions have met in that way.
    std::uint64_t add(const Conflict& conflict, const Access& later);

    // A debugger should stop at a race's line, so then its report cannot wait for the kernel's end.
    bool is_due_at(const Instruction& instruction) const {
        return &instruction == due_at_[0] || &instruction == due_at_[1];
    }

    // Reports and forgets the conflicts.
    void give(const LaunchTree& launch_tree, bool is_cooperative);
    // The code of the accesses that it has blamed since the last call.
    std::set<const void*> take_blamed() { return std::exchange(blamed_, {}); }

    struct Case {
        Conflict example{};  // the one whose threads are farthest apart
        std::string element;
        std::uint64_t times = 0;
    };

    bool is_library_kernel = false;

  private:
    std::map<std::tuple<const Instruction*, const Instruction*, WeakOrder, bool, bool>, Case>
        cases_;
    std::set<const void*> blamed_;
    const Instruction* due_at_[2] = {};
};

}  // namespace cuda_emu
