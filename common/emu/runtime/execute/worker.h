// Runs blocks one at a time, and a block's threads one at a time. A thread runs until it ends or
// has to wait, and a warp runs until none of its lanes can, so the outcome is the same on every
// run.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "../../include/cuda_emu/function_calls.h"
#include "../../include/cuda_emu/synchronize.h"
#include "../base/findings.h"
#include "../base/system.h"
#include "../memory/shared.h"
#include "fiber.h"
#include "named_barriers.h"
#include "observer.h"
#include "pipeline.h"

namespace cuda_emu {

inline constexpr unsigned kWarpLanes = 32;
inline constexpr unsigned kMostThreads = 1024;
inline constexpr unsigned kMostWarps = kMostThreads / kWarpLanes;

inline unsigned lowest_lane(unsigned lanes) { return static_cast<unsigned>(__builtin_ctz(lanes)); }
inline unsigned highest_lane(unsigned lanes) {
    return 31 - static_cast<unsigned>(__builtin_clz(lanes));
}

template <typename Visit>
void for_each_lane(unsigned lanes, const Visit& visit) {
    for (; lanes != 0; lanes &= lanes - 1) visit(lowest_lane(lanes));
}

inline uint3 index_in(const dim3& size, std::uint64_t number) {
    return {static_cast<unsigned>(number % size.x), static_cast<unsigned>(number / size.x % size.y),
            static_cast<unsigned>(number / size.x / size.y)};
}

// A launch that has been accepted.
struct Grid {
    const char* name = "";
    const void* function = nullptr;
    unsigned most_threads = 0;
    void (*body)(const void* arguments) = nullptr;
    std::string arguments;  // their bytes
    const char* mangled_body = nullptr;
    bool has_unhooked_reads = false;
    bool is_for_debugger = false;
    KernelTraits traits{};
    std::vector<Elements> elements;
    dim3 blocks;
    dim3 threads;
    std::size_t dynamic_shared_bytes = 0;
    std::size_t most_shared_bytes = 0;
    int device = 0;
    bool is_cooperative = false;  // its blocks may wait for each other
    bool is_of_library = false;   // such as one of CUB's

    // Of one that a kernel has launched.
    unsigned depth = 0;    // how many launches lead from the host's kernel to it
    unsigned nesting = 0;  // how many of those are no tail launches
    std::shared_ptr<const ChildLaunch> origin;

    std::uint64_t block_count() const { return std::uint64_t{blocks.x} * blocks.y * blocks.z; }
    unsigned thread_count() const { return threads.x * threads.y * threads.z; }
    std::vector<const void*> argument_words() const;
};

// What a switch to a thread needs, kept small so that a block's fit in the cache.
struct alignas(32) Resumption {
    Fiber fiber;  // it stays from block to block
    uint3 index{};
};

struct Thread {
    CallSite site;               // where it waits for other lanes
    const void* code = nullptr;  // to which that call returns
    Exchange exchange = Exchange::wait;
    unsigned mask = 0;
    unsigned source = 0;
    std::uint64_t value = 0;
    std::uint64_t result = 0;
    std::uintptr_t last_trail = 0;
    Launch* launch = nullptr;     // whose arguments it is evaluating
    StackFrame* frame = nullptr;  // of its innermost call of a recursive function
    bool carry = false;
};

struct ThreadError {
    cudaError_t code = cudaSuccess;
    int unread_refusals = 0;
};

// One bit a lane. A live lane that is in none of the other masks is running, or at the barrier.
struct Warp {
    unsigned live = 0;
    unsigned ready = 0;
    unsigned paused = 0;
    unsigned converging = 0;
    unsigned exchanging = 0;
    unsigned tiled = 0;    // waiting for a tile of several warps
    unsigned resting = 0;  // for the other threads to catch up in a loop
};

// A thread's run of accesses. At the end of one that it keeps repeating, it makes way for others.
struct Slice {
    const char* stack = nullptr;
    std::uintptr_t trail = 0;  // the sum of the addresses used
    int accesses_left = 0;
    bool spun = false;             // on an atomic or a volatile
    bool may_end = false;          // it changed memory, or looked at the time
    bool begins_poll = false;      // its next access is the first of a loop that may be waiting
    bool has_atomic_load = false;  // which shows a wait where the source does not, as in libcu++
    bool has_stored = false;
    bool gives_way = false;
    std::uint8_t iterations = 0;  // since its lane last rested

