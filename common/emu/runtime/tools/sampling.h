// Unless the full checks are asked for, a kernel that has done much work has only some of its
// blocks checked for races and unset memory: two neighbours in every 16.
#pragma once

#include <cstdint>
#include <unordered_map>

#include "../base/messages.h"
#include "../base/settings.h"

namespace cuda_emu {

class Sampling {
  public:
    // `accesses` are those that this launch has made so far.
    bool chooses_block(const char* kernel, std::uint64_t accesses) {
        if (settings().checks == Checks::full || earlier_[kernel] + accesses <= kFreeAccesses)
            return true;
        if (++blocks_ == kChosenBlocks) {
            note(
                "From here on, the checks for races and unset memory sample the blocks of kernels "
                "that have done much work. CUDA_EMU_CHECK=full checks them all.");
        }
        return blocks_ % kPeriod < kChosenBlocks;
    }
    void end_kernel(const char* kernel, std::uint64_t accesses) { earlier_[kernel] += accesses; }

  private:
    static constexpr std::uint64_t kFreeAccesses = std::uint64_t{1} << 25U;
    static constexpr std::uint64_t kChosenBlocks = 2;
    static constexpr std::uint64_t kPeriod = 16;

    std::unordered_map<const char*, std::uint64_t> earlier_;  // accesses, by kernel
    std::uint64_t blocks_ = 0;
};

}  // namespace cuda_emu
