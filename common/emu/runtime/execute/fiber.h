// A stack of its own for each CUDA thread that has to wait, and the switch between stacks.
#pragma once

#include <cstddef>
#include <vector>

#include "../base/sanitizers.h"

namespace cuda_emu {

// A GPU allows a thread 512 KiB. Only the pages that are used take memory.
inline constexpr std::size_t kStackBytes = std::size_t{640} << 10U;

struct Fiber {
    char* stack = nullptr;  // its lowest address. Null stands for no fiber.
    void* saved = nullptr;  // the stack pointer, while it is not running
};

// A worker's fibers. They are kept for reuse, so there are never more than a block has threads.
class Fibers {
  public:
    // The next switch to it calls `entry`, which must call land() first and never return.
    Fiber start(void (*entry)());
    // Returns where it is kept, to jump from.
    Fiber& give_back(const Fiber& fiber) { return spare_[spare_count_++] = fiber; }

    void jump(Fiber& from, const Fiber& to);
    void land();

    Fiber host;  // stands for the host thread's own stack

  private:
    __attribute__((noinline)) Fiber make();

    std::vector<Fiber> spare_;  // with room for all, so that giving back never allocates
    std::size_t spare_count_ = 0;
    bool leaving_host_ = false;
    Stack host_stack_;
};

}  // namespace cuda_emu
