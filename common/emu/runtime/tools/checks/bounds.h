// Decides whether the running kernel may touch an address, and fails it with the reason if not.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "../../execute/worker.h"
#include "../instruction_map.h"

namespace cuda_emu {

class Bounds {
  public:
    // Sets the access's region, and returns only if the kernel may go on: with all that the kernel
    // may touch around there.
    const Span& check(Worker& worker, Access& access) {
        Owned& owned = instructions_[access.code];
        if (owned.version != version || !owned.span.holds(access.address, access.bytes))
            owned = find(worker, access);
        access.region = owned.region;
        if (owned.region != nullptr) open(*owned.region, access.span());
        return owned.span;
    }

    // Call it whenever memory may have changed hands.
    static void forget() { ++version; }

  private:
    struct Owned {
        Span span;
        Region* region = nullptr;
        std::uint64_t version = 0;
    };

    __attribute__((noinline)) Owned find(Worker& worker, const Access& access);

    static inline std::atomic<std::uint64_t> version{1};
    InstructionMap<Owned> instructions_;  // where each instruction went last
    // For an instruction that goes to several places, in the order of their addresses.
    std::vector<Owned> found_;
};

[[noreturn]] void fail_misaligned(Worker& worker, const void* address, std::size_t alignment);

}  // namespace cuda_emu
