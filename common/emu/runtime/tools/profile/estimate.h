// Chooses the blocks by which a profile is estimated. The grid is cut into runs of neighbours, and
// one block of each run stands for them all. A run is as long as it must be for the launch to stay
// within its budget, so a small grid runs whole.
#pragma once

#include <algorithm>
#include <cstdint>
#include <unordered_map>

#include "../../execute/worker.h"

namespace cuda_emu {

class Estimate {
  public:
    struct Pick {
        std::uint64_t position;  // the grid's size, if there is no block left
        std::uint64_t stands_for;
    };

    // Blocks that wait for each other must all run.
    static bool suits(const Grid& grid) { return !grid.traits.may_wait && !grid.is_cooperative; }

    // `work` counts up through all launches. A kernel's later launches get less of it.
    void begin_kernel(const Grid& grid, std::uint64_t work) {
        const unsigned launches = launches_[grid.body]++;
        budget_ = kBudget >> std::min(launches, kMostHalvings);
        blocks_ = grid.block_count();
        first_work_ = last_work_ = work;
        next_ = picks_ = 0;
    }

    Pick pick(std::uint64_t work) {
        const std::uint64_t left = blocks_ - next_;
        if (left == 0) return {blocks_, 0};
        const std::uint64_t spent = work - first_work_;
        // The first block stands for itself alone, since nothing is known before it.
        const std::uint64_t of_block =
            picks_ == 0 ? 0 : std::max(spent / picks_, work - last_work_);
        const std::uint64_t affordable =
            of_block == 0 ? left : (budget_ - std::min(spent, budget_)) / of_block;
        const std::uint64_t length =
            (left - 1) / std::clamp<std::uint64_t>(affordable, 1, left) + 1;
        // Multiples of the golden ratio fall evenly, and in step with no grid's rows.
        const auto within =
            static_cast<std::uint64_t>(__uint128_t{++picks_ * 0x9E3779B97F4A7C15U} * length >> 64U);
        last_work_ = work;
        next_ += length;
        return {next_ - length + within, length};
    }

  private:
    static constexpr std::uint64_t kBudget = std::uint64_t{1} << 26U;
    static constexpr unsigned kMostHalvings = 5;

    std::unordered_map<void (*)(const void*), unsigned> launches_;
    std::uint64_t budget_ = 0;
    std::uint64_t blocks_ = 0;
    std::uint64_t next_ = 0;  // the first position of the next run
    std::uint64_t picks_ = 0;
    std::uint64_t first_work_ = 0;
    std::uint64_t last_work_ = 0;
};

}  // namespace cuda_emu
