#include "block.h"

#include <ctime>
#include <utility>

#include "machine.h"
#include "messages.h"
#include "pipeline.h"

uint3 threadIdx;
uint3 blockIdx;
dim3 blockDim;
dim3 gridDim;

namespace cuda_emu {
namespace {

// A multiple of 1 to 12, so that a short loop leaves the same trail in every slice.
constexpr int kSliceAccesses = 27720;
constexpr unsigned kSlicesBetweenPauses = 64;
constexpr std::clock_t kLongestStall = 5 * CLOCKS_PER_SEC;
constexpr unsigned kNobody = ~0U;

Block state;
bool progressed = false;
bool may_be_computing = false;  // a thread repeats itself, but not on an atomic or a volatile
std::clock_t stalled_since = 0;

unsigned lowest(unsigned lanes) { return static_cast<unsigned>(__builtin_ctz(lanes)); }
unsigned highest(unsigned lanes) { return 31 - static_cast<unsigned>(__builtin_clz(lanes)); }

[[noreturn]] void fail_for_missing_lane(unsigned warp_number) {
    const HostWork work;
    const Warp& warp = state.warps[warp_number];
    const Thread* lanes = &state.threads[std::size_t{warp_number} * kWarpLanes];
    const Thread& waiter = lanes[lowest(warp.exchanging)];
    unsigned absent = 0;
    for (unsigned rest = waiter.mask & warp.live; rest != 0; rest &= rest - 1) {
        absent = lowest(rest);
        if ((warp.exchanging >> absent & 1U) == 0 || lanes[absent].mask != waiter.mask ||
            lanes[absent].exchange != waiter.exchange)
            break;
    }
    fail_kernel(
        format(
            "%s: %s waits at %s, with mask 0x%08x, for lane %u, which never comes: it waits at %s",
            block_text().c_str(),
            thread_text(warp_number * kWarpLanes + lowest(warp.exchanging)).c_str(),
            text_of(waiter.site).c_str(), waiter.mask, absent, text_of(lanes[absent].site).c_str()),
        cudaErrorLaunchFailure);
}

void fail_if_stalled() {
    const bool may_end = std::exchange(may_be_computing, false);
    if (std::exchange(progressed, false)) stalled_since = std::clock();
    if (std::clock() - stalled_since <= kLongestStall) return;

    const HostWork work;
    const std::string rule =
        "Blocks run one at a time here, and on a GPU in no promised order, so one must not wait "
        "for another";
    if (!may_end) {
        fail_kernel(
            block_text() + " is spinning on memory that none of its threads will change. " + rule,
            cudaErrorLaunchTimeout);
    }
    static bool told = false;
    if (!std::exchange(told, true))
        note(block_text() + " keeps using the same memory, and may only be slow. " + rule + ".");
}

// When every warp has had its turn. Returns false if the block has finished.
bool start_round() {
    unsigned live = 0;
    unsigned paused = 0;
    for (unsigned w = 0; w < state.warp_count; ++w) {
        Warp& warp = state.warps[w];
        live |= warp.live;
        paused |= warp.ready = std::exchange(warp.paused, 0);
    }
    state.turn = 0;
    if (paused != 0) {
        fail_if_stalled();
    } else if (live != 0) {
        for (unsigned w = 0; w < state.warp_count; ++w) {
            if (state.warps[w].exchanging != 0) fail_for_missing_lane(w);
        }
        release_barrier();
        progressed = true;
    }
    return live != 0;
}

unsigned choose_thread() {
    do {
        for (; state.turn < state.warp_count; ++state.turn) {
            const unsigned w = state.reversed ? state.warp_count - 1 - state.turn : state.turn;
            Warp& warp = state.warps[w];
            if (warp.ready == 0 && warp.converging != 0)
                release_earliest_converging(warp, &state.threads[std::size_t{w} * kWarpLanes]);
            if (warp.ready == 0) continue;
            const unsigned lane = state.reversed ? highest(warp.ready) : lowest(warp.ready);
            warp.ready &= ~(1U << lane);
            return w * kWarpLanes + lane;
        }
    } while (start_round());
    return kNobody;
}

void become(unsigned number) {
    state.running = number;
    threadIdx = state.threads[number].index;
    slice = {state.threads[number].fiber->stack, kSliceAccesses, 0};
}

[[noreturn]] void run_threads();

void switch_to(unsigned number, Fiber& from) {
    Fiber*& fiber = state.threads[number].fiber;
    if (fiber == nullptr) restart(*(fiber = take_fiber()), run_threads);
    become(number);
    if (fiber != &from) switch_fiber(from, *fiber);
}

// A fiber goes on from one thread to the next for as long as they end without waiting, so a kernel
// with no barrier needs no switch at all.
void run_threads() {
    finish_switch();
    for (;;) {
        state.kernel->body(state.kernel->arguments);
        finish_pipeline(state.running);
        progressed = true;
        const unsigned first_lane = state.running / kWarpLanes * kWarpLanes;
        Warp& warp = state.warps[state.running / kWarpLanes];
        warp.live &= ~(1U << state.running % kWarpLanes);
        if (warp.exchanging != 0) finish_exchanges(warp, &state.threads[first_lane]);

        const unsigned next = choose_thread();
        Fiber* own = std::exchange(state.threads[state.running].fiber, nullptr);
        if (next != kNobody && state.threads[next].fiber == nullptr) {
            state.threads[next].fiber = own;
            become(next);
        } else {
            give_back(own);
            if (next == kNobody) switch_fiber(*own, host_fiber());
            switch_to(next, *own);
        }
    }
}

}  // namespace

Block& block() { return state; }
bool in_kernel() { return running_kernel; }
unsigned lane() { return state.running % kWarpLanes; }

void prepare_blocks(const Kernel& kernel) {
    state.kernel = &kernel;
    state.reversed = reversed_order();
    state.thread_count = blockDim.x * blockDim.y * blockDim.z;
    state.warp_count = (state.thread_count + kWarpLanes - 1) / kWarpLanes;
    state.fault = cudaSuccess;
    for (unsigned i = 0; i < state.thread_count; ++i) {
        state.threads[i].index = {i % blockDim.x, i / blockDim.x % blockDim.y,
                                  i / blockDim.x / blockDim.y};
    }
}

cudaError_t run_block() {
    for (unsigned w = 0; w < state.warp_count; ++w) {
        const unsigned left = state.thread_count - w * kWarpLanes;
        const unsigned lanes = left >= kWarpLanes ? ~0U : (1U << left) - 1;
        state.warps[w] = {lanes, lanes};
    }
    state.turn = 0;
    state.votes = {};
    progressed = true;
    running_kernel = true;
    switch_to(choose_thread(), host_fiber());
    running_kernel = false;
    for (unsigned i = 0; state.fault != cudaSuccess && i < state.thread_count; ++i) {
        if (Fiber* fiber = std::exchange(state.threads[i].fiber, nullptr)) give_back(fiber);
        drop_pipeline(i);
    }
    return state.fault;
}

void wait() {
    Fiber& own = *state.threads[state.running].fiber;
    switch_to(choose_thread(), own);
}

// A thread that spins on a flag would never let its writer run, so it is paused.
void end_slice() {
    static unsigned slices = 0;
    const bool repeats =
        std::exchange(state.threads[state.running].last_trail, slice.trail) == slice.trail;
    progressed = progressed || !repeats;
    may_be_computing = may_be_computing || !slice.spun;
    if (repeats || ++slices % kSlicesBetweenPauses == 0) {
        state.warps[state.running / kWarpLanes].paused |= 1U << lane();
        wait();
    }
    become(state.running);
}

void spin() {
    if (!running_kernel) return;
    slice.spun = true;
    slice.accesses_left -= kSliceAccesses / 8;
    if (slice.accesses_left <= 0) end_slice();
}

void abandon_kernel(cudaError_t fault) {
    state.fault = fault;
    switch_fiber(*state.threads[state.running].fiber, host_fiber());
    __builtin_unreachable();
}

void fail_kernel(const std::string& message, cudaError_t fault) {
    report_mistake(message);
    abandon_kernel(fault);
}

std::string block_text() {
    return format("kernel '%s', block (%u,%u,%u)", state.kernel->name, blockIdx.x, blockIdx.y,
                  blockIdx.z);
}

std::string thread_text(unsigned number) {
    const uint3 index = state.threads[number].index;
    return format("thread (%u,%u,%u)", index.x, index.y, index.z);
}

std::string running_thread_text() { return block_text() + ", " + thread_text(state.running); }

}  // namespace cuda_emu
