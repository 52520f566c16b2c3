// Copies begun with __pipeline_memcpy_async. A GPU may finish one at any time up to the wait for
// it. The forward order does it as late as that allows, and the reverse order at once. The tools
// hear of it at both ends.
#pragma once

#include <cstddef>
#include <vector>

#include "observer.h"

namespace cuda_emu {

// Each function acts for the worker's running thread.
class Pipeline {
  public:
    bool is_used() const { return count_ > 0; }

    void begin(Worker& worker, const Access& destination, const void* from, std::size_t zeros);
    void commit(const Worker& worker);
    void wait(const Worker& worker, std::size_t fewest_later_commits);

    // Names an access to the destination of a copy that the same thread has not waited for.
    void check(const Worker& worker, const Access& access) const;

  private:
    struct Copy {
        Access destination;
        char bytes[16];
        std::size_t later_commits;
    };

    std::vector<std::vector<Copy>> pending_;  // by thread
    std::size_t count_ = 0;
};

}  // namespace cuda_emu
