// The variables that a block has to itself: its shared memory, static and dynamic.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "regions.h"

namespace cuda_emu {

inline constexpr std::size_t kMostStaticSharedBytes = std::size_t{48} << 10U;
inline constexpr std::size_t kMostDynamicBytes = 232448;
inline constexpr std::size_t kFarthestStray = 512;

// Every block has these, since no thread passes their declarations.
// The host's threads do not each have their own, so one thread then runs all blocks.
void declare_outside_functions(const Variable& variable);
void forget_shared_variables_in(const Span& library);
bool has_shared_outside_functions();

class SharedMemory {
  public:
    // Forgets the last block's variables, and poisons this one's.
    void begin_block(std::size_t dynamic_bytes, std::size_t most_bytes, bool is_all_scratch);

    bool is_used() const { return !of_block_.empty() || dynamic_.span.bytes > 0; }

    // Every thread passes a declaration, and the first of a block brings the variable to life.
    bool holds(const volatile void* address) const {
        for (const Region* region : of_block_) {
            if (region->span.begin == address) return true;
        }
        return false;
    }
    // False if there is no room.
    bool add(const Variable& variable);

    // CUB reads padding, and the rest of a tile that is partly filled, and drops those values. So
    // that memory does not count as uninitialized.
    void add_scratch(const Span& span);

    // The one that holds the address, or else the one that it most likely strayed from, or null.
    Region* nearest(const void* address);

    // Between pointers and the addresses that PTX has for shared memory. The second gives null for
    // one that is near no variable.
    std::uint32_t address_of(const void* pointer);
    void* pointer_at(std::uint32_t address) {
        void* pointer = latest_window_.pointer_at(address);
        return pointer != nullptr ? pointer : search_for(address);
    }

    // What a block has, kept while other blocks use the same addresses.
    struct Kept {
        std::vector<Region*> regions;  // the dynamic one is the last
        std::size_t room_bytes = 0;
        std::string bytes;
    };
    Kept keep();
    void restore(const Kept& kept);

  private:
    void bring_to_life(const Variable& variable);

    struct Window {
        Span span;
        std::size_t first_address = 0;

        char* pointer_at(std::uint32_t address) const {
            const auto offset = static_cast<std::uint32_t>(address - first_address);
            return offset < span.bytes ? span.begin + offset : nullptr;
        }
    };
    template <typename Test>
    bool find_window(const Test& test);
    void* search_for(std::uint32_t address);

    Region dynamic_;
    RegionMap known_;  // from block to block, so that the tools need not build their shadows anew
    std::vector<Region*> of_block_;
    std::size_t room_bytes_ = 0;
    Window latest_window_;
    bool is_all_scratch_ = false;
};

}  // namespace cuda_emu
