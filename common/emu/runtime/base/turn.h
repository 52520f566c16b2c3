// One host thread at a time is inside the runtime.
#pragma once

#include <optional>
#include <utility>

namespace cuda_emu {

// The hooks leave a thread alone while this is set. The runtime's own code has no hooks, but for
// library code, such as std::string's, the linker may have chosen the program's hooked copy.
inline thread_local bool inside_runtime = false;

class InsideRuntime {
  public:
    InsideRuntime() : was_inside_(std::exchange(inside_runtime, true)) {}
    InsideRuntime(const InsideRuntime&) = delete;
    InsideRuntime& operator=(const InsideRuntime&) = delete;
    ~InsideRuntime() { inside_runtime = was_inside_; }

  private:
    bool was_inside_;
};

// Threads get their turns in the order of asking, so one that copies in a loop cannot starve
// another.
void take_turn();
void give_up_turn();

// Held during each call, kernels included.
class Turn {
  public:
    Turn() { take_turn(); }
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn() { give_up_turn(); }
};

// For a call that may also come from a routine's body, which has the turn already.
class TurnIfOutside {
  public:
    TurnIfOutside() {
        if (!inside_runtime) turn_.emplace();
    }

  private:
    std::optional<Turn> turn_;
};

// Lets other threads in, for as long as it lives.
class Pause {
  public:
    Pause() { give_up_turn(); }
    Pause(const Pause&) = delete;
    Pause& operator=(const Pause&) = delete;
    ~Pause() { take_turn(); }
};

}  // namespace cuda_emu
