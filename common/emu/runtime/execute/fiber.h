// A stack of its own for each CUDA thread that has to wait, and the switch between stacks.
#pragma once

#include <vector>

#include "../base/span.h"

namespace cuda_emu {

struct Fiber {
    Span stack;
    void* saved = nullptr;  // the stack pointer, while it is not running
};

// The next switch to the fiber calls `entry`, which must call land() first and never return.
void restart(Fiber& fiber, void (*entry)());

// A worker's fibers. They are kept for reuse, so there are never more than a block has threads.
class Fibers {
  public:
    Fiber* take();
    void give_back(Fiber* fiber) { spare_[spare_count_++] = fiber; }

    void jump(Fiber& from, Fiber& to);
    void land();

    Fiber host;  // stands for the host thread's own stack

  private:
    std::vector<Fiber*> spare_;  // with room for all, so that giving back never allocates
    std::size_t spare_count_ = 0;
    bool leaving_host_ = false;
};

}  // namespace cuda_emu
