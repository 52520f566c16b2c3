// Copies begun with cp.async, which is __pipeline_memcpy_async. A GPU may finish one at any time up
// to the wait for it. The forward order does it as late as that allows, and the reverse order at
// once. The tools hear of it at both ends.
#pragma once

#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "observer.h"

namespace cuda_emu {

// Each function acts for the worker's running thread.
class Pipeline {
  public:
    bool is_used() const { return count_ > 0; }

    void begin(Worker& worker, const Access& destination, const void* from, std::size_t zeros);
    void commit(const Worker& worker);
    // For all but the latest groups.
    void wait(Worker& worker, std::size_t groups_left);
    // A copy that nobody waits for never ends, even with its thread.
    void forget_last_block();

    // The copies are made now, so that the barrier can order them. But no thread may count on that
    // before its phase ends.
    void hand_to(Worker& worker, const void* barrier);
    void end_phase(const void* barrier);

    // Names an access to the destination of a copy that has not been waited for.
    void check(Worker& worker, const Access& access);

  private:
    struct Copy {
        Access destination;
        char bytes[16];
        std::size_t group;
        const void* barrier = nullptr;
        bool is_reported = false;
    };
    // Of one thread.
    struct Queue {
        std::uint64_t block = 0;
        std::vector<Copy> copies;
        std::size_t committed_groups = 0;
        std::size_t ended_groups = 0;
    };

    Queue& queue_of(const Worker& worker);
    static void make(Worker& worker, Copy& copy);
    void check_against(Worker& worker, const Access& access, unsigned owner);

    std::vector<Queue> queues_;
    std::size_t count_ = 0;
    std::size_t handed_over_ = 0;  // at least as many as wait for a barrier
    // For each 16 bytes, the thread that last began a copy there.
    std::unordered_map<std::uintptr_t, unsigned> owners_;
};

}  // namespace cuda_emu