    bool is_on_stack(const void* address) const {
        return span_of(stack, 0).offset_of(address) < kStackBytes;
    }
    void begin(int accesses) {
        trail = 0;
        accesses_left = accesses;
        spun = may_end = begins_poll = has_atomic_load = has_stored = gives_way = false;
        iterations = 0;
    }
    void count(const void* address) {
        --accesses_left;
        trail += reinterpret_cast<std::uintptr_t>(address);
    }
};

// The same few addresses, read again and again through volatile or an atomic.
struct Polls {
    const void* addresses[4] = {};
    unsigned next = 0;
    unsigned count = 0;
    bool of_host = false;
};

// What may yet end the wait of a kernel that has stepped aside.
struct Prospects {
    bool host_may_store = true;  // in memory that both can reach
    bool work_may_come = false;  // which cannot start yet
};

// Rounds in which all of a block's threads only spin.
struct Stall {
    unsigned rounds = 0;
    CpuTime time{};  // but for that with a prospect of help
    CpuTime last_round{};
    bool has_moved = false;  // since the kernel last stepped aside
};

// What a kernel has done since it last stepped aside.
struct Trip {
    bool has_paused = false;
    bool has_spun = false;
    bool may_end = false;     // as for a slice, or it has begun a block
    unsigned idle_spins = 0;  // since then
};

enum class Awaits : std::uint8_t { nothing, grid, other_blocks };

// How far a block has come. With its threads and its shared memory, this is all that it needs to go
// on after other blocks have run.
struct Block {
    std::uint64_t block = 0;   // its number in the grid
    std::uint64_t serial = 0;  // the same among all blocks of all kernels
    unsigned running = 0;
    unsigned turn = 0;  // how many warps have had their turn in this round
    unsigned first_thread = 0;
    bool has_waited = false;
    bool has_lost_threads = false;
    bool has_resting_lanes = false;
    // In a sweep, the threads after the running one are all ready, and run in order up to this. The
    // warps' masks of ready lanes are then out of date. 0 stands for no sweep.
    unsigned sweep_end = 0;
    Votes votes{};
    Votes last_votes{};
    CallSite barrier_site;  // with no file until a thread has come
    const void* barrier_code = nullptr;
    unsigned slices = 0;
    Pipeline pipeline;
    bool has_named_barriers = false;
    NamedBarrier named_barriers[kNamedBarriers];

    // In a cooperative launch.
    Awaits awaits = Awaits::nothing;
    CallSite grid_site;
    std::uint64_t grid_phase = 0;  // how many of the grid's barriers lie before that one

    Warp warps[kMostWarps];
};

struct Checker;
struct KnownRange;

struct Worker : Block {
    unsigned number =
        0;  // in the thread pool. The one that leads, and that runs all sampled blocks, is 0.

    // The kernel.
    const Grid* grid = nullptr;
    bool reversed = false;
    unsigned thread_count = 0;
    unsigned warp_count = 0;
    std::uint64_t position = 0;  // of its block, in the order of running
    BlockBatch batch;
    Checker* checker = nullptr;  // the tools' record, for a block at the full level
    unsigned pool_size = 1;      // how many workers a batch can have
    bool is_in_pool = false;
    std::uint64_t chunk = 0;  // its place in the order there
    cudaError_t fault = cudaSuccess;
    bool should_step_aside = false;
    bool stepped_aside = false;
    bool has_company = false;  // it has taken turns with another kernel
    Prospects prospects;
    CpuTime earlier_cpu_time{};
    CpuTime resumed_at{};  // 0 until the time is first asked for, since asking is slow

    std::uint64_t first_serial = 0;
    std::uint64_t grid_barriers = 0;  // that all blocks have passed
    std::map<std::pair<std::uint64_t, unsigned>, ThreadError> errors;  // by block and thread

