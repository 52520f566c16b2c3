// What inline PTX needs of the runtime, beyond what the intrinsics do.
#pragma once

#include <cstddef>

#include "../casts.h"
#include "../synchronize.h"

namespace cuda_emu {

// As a CallSite's position. Unlike __syncthreads, PTX's barriers meet wherever they stand.
inline constexpr int kAnyBarrier = -1;

// As a count of threads.
inline constexpr unsigned kWholeBlock = ~0U;

struct NamedArrival {
    unsigned id;
    unsigned threads;
    bool waits;
    bool counts_votes;
};
Votes named_barrier(const NamedArrival& arrival, bool vote, CallSite site);

// The running thread's flag, which lasts from one asm statement to the next.
bool carry_flag();
void set_carry_flag(bool carry);

[[noreturn]] void exit_thread();
[[noreturn]] void refuse_to_run(const char* message, CallSite site);

std::size_t dynamic_shared_bytes();

// For a thread that has found a barrier object's phase still open. It pauses at once.
void give_way();

// The running thread's copies count as ended once the barrier object's phase has.
void hand_copies_to(const void* barrier);
void end_copies_of(const void* barrier);

}  // namespace cuda_emu
