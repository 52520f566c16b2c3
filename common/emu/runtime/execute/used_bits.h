// A bit for each unit of a region's memory, which shows whether an instruction has used it.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../../include/cuda_emu/access.h"
#include "../memory/shadow.h"

namespace cuda_emu {

// The largest unit, of 2^shift bytes and at most 16, of which the number is a multiple.
constexpr unsigned unit_shift_of(std::uintptr_t number) {
    return static_cast<unsigned>(__builtin_ctzll(number | 16U));
}

class UsedBits {
  public:
    UsedBits() = default;
    // The first word is for the 64 units among which the address lies.
    UsedBits(BitWord* words, const void* address, unsigned shift)
        : origin_(reinterpret_cast<std::uintptr_t>(words) -
                  unit_of(address, shift) / kWordBits * sizeof(BitWord)) {}

    bool exist() const { return origin_ != 0; }

    static std::uintptr_t unit_of(const void* address, unsigned shift) {
        return reinterpret_cast<std::uintptr_t>(address) >> shift;
    }
    CUDA_EMU_INLINE BitWord& word_of(std::uintptr_t unit) const {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): only the sum is an address
        return *reinterpret_cast<BitWord*>(origin_ + unit / kWordBits * sizeof(BitWord));
    }

    // The bytes must be whole units.
    CUDA_EMU_INLINE void add(const void* address, std::size_t bytes, unsigned shift) const {
        for (std::size_t i = 0; i < bytes >> shift; ++i) {
            const std::uintptr_t unit = unit_of(address, shift) + i;
            word_of(unit) |= BitWord{1} << unit % kWordBits;
        }
    }

  private:
    std::uintptr_t origin_ = 0;  // where the word for address 0 would be
};

}  // namespace cuda_emu
