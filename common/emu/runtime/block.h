// Runs the threads of one block, one at a time. A thread runs until it ends or has to wait, and a
// warp runs until none of its lanes can, so the outcome is the same on every run.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "../include/cuda_emu/synchronise.h"
#include "fiber.h"

namespace cuda_emu {

inline constexpr unsigned kWarpLanes = 32;
inline constexpr unsigned kMostThreads = 1024;

struct Thread {
    uint3 index{};
    Fiber* fiber = nullptr;  // null until it starts
    Site site;               // where it waits
    Exchange exchange = Exchange::wait;
    unsigned mask = 0;
    unsigned source = 0;
    std::uint64_t value = 0;
    std::uint64_t result = 0;
    std::uintptr_t last_trail = 0;
};

// One bit a lane. A live lane that is in none of the other masks is running, or at the barrier.
struct Warp {
    unsigned live = 0;
    unsigned ready = 0;
    unsigned paused = 0;
    unsigned converging = 0;
    unsigned exchanging = 0;
};

struct Block {
    const Kernel* kernel = nullptr;
    bool reversed = false;
    unsigned thread_count = 0;
    unsigned warp_count = 0;
    unsigned turn = 0;     // how many warps have had their turn in this round
    unsigned running = 0;  // the thread's number
    Votes votes{};
    Votes last_votes{};
    Site barrier_site;
    cudaError_t fault = cudaSuccess;
    Warp warps[kMostThreads / kWarpLanes];
    Thread threads[kMostThreads];
};

Block& block();

// Call once for a launch, with blockDim set, and then run_block for each blockIdx.
void prepare_blocks(const Kernel& kernel);
cudaError_t run_block();

// The running thread waits, having been entered in one of its warp's masks.
void wait();

// Ends the launch from inside a thread.
[[noreturn]] void abandon_kernel(cudaError_t fault);
[[noreturn]] void fail_kernel(const std::string& message, cudaError_t fault);

// "kernel 'add', block (1,0,0), thread (5,0,0)"
std::string running_thread_text();
std::string block_text();
std::string thread_text(unsigned number);

// From synchronise.cpp, for the scheduler.
void finish_exchanges(Warp& warp, Thread* lanes);
void release_earliest_converging(Warp& warp, Thread* lanes);
void release_barrier();

// What the hooks need on every access.
struct Slice {
    Span stack;
    int accesses_left = 0;
    // The sum of the addresses used, which repeats if the thread is spinning.
    std::uintptr_t trail = 0;
    bool spun = false;
};
inline Slice slice;
inline thread_local bool running_kernel = false;
void end_slice();

// While this lives, the hooks take a thread's accesses for the host's. The runtime needs that
// wherever it calls library code, such as std::string's, of which the linker may have chosen the
// program's own, hooked, copy.
class HostWork {
  public:
    HostWork() : was_running_(running_kernel) { running_kernel = false; }
    HostWork(const HostWork&) = delete;
    HostWork& operator=(const HostWork&) = delete;
    ~HostWork() { running_kernel = was_running_; }

  private:
    bool was_running_;
};

}  // namespace cuda_emu
