#include "worker.h"

#include <algorithm>
#include <chrono>

#include "../../include/cuda_emu/control_flow.h"
#include "../../include/cuda_emu/ptx/runtime.h"

#include "../base/settings.h"
#include "accesses.h"
#include "cooperative_launch.h"
#include "device_mode.h"
#include "failures.h"
#include "keep_floats.h"
#include "synchronize.h"
#include "thread_pool.h"
#include "watchdog.h"

CUDA_EMU_SMALL_PER_THREAD uint3 threadIdx;
CUDA_EMU_SMALL_PER_THREAD uint3 blockIdx;

namespace cuda_emu {
namespace {

// A multiple of 1 to 12, so that a short loop leaves the same trail in every slice.
constexpr int kSliceAccesses = 27720;
constexpr unsigned kSlicesBetweenPauses = 64;
constexpr unsigned kIterationsBetweenRests = 48;
constexpr unsigned kSpinsBeforeSteppingAside = 1U << 15U;
constexpr std::chrono::seconds kLongestStall{5};
constexpr std::size_t kCacheLineBytes = 64;
constexpr unsigned kNobody = ~0U;

// Kernels that hand a flag back and forth should not spin for long each time.
bool is_time_to_step_aside(const Worker& worker) {
    const unsigned rounds = worker.stall.rounds;
    const bool is_power_of_two = (rounds & (rounds - 1)) == 0;
    return worker.has_company && rounds > 1 && is_power_of_two;
}

void count_stall(Worker& worker, bool has_moved) {
    Stall& stall = worker.stall;
    const CpuTime now = worker.cpu_time();
    const CpuTime spent = now - std::exchange(stall.last_round, now);
    stall.rounds = has_moved ? 0 : stall.rounds + 1;
    if (has_moved || (worker.polls.of_host && worker.prospects.host_may_store)) {
        stall.time = {};
        stall.has_moved = true;
    } else if (!worker.prospects.work_may_come) {
        stall.time += spent;
    }
    if (stall.time > kLongestStall) fail_for_spinning(worker);
}

void fail_if_stalled(Worker& worker) {
    const Grid& grid = *worker.grid;
    if (!worker.progressed) yield_in_pool(worker);
    worker.should_make_way = grid.is_cooperative && (grid.traits.may_wait || !worker.progressed);
    count_stall(worker, worker.progressed || worker.may_end);
    worker.progressed = worker.may_end = false;
    worker.trip.has_paused = true;
    if (is_time_to_step_aside(worker)) step_aside(worker);
}

void begin_sweep(Worker& worker) {
    if (!worker.reversed && !worker.has_lost_threads) worker.sweep_end = worker.thread_count;
}

// When every warp has had its turn. Returns false if the block has finished.
bool start_round(Worker& worker) {
    worker.turn = 0;
    if (std::exchange(worker.has_resting_lanes, false)) {
        for (unsigned w = 0; w < worker.warp_count; ++w)
            worker.warps[w].ready |= std::exchange(worker.warps[w].resting, 0);
        return true;
    }
    unsigned live = 0;
    unsigned paused = 0;
    for (unsigned w = 0; w < worker.warp_count; ++w) {
        Warp& warp = worker.warps[w];
        live |= warp.live;
        paused |= warp.ready = std::exchange(warp.paused, 0);
    }
    if (paused != 0) {
        fail_if_stalled(worker);
    } else if (live != 0) {
        if (worker.has_named_barriers && settle_named_barriers(worker)) return true;
        for (unsigned w = 0; w < worker.warp_count; ++w) {
            if (worker.warps[w].tiled != 0) fail_for_incomplete_tile(worker, w);
            if (worker.warps[w].exchanging != 0) fail_for_missing_lane(worker, w);
        }
        release_barrier(worker);
        begin_sweep(worker);
        worker.progressed = true;
    }
    return live != 0;
}

CUDA_EMU_INLINE unsigned first_ready_lane(const Worker& worker, const Warp& warp) {
    return worker.reversed ? highest_lane(warp.ready) : lowest_lane(warp.ready);
}

unsigned choose_thread(Worker& worker) {
    do {
        for (; worker.turn < worker.warp_count; ++worker.turn) {
            const unsigned w = worker.reversed ? worker.warp_count - 1 - worker.turn : worker.turn;
            Warp& warp = worker.warps[w];
            if ((warp.ready | warp.resting) == 0 && warp.converging != 0)
                release_earliest_converging(worker, w);
            if (warp.ready == 0) continue;
            const unsigned lane = first_ready_lane(worker, warp);
            warp.ready &= ~(1U << lane);
            return w * kWarpLanes + lane;
        }
    } while (start_round(worker));
    return kNobody;
}

unsigned next_thread(Worker& worker) {
    if (worker.running + 1 < worker.sweep_end) return worker.running + 1;
    end_sweep(worker);
    return choose_thread(worker);
}

// The same where it needs no search, and that thread is another, on a fiber of its own. Otherwise
// it changes nothing, and returns kNobody.
CUDA_EMU_INLINE unsigned next_thread_at_hand(Worker& worker) {
    const auto has_fiber = [&](unsigned number) {
        return worker.has_waited && worker.resumptions[number].fiber.stack != nullptr;
    };
    if (const unsigned next = worker.running + 1; worker.sweep_end != 0)
        return next < worker.sweep_end && has_fiber(next) ? next : kNobody;

    const unsigned w = worker.running / kWarpLanes;
    Warp& warp = worker.warps[w];
    if (warp.ready == 0) return kNobody;
    const unsigned lane = first_ready_lane(worker, warp);
    const unsigned next = w * kWarpLanes + lane;
    if (next == worker.running || !has_fiber(next)) return kNobody;
    warp.ready &= ~(1U << lane);
    return next;
}

CUDA_EMU_INLINE void become(Worker& worker, unsigned number) {
    worker.running = number;
    threadIdx = worker.resumptions[number].index;
    worker.slice.begin(kSliceAccesses);
}

// To a thread that has a fiber.
CUDA_EMU_INLINE std::uint64_t jump_to(Worker& worker, std::size_t number, Fiber& from,
                                      std::uint64_t result) {
    const Resumption* next = worker.resumptions + number;
    become(worker, static_cast<unsigned>(number));
    worker.slice.stack = next->fiber.stack;
    // A block's stacks are more than the nearest cache holds.
    const char* later_stack = static_cast<const char*>(next[2].fiber.saved);
    __builtin_prefetch(later_stack);
    __builtin_prefetch(later_stack + kCacheLineBytes);
    return worker.fibers.jump(from, next->fiber, result);
}

CUDA_EMU_INLINE std::uint64_t hand_over_to(Worker& worker, unsigned number) {
    return jump_to(worker, number, worker.resumptions[worker.running].fiber,
                   worker.threads[number].result);
}

[[noreturn]] void run_threads();

std::uint64_t switch_to(Worker& worker, unsigned number, Fiber& from) {
    Fiber& fiber = worker.resumptions[number].fiber;
    const std::uint64_t result = worker.threads[number].result;
    if (&fiber == &from) {
        become(worker, number);
        return result;
    }
    if (fiber.stack == nullptr) fiber = worker.fibers.start(run_threads);
    return jump_to(worker, number, from, result);
}

// Until a thread waits, all run on the fiber of the first, so a kernel with no barrier needs no
// switch at all. From then on each has its own.
Fiber& take_own_fiber(Worker& worker) {
    Fiber& own = worker.resumptions[worker.running].fiber;
    if (!std::exchange(worker.has_waited, true))
        std::swap(own, worker.resumptions[worker.first_thread].fiber);
    return own;
}

__attribute__((noinline)) std::uint64_t wait_with_care(Worker& worker) {
    Fiber& own = take_own_fiber(worker);
    return switch_to(worker, next_thread(worker), own);
}

__attribute__((noinline)) void end_thread_with_care(Worker& worker) {
    finish_store(worker);
    if (worker.warps[worker.running / kWarpLanes].exchanging != 0)
        finish_exchanges(worker, worker.running / kWarpLanes);

    const unsigned next = next_thread(worker);
    Fiber& own = worker.resumptions[worker.has_waited ? worker.running : worker.first_thread].fiber;
    if (next == kNobody) {
        worker.fibers.jump(own, worker.fibers.host);
    } else if (worker.has_waited) {
        switch_to(worker, next, own);
    } else {
        become(worker, next);
    }
}

// Returns when this fiber is to run another thread, which may be on another host thread. So it is
// never inlined, lest the compiler keep the address of a per-thread variable.
__attribute__((noinline)) void end_thread(const void* own_worker) {
    Worker& worker = *static_cast<Worker*>(const_cast<void*>(own_worker));
    const unsigned number = worker.running;
    Warp& warp = worker.warps[number / kWarpLanes];
    warp.live &= ~(1U << number % kWarpLanes);
    worker.progressed = worker.has_lost_threads = true;
    worker.polls.count = 0;
    if (worker.store.bytes > 0 || warp.exchanging != 0) return end_thread_with_care(worker);
    if (!worker.has_waited && number + 1 < worker.sweep_end) return become(worker, number + 1);
    const unsigned next = next_thread_at_hand(worker);
    if (next == kNobody) return end_thread_with_care(worker);
    hand_over_to(worker, next);
}

// One instruction calls both steps. A thread that is resumed by another's end then returns to the
// address of the latest call, which is what the processor predicts.
[[noreturn]] void run_bodies(Worker& worker) {
    for (unsigned step = 0;;) {
        worker.steps[step].function(worker.steps[step].argument);
        if (step == 0 && !worker.has_waited) {
            end_thread(&worker);
        } else {
            step ^= 1U;
        }
    }
}

void run_threads() {
    Worker& worker = *running_worker;
    worker.fibers.land();
    run_bodies(worker);
}

[[noreturn]] void run_after_exit() {
    Worker& worker = *running_worker;
    worker.fibers.land();
    {
        const HooksOff off;
        worker.fibers.give_back(worker.exited_fiber);
    }
    end_thread(&worker);
    run_bodies(worker);
}

void begin_block(Worker& worker) {
    const Grid& grid = *worker.grid;
    // CUB's blocks wait for those before them, as the order in which a GPU starts them allows.
    const bool runs_backward = worker.reversed && !grid.is_of_library;
    worker.block = runs_backward ? grid.block_count() - 1 - worker.position : worker.position;
    worker.serial = worker.first_serial + worker.block;
    worker.shared.begin_block(grid.dynamic_shared_bytes, grid.most_shared_bytes,
                              grid.is_of_library);
    for (unsigned w = 0; w < worker.warp_count; ++w) {
        const unsigned left = worker.thread_count - w * kWarpLanes;
        const unsigned lanes = left >= kWarpLanes ? ~0U : (1U << left) - 1;
        worker.warps[w] = {lanes, lanes};
    }
    if (worker.pipeline.is_used()) worker.pipeline.forget_last_block();
    if (std::exchange(worker.has_named_barriers, false))
        std::fill_n(worker.named_barriers, kNamedBarriers, NamedBarrier{});
    worker.turn = 0;
    worker.votes = {};
    worker.barrier_site.file = nullptr;
    worker.progressed = true;
    worker.mark_as_busy();
    worker.slices = 0;
    worker.has_waited = worker.has_lost_threads = worker.has_resting_lanes = false;
    begin_sweep(worker);
    worker.seen_since = {};
    observe_block(worker);
}

// A thread that spins on a flag would never let its writer run. But the profile wants a warp's
// lanes to pause in one place, and says when.
bool should_pause(Worker& worker) {
    if (std::exchange(worker.must_pause, false)) return true;
    const Slice& slice = worker.slice;
    const std::uintptr_t trail = slice.trail + worker.position;
    const bool repeats = std::exchange(worker.threads[worker.running].last_trail, trail) == trail;
    worker.progressed = worker.progressed || !repeats;
    worker.may_end = worker.may_end || slice.may_end || !slice.spun;
    const HooksOff off;
    observe_slice(worker, repeats && !slice.spun && !slice.may_end);
    if (slice.gives_way) return true;
    if (worker.batch.keeps_warps_together)
        return repeats && (worker.grid->traits.may_wait || slice.has_atomic_load);
    return repeats || ++worker.slices % kSlicesBetweenPauses == 0;
}

void return_to_host(Worker& worker) {
    worker.should_step_aside = worker.must_pause = false;
    worker.polls.count = 0;
    if (worker.is_in_pool) return;
    // Threads that meet at a barrier in their loop never pause, so their whole trip is one round.
    if (const Trip trip = std::exchange(worker.trip, {}); !trip.has_paused) {
        count_stall(worker, trip.may_end || !trip.has_spun ||
                                worker.batch.check_level == CheckLevel::cached);
    }
    look_at_kernel(worker);
    const Slice slice = worker.slice;
    has_side_effects = worker.stepped_aside = true;
    worker.fibers.jump(take_own_fiber(worker), worker.fibers.host);
    worker.slice = slice;
    if (worker.fault != cudaSuccess) abandon_kernel(worker, worker.fault);  // another's
}

// In a loop with a long stride, a block's threads use the same cache lines and pages. So each makes
// way for the others now and then, and they find those still at hand.
void rest(Worker& worker) {
    finish_store(worker);
    if (worker.batch.check_level == CheckLevel::full) {
        const HooksOff off;
        observe_slice(worker, false);
    }
    const Slice slice = worker.slice;
    end_sweep(worker);
    worker.warps[worker.running / kWarpLanes].resting |= 1U << worker.running % kWarpLanes;
    worker.has_resting_lanes = true;
    wait(worker);
    worker.slice = slice;
    worker.slice.iterations = 0;
}

void count_iteration(Worker& worker) {
    if (++worker.slice.iterations == kIterationsBetweenRests) keeping_floats<rest, Worker&>(worker);
}

void record_mark(Worker& worker, ControlFlowMark mark, const void* code) {
    {
        const HooksOff off;
        observe_mark(worker, mark, code);
    }
    if (worker.must_pause) return end_slice(worker);
    if (worker.batch.interleaves_lanes && mark == ControlFlowMark::iteration)
        count_iteration(worker);
}

// These are apart, so that the usual case needs no stack frame.
__attribute__((noinline)) void join_barrier_outside_sweep(Worker& worker) {
    const unsigned next = next_thread_at_hand(worker);
    if (next == kNobody) return keeping_floats<wait_with_care, Worker&>(worker);
    hand_over_to(worker, next);
}

CUDA_EMU_INLINE void join_barrier(Worker& worker) {
    const std::size_t next = worker.running + 1;
    Resumption* own = worker.resumptions + next - 1;
    if (next >= worker.sweep_end || own[1].fiber.stack == nullptr)
        return join_barrier_outside_sweep(worker);
    jump_to(worker, next, own->fiber, 0);
}

__attribute__((noinline)) void be_first_at_barrier(const char* file, int line, int position,
                                                   const void* code) {
    keeping_floats<arrive_at_barrier>(file, line, position, code);
}

__attribute__((noinline)) void finish_store_and_join_barrier(Worker& worker) {
    keeping_floats<tell_of_store, Worker&>(worker);
    join_barrier(worker);
}

}  // namespace

std::vector<const void*> Grid::argument_words() const {
    std::vector<const void*> words(arguments.size() / sizeof(void*));
    arguments.copy(reinterpret_cast<char*>(words.data()), words.size() * sizeof(void*));
    return words;
}

CUDA_EMU_SMALL_PER_THREAD bool traces_control_flow = false;

bool in_kernel() { return running_worker != nullptr; }
bool is_device_side() noexcept { return in_kernel(); }
unsigned lane() noexcept {
    return running_worker != nullptr ? running_worker->running % kWarpLanes : 0;
}

void begin_declaration() {
    if (running_worker != nullptr) running_worker->is_declaring = true;
}

void end_declaration() {
    if (running_worker != nullptr) running_worker->is_declaring = false;
}

bool is_declared(const volatile void* address) {
    Worker* worker = running_worker;
    if (worker == nullptr) return false;
    worker->is_declaring = false;
    return worker->shared.holds(address);
}

void prepare_worker(Worker& worker, const Grid& grid) {
    worker.grid = &grid;
    worker.steps[0] = {grid.body, grid.arguments.data()};
    worker.steps[1] = {end_thread, &worker};
    worker.reversed = settings().reversed;
    worker.thread_count = grid.thread_count();
    worker.warp_count = (worker.thread_count + kWarpLanes - 1) / kWarpLanes;
    worker.position = 0;
    worker.batch = {};
    worker.fault = cudaSuccess;
    worker.earlier_cpu_time = {};
    worker.resumed_at = {};
    worker.polls = {};
    worker.stall = {};
    worker.should_make_way = worker.should_step_aside = worker.must_pause = false;
    worker.errors.clear();
    unsigned thread = 0;
    for (unsigned z = 0; z < grid.threads.z; ++z) {
        for (unsigned y = 0; y < grid.threads.y; ++y) {
            for (unsigned x = 0; x < grid.threads.x; ++x, ++thread) {
                worker.resumptions[thread].index = {x, y, z};
                worker.threads[thread].last_trail = 0;
                worker.threads[thread].launch = nullptr;
                worker.threads[thread].frame = nullptr;
            }
        }
    }
}

void run_next_block(Worker& worker) {
    begin_block(worker);
    run_block(worker, worker.first_thread = choose_thread(worker));
}

void run_block(Worker& worker, unsigned from_thread) {
    find_own_tables();
    blockIdx = index_in(worker.grid->blocks, worker.block);
    traces_control_flow = worker.batch.traces_control_flow;
    running_worker = occupied_worker = &worker;
    const DeviceMode device_mode;
    switch_to(worker, from_thread, worker.fibers.host);
    running_worker = occupied_worker = nullptr;
    traces_control_flow = false;
    if (worker.stepped_aside) return;
    if (worker.batch.is_block_singled_out) observe_singled_out_end(worker);
    if (worker.awaits != Awaits::nothing) suspend_block(worker);
    ++worker.position;
    if (worker.fault == cudaSuccess) return;
    worker.store = {};
    worker.pipeline = {};
    worker.sweep_end = 0;
    give_back_fibers(worker);
}

void give_back_fibers(Worker& worker) {
    for (unsigned i = 0; i < worker.thread_count; ++i) {
        if (const Fiber fiber = std::exchange(worker.resumptions[i].fiber, {});
            fiber.stack != nullptr)
            worker.fibers.give_back(fiber);
    }
}

void resume_block(Worker& worker) {
    worker.stepped_aside = false;
    worker.resumed_at = cpu_time_of_thread();
    run_block(worker, worker.running);
}

void end_sweep(Worker& worker) {
    if (std::exchange(worker.sweep_end, 0) == 0) return;
    worker.turn = worker.running / kWarpLanes;
    for (unsigned w = 0; w < worker.turn; ++w) worker.warps[w].ready = 0;
    worker.warps[worker.turn].ready &= ~1U << worker.running % kWarpLanes;
}

std::uint64_t wait(Worker& worker) {
    const unsigned next = next_thread_at_hand(worker);
    return next != kNobody ? hand_over_to(worker, next) : wait_with_care(worker);
}

// Many kernels spend most of their time here. The usual case calls nothing but the switch, and so
// has no registers to save.
extern "C" void cuda_emu_barrier(const char* file, int line, int position) noexcept {
    Worker* worker = running_worker;
    if (worker != nullptr && position == worker->barrier_site.position &&
        line == worker->barrier_site.line && file == worker->barrier_site.file) {
        if (worker->store.bytes > 0) return finish_store_and_join_barrier(*worker);
        return join_barrier(*worker);
    }
    be_first_at_barrier(file, line, position, __builtin_return_address(0));
}

void end_slice(Worker& worker) {
    finish_store(worker);
    if (worker.should_step_aside) {
        return_to_host(worker);
        if (worker.slice.accesses_left > 0) return;
    }
    if (should_pause(worker)) {
        end_sweep(worker);
        worker.warps[worker.running / kWarpLanes].paused |= 1U << worker.running % kWarpLanes;
        wait(worker);
        if (std::exchange(worker.should_make_way, false))
            leave_worker(worker, Awaits::other_blocks);
    }
    worker.slice.begin(kSliceAccesses);
}

extern "C" void cuda_emu_record_mark(unsigned char mark) noexcept {
    Worker* worker = running_worker;
    if (worker == nullptr) return;
    const auto own = static_cast<ControlFlowMark>(mark);
    if (!worker->batch.interleaves_lanes || worker->batch.check_level == CheckLevel::full)
        return keeping_floats<record_mark, Worker&>(*worker, own, __builtin_return_address(0));
    if (own == ControlFlowMark::iteration) count_iteration(*worker);
}

void spin() {
    Worker* worker = running_worker;
    if (worker == nullptr) return;
    worker->slice.spun = worker->trip.has_spun = true;
    if (++worker->trip.idle_spins % kSpinsBeforeSteppingAside == 0) step_aside(*worker);
    worker->slice.accesses_left -= kSliceAccesses / 8;
    if (worker->slice.accesses_left <= 0) end_slice(*worker);
}

// libcu++ looks at the time while it waits, but never gives up.
void give_way() {
    Slice& slice = running_worker->slice;
    slice.may_end = slice.has_stored;
    slice.spun = slice.gives_way = true;
    slice.accesses_left = 0;
    end_slice(*running_worker);
}

void begin_poll() {
    if (running_worker == nullptr) return;
    observe_poll(*running_worker);
    spin();
    running_worker->slice.begins_poll = true;
}

// Not at once, since the tools must hear of the read that ends the wait after the store that it
// sees.
void step_aside(Worker& worker) {
    if (!worker.is_in_pool) worker.should_step_aside = worker.must_pause = true;
}

// The thread's calls never return, so it goes on to its end on a new stack.
void exit_running_thread(Worker& worker) {
    Fiber& own = take_own_fiber(worker);
    worker.exited_fiber = std::exchange(own, worker.fibers.start(run_after_exit));
    worker.threads[worker.running].frame = nullptr;
    worker.slice.stack = own.stack;
    worker.fibers.jump(worker.exited_fiber, own);
    __builtin_unreachable();
}

void leave_worker(Worker& worker, Awaits awaits) {
    worker.awaits = awaits;
    worker.fibers.jump(take_own_fiber(worker), worker.fibers.host);
}

void abandon_kernel(Worker& worker, cudaError_t fault) {
    worker.fault = fault;
    worker.fibers.jump(take_own_fiber(worker), worker.fibers.host);
    __builtin_unreachable();
}

}  // namespace cuda_emu
