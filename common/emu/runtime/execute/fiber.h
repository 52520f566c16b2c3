// A stack of its own for each CUDA thread that has to wait.
#pragma once

#include <cstddef>
#include <vector>

#include "../../include/cuda_emu/access.h"
#include "../base/sanitizers.h"
#include "../base/stack_switch.h"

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
    void give_back(const Fiber& fiber) { spare_.push_back(fiber); }

    // The jump by which `to` was left returns `result`.
    CUDA_EMU_INLINE std::uint64_t jump(Fiber& from, const Fiber& to, std::uint64_t result = 0) {
        if (sanitizer != nullptr) return jump_with_sanitizer(from, to, result);
        return cuda_emu_switch(&from.saved, to.saved, result);
    }
    void land();

    Fiber host;  // stands for the host thread's own stack

  private:
    struct Stack {
        const void* bottom = nullptr;
        std::size_t bytes = 0;
    };

    __attribute__((noinline, cold)) std::uint64_t jump_with_sanitizer(Fiber& from, const Fiber& to,
                                                                      std::uint64_t result);

    std::vector<Fiber> spare_;
    bool leaving_host_ = false;
    Stack host_stack_;
};

// For the address of a fault: the worker whose fiber has overflowed its stack there, or null.
struct Worker;
Worker* overflowed_at(const void* address);

}  // namespace cuda_emu