    // The block, or all those that take turns.
    bool should_make_way = false;
    bool progressed = false;
    bool may_end = false;  // a thread repeats itself, but need not be waiting
    Stall stall;
    Trip trip;
    CpuTime seen_since{};  // by the watchdog; 0 until then
    Polls polls;
    SharedMemory shared;

    // The running thread.
    Slice slice;
    bool is_declaring = false;
    std::vector<Span> compilers_own;  // what has been touched while declaring
    bool must_pause = false;          // at its next access or mark
    Access store;  // one that the tools have yet to hear the result of, unless its bytes are 0
    std::uint64_t before_store = 0;
    const KnownRange* range_of_atomic = nullptr;  // if that is one which has hit the range cache
    const void* texel_code = nullptr;             // of its latest use of a texture or a surface

    // A thread's body, and its end.
    struct {
        void (*function)(const void* argument) = nullptr;
        const void* argument = nullptr;
    } steps[2];
    Fibers fibers;
    Fiber exited_fiber;
    Resumption resumptions[kMostThreads + 2];  // two more, to look ahead to
    Thread threads[kMostThreads];

    // What the running thread has just done shows that it need not be waiting.
    void mark_as_busy() {
        slice.may_end = trip.may_end = true;
        trip.idle_spins = 0;
    }

    // Of this kernel alone.
    CpuTime cpu_time() {
        const CpuTime now = cpu_time_of_thread();
        if (resumed_at == CpuTime{}) resumed_at = now;
        return earlier_cpu_time + now - resumed_at;
    }
};

// Null except while this host thread runs a kernel's own code.
inline thread_local Worker* running_worker = nullptr;
// The same, but it stays set while that code is in a call of the runtime.
inline thread_local Worker* occupied_worker = nullptr;

// Whether the running launch has done, or depended on, more than memory shows.
inline std::atomic<bool> has_side_effects{false};

// Switches the hooks off for as long as it lives. See inside_runtime.
class HooksOff {
  public:
    HooksOff() : worker_(std::exchange(running_worker, nullptr)) {}
    HooksOff(const HooksOff&) = delete;
    HooksOff& operator=(const HooksOff&) = delete;
    ~HooksOff() { running_worker = worker_; }

  private:
    Worker* worker_;
};

void prepare_worker(Worker& worker, const Grid& grid);
// Each returns when the block has ended, has failed, has stepped aside, or awaits others.
void run_next_block(Worker& worker);
void run_block(Worker& worker, unsigned from_thread);
void resume_block(Worker& worker);
void give_back_fibers(Worker& worker);

// ---- For the running thread ----

// Before it is entered in any of its warp's masks.
void end_sweep(Worker& worker);
// It waits: at the barrier, unless it is in one of those. Returns its Thread::result. A caller
// that has nothing left to do can jump here, and is then resumed with no return that the processor
// would mispredict.
std::uint64_t wait(Worker& worker);
void end_slice(Worker& worker);
// The kernel seems to wait for something outside it, so the host and other streams get to go on
// before its next access.
void step_aside(Worker& worker);
// In a cooperative launch, it lets the other blocks have their turns.
void leave_worker(Worker& worker, Awaits awaits);

// For PTX's `exit`.
[[noreturn]] void exit_running_thread(Worker& worker);

// End the launch.
[[noreturn]] void abandon_kernel(Worker& worker, cudaError_t fault);
[[noreturn]] void fail_kernel(Worker& worker, Kind kind, const std::string& message,
                              cudaError_t fault);

// ---- For messages ----

// "block (1,0,0)", "thread (5,0,0)"
std::string block_text(const dim3& blocks, std::uint64_t number);
std::string thread_text(const dim3& threads, unsigned number);
// "kernel 'add', block (1,0,0)", and the same with ", thread (5,0,0)"
std::string running_block_text(const Worker& worker);
std::string running_thread_text(const Worker& worker);

inline constexpr const char* kBlocksCannotWait =
    "A GPU runs blocks in no promised order, and not all at once, so one must not wait for another "
    "that may not have started";

}  // namespace cuda_emu
