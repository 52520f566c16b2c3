// Unless the full checks are asked for, the tools check a kernel's blocks only until it has done
// some work. After that they sample two neighbours now and then, and the ends of each grid that is
// large or of a new size. The choice rests on counts alone, so it is the same on every run.
#pragma once

#include <algorithm>
#include <bitset>
#include <cstdint>
#include <unordered_map>

#include "../../execute/worker.h"

namespace cuda_emu {

class Sampling {
    static constexpr std::size_t kSizes = 251;

  public:
    // What the sampled blocks have shown of a kernel, in any launch.
    struct Known {
        std::uint64_t work = 0;
        std::uint64_t blocks = 0;   // that did that work
        std::uint64_t skipped = 0;  // blocks, since the last pair
        std::bitset<kSizes> sizes;  // of its launches, hashed
        bool blocks_meet = false;   // in a conflict, so their order may show in the result
        bool contends = false;      // with atomics, which are quicker on one core than on many
        bool fails_trials = false;
        bool walks_far = false;  // in a loop, so its lanes are quicker if they keep together
        bool spins = false;      // on plain reads, which CheckLevel::cached would not notice
    };

    // The checks add less to a profile's time than to a plain run's, so it has them for longer.
    // A launch that stands for several gets the pairs of them all.
    void begin_kernel(const Grid& grid, bool is_profiled, std::uint64_t stands_for) {
        free_work_ = is_profiled ? kMostWorkOfLaunch : kFreeWork;
        known_ = &by_kernel_[grid.body];
        blocks_ = grid.block_count();
        gap_ = std::max(kLeastGap, blocks_ / kMostPairs) / stands_for;
        const std::size_t size = (blocks_ * kMostThreads + grid.thread_count()) % kSizes;
        const bool is_new_size = !known_->sizes[size];
        known_->sizes[size] = true;
        samples_ends_ = is_new_size || blocks_ >= kLeastGap || known_->work <= free_work_;
        owed_ = samples_ends_ ? kPair : 0;
    }
    void end_kernel(std::uint64_t work) { known_->work += work; }
    // Of the launch that has ended, as if all its blocks had been sampled.
    std::uint64_t whole_work() const {
        return known_->work / std::max<std::uint64_t>(known_->blocks, 1) * blocks_;
    }
    Known& known() { return *known_; }

    // `work` is what has been sampled of this launch. Past a limit, even a block is left half way.
    static bool is_spent(std::uint64_t work) { return work > kMostWorkOfLaunch; }

    // How many blocks to leave unsampled from here on. 0 means that the next is sampled.
    std::uint64_t blocks_to_skip(std::uint64_t position, std::uint64_t work) {
        const std::uint64_t left = blocks_ - position;
        if (is_spent(work)) return left;
        if (known_->skipped >= gap_) {
            known_->skipped = 0;
            owed_ = kPair;
        }
        const std::uint64_t at_end = samples_ends_ ? kPair : 0;
        if (owed_ > 0 || left <= at_end || known_->work + work <= free_work_) {
            owed_ -= owed_ > 0 ? 1 : 0;
            return 0;
        }
        const std::uint64_t count = std::min(gap_ - known_->skipped, left - at_end);
        known_->skipped += count;
        return count;
    }

  private:
    static constexpr std::uint64_t kFreeWork = std::uint64_t{1} << 20U;
    static constexpr std::uint64_t kMostWorkOfLaunch = std::uint64_t{1} << 24U;
    static constexpr std::uint64_t kPair = 2;
    static constexpr std::uint64_t kLeastGap = 512;
    static constexpr std::uint64_t kMostPairs = 8;

    std::unordered_map<void (*)(const void*), Known> by_kernel_;
    Known* known_ = nullptr;
    std::uint64_t free_work_ = 0;
    std::uint64_t blocks_ = 0;
    std::uint64_t gap_ = 0;   // between pairs
    std::uint64_t owed_ = 0;  // blocks of the present pair
    bool samples_ends_ = false;
};

}  // namespace cuda_emu
