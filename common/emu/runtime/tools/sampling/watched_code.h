// Which instructions the checks have seen. Sampling alone would miss code that only a few blocks
// run, so a block that comes to such code is checked from there on.
#pragma once

#include <cstddef>
#include <cstdint>
#include <unordered_map>

namespace cuda_emu {

class WatchedCode {
  public:
    // Only while no other worker runs.
    void add(const void* code, std::uint64_t block) {
        if (recent_[slot_of(code)] == code) return;
        // It takes two blocks to show a race between blocks.
        Record& record = records_.try_emplace(code, Record{block}).first->second;
        record.has_second_block |= record.first_block != block;
        if (record.has_second_block) recent_[slot_of(code)] = code;
    }

    bool has_second_block(const void* code) const { return recent_[slot_of(code)] == code; }
    bool is_enough_for(const void* code, std::uint64_t block) const {
        if (recent_[slot_of(code)] == code) return true;
        const auto found = records_.find(code);
        return found != records_.end() &&
               (found->second.has_second_block || found->second.first_block == block);
    }

  private:
    static constexpr std::size_t kSlots = 1024;
    struct Record {
        std::uint64_t first_block;
        bool has_second_block = false;
    };

    static std::size_t slot_of(const void* code) {
        return reinterpret_cast<std::uintptr_t>(code) / 4 % kSlots;
    }

    const void* recent_[kSlots] = {};
    std::unordered_map<const void*, Record> records_;
};

}  // namespace cuda_emu
