#include "worker.h"

#include <cstring>

#include "../base/messages.h"
#include "../base/settings.h"
#include "../base/source_lines.h"
#include "../memory/variables.h"
#include "accesses.h"
#include "synchronise.h"
#include "watchdog.h"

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

unsigned lowest(unsigned lanes) { return static_cast<unsigned>(__builtin_ctz(lanes)); }
unsigned highest(unsigned lanes) { return 31 - static_cast<unsigned>(__builtin_clz(lanes)); }

uint3 index_in(const dim3& size, std::uint64_t number) {
    return {static_cast<unsigned>(number % size.x), static_cast<unsigned>(number / size.x % size.y),
            static_cast<unsigned>(number / size.x / size.y)};
}

[[noreturn]] void fail_for_missing_lane(Worker& worker, unsigned warp_number) {
    const HooksOff off;
    const Warp& warp = worker.warps[warp_number];
    const Thread* lanes = &worker.threads[std::size_t{warp_number} * kWarpLanes];
    const Thread& waiter = lanes[lowest(warp.exchanging)];
    unsigned absent = 0;
    for (unsigned rest = waiter.mask & warp.live; rest != 0; rest &= rest - 1) {
        absent = lowest(rest);
        if ((warp.exchanging >> absent & 1U) == 0 || lanes[absent].mask != waiter.mask ||
            lanes[absent].exchange != waiter.exchange)
            break;
    }
    fail_kernel(
        worker,
        format(
            "%s: %s waits at %s, with mask 0x%08x, for lane %u, which never comes: it waits at %s",
            running_block_text(worker).c_str(),
            thread_text(*worker.grid, warp_number * kWarpLanes + lowest(warp.exchanging)).c_str(),
            text_of(waiter.site).c_str(), waiter.mask, absent, text_of(lanes[absent].site).c_str()),
        cudaErrorLaunchFailure);
}

void fail_if_stalled(Worker& worker) {
    const std::clock_t now = worker.cpu_time();
    if (worker.progressed || worker.may_end) worker.stalled_since = now;
    worker.progressed = worker.may_end = false;
    if (now - worker.stalled_since <= kLongestStall) return;

    const HooksOff off;
    const bool others_to_come = worker.blocks_done + 1 < worker.grid->block_count();
    fail_kernel(worker,
                running_block_text(worker) +
                    " is spinning on memory that none of its threads will change. " +
                    (others_to_come ? kBlocksCannotWait : "Check what ends its loop"),
                cudaErrorLaunchTimeout);
}

// When every warp has had its turn. Returns false if the block has finished.
bool start_round(Worker& worker) {
    unsigned live = 0;
    unsigned paused = 0;
    for (unsigned w = 0; w < worker.warp_count; ++w) {
        Warp& warp = worker.warps[w];
        live |= warp.live;
        paused |= warp.ready = std::exchange(warp.paused, 0);
    }
    worker.turn = 0;
    if (paused != 0) {
        fail_if_stalled(worker);
    } else if (live != 0) {
        for (unsigned w = 0; w < worker.warp_count; ++w) {
            if (worker.warps[w].exchanging != 0) fail_for_missing_lane(worker, w);
        }
        release_barrier(worker);
        worker.progressed = true;
    }
    return live != 0;
}

unsigned choose_thread(Worker& worker) {
    do {
        for (; worker.turn < worker.warp_count; ++worker.turn) {
            const unsigned w = worker.reversed ? worker.warp_count - 1 - worker.turn : worker.turn;
            Warp& warp = worker.warps[w];
            if (warp.ready == 0 && warp.converging != 0) release_earliest_converging(worker, w);
            if (warp.ready == 0) continue;
            const unsigned lane = worker.reversed ? highest(warp.ready) : lowest(warp.ready);
            warp.ready &= ~(1U << lane);
            return w * kWarpLanes + lane;
        }
    } while (start_round(worker));
    return kNobody;
}

void become(Worker& worker, unsigned number) {
    worker.running = number;
    threadIdx = worker.threads[number].index;
    worker.slice.begin(worker.threads[number].fiber->stack, kSliceAccesses);
}

[[noreturn]] void run_threads();

void switch_to(Worker& worker, unsigned number, Fiber& from) {
    Fiber*& fiber = worker.threads[number].fiber;
    if (fiber == nullptr) restart(*(fiber = worker.fibers.take()), run_threads);
    become(worker, number);
    if (fiber != &from) worker.fibers.jump(from, *fiber);
}

void end_thread(Worker& worker) {
    finish_store(worker);
    if (worker.pipeline.is_used()) worker.pipeline.wait(worker, 0);
    worker.progressed = true;
    worker.polls.count = 0;
    Warp& warp = worker.warps[worker.running / kWarpLanes];
    warp.live &= ~(1U << worker.running % kWarpLanes);
    if (warp.exchanging != 0) finish_exchanges(worker, worker.running / kWarpLanes);
}

// A fiber goes on from one thread to the next for as long as they end without waiting, so a kernel
// with no barrier needs no switch at all.
void run_threads() {
    Worker& worker = *running_worker;
    worker.fibers.land();
    for (;;) {
        worker.grid->body(worker.grid->arguments.data());
        end_thread(worker);

        const unsigned next = choose_thread(worker);
        Fiber* own = std::exchange(worker.threads[worker.running].fiber, nullptr);
        if (next != kNobody && worker.threads[next].fiber == nullptr) {
            worker.threads[next].fiber = own;
            become(worker, next);
        } else {
            worker.fibers.give_back(own);
            if (next == kNobody) worker.fibers.jump(*own, worker.fibers.host);
            switch_to(worker, next, *own);
        }
    }
}

void begin_block(Worker& worker) {
    const Grid& grid = *worker.grid;
    worker.block =
        worker.reversed ? grid.block_count() - 1 - worker.blocks_done : worker.blocks_done;
    blockIdx = index_in(grid.blocks, worker.block);
    worker.shared.begin_block(grid.dynamic_shared_bytes, grid.most_shared_bytes);
    for (unsigned w = 0; w < worker.warp_count; ++w) {
        const unsigned left = worker.thread_count - w * kWarpLanes;
        const unsigned lanes = left >= kWarpLanes ? ~0U : (1U << left) - 1;
        worker.warps[w] = {lanes, lanes};
    }
    worker.turn = 0;
    worker.votes = {};
    worker.progressed = true;
    observe_block(worker);
}

// Runs the block from the given thread on. Returns whether it has ended.
bool run_block(Worker& worker, unsigned thread) {
    running_worker = &worker;
    switch_to(worker, thread, worker.fibers.host);
    running_worker = nullptr;
    if (worker.stepped_aside) return false;
    ++worker.blocks_done;
    if (worker.fault == cudaSuccess) return true;
    worker.store = {};
    worker.pipeline = {};
    for (unsigned i = 0; i < worker.thread_count; ++i) {
        if (Fiber* fiber = std::exchange(worker.threads[i].fiber, nullptr))
            worker.fibers.give_back(fiber);
    }
    return true;
}

// A read with no hook would find its chunk closed. The fault is mended, but a debugger stops at it.
void open_arguments(const Grid& grid) {
    for (const void* word : grid.argument_words()) {
        Region* region = find_region(word);
        if (region != nullptr && !region->freed) open(*region, region->span);
    }
}

}  // namespace

std::vector<const void*> Grid::argument_words() const {
    std::vector<const void*> words(arguments.size() / sizeof(void*));
    arguments.copy(reinterpret_cast<char*>(words.data()), words.size() * sizeof(void*));
    return words;
}

bool in_kernel() { return running_worker != nullptr; }
unsigned lane() { return running_worker != nullptr ? running_worker->running % kWarpLanes : 0; }

void start_kernel(Worker& worker, const Grid& grid) {
    worker.grid = &grid;
    worker.reversed = settings().reversed;
    worker.thread_count = grid.threads.x * grid.threads.y * grid.threads.z;
    worker.warp_count = (worker.thread_count + kWarpLanes - 1) / kWarpLanes;
    worker.blocks_done = 0;
    worker.fault = cudaSuccess;
    worker.earlier_cpu_time = 0;
    worker.polls = {};
    for (unsigned i = 0; i < worker.thread_count; ++i)
        worker.threads[i].index = index_in(grid.threads, i);
    gridDim = grid.blocks;
    blockDim = grid.threads;
    observe_kernel(worker);
}

bool run_kernel(Worker& worker) {
    const Grid& grid = *worker.grid;
    show_device_values(grid.device);
    if (grid.has_unhooked_reads) open_arguments(grid);
    worker.resumed_at = std::clock();
    const Watchdog watchdog(worker);

    bool goes_on = !std::exchange(worker.stepped_aside, false) || run_block(worker, worker.running);
    while (goes_on && worker.fault == cudaSuccess && worker.blocks_done < grid.block_count()) {
        begin_block(worker);
        goes_on = run_block(worker, choose_thread(worker));
    }
    if (goes_on) {
        observe_kernel_end();
    } else {
        worker.earlier_cpu_time = worker.cpu_time();
    }
    return goes_on;
}

void wait(Worker& worker) {
    Fiber& own = *worker.threads[worker.running].fiber;
    switch_to(worker, choose_thread(worker), own);
}

// A thread that spins on a flag would never let its writer run, so it is paused.
void end_slice(Worker& worker) {
    finish_store(worker);
    const Slice& slice = worker.slice;
    const bool repeats =
        std::exchange(worker.threads[worker.running].last_trail, slice.trail) == slice.trail;
    worker.progressed = worker.progressed || !repeats;
    worker.may_end = worker.may_end || slice.may_end || !slice.spun;
    if (repeats || ++worker.slices % kSlicesBetweenPauses == 0) {
        worker.warps[worker.running / kWarpLanes].paused |= 1U << worker.running % kWarpLanes;
        wait(worker);
    }
    become(worker, worker.running);
}

void spin() {
    Worker* worker = running_worker;
    if (worker == nullptr) return;
    worker->slice.spun = true;
    worker->slice.accesses_left -= kSliceAccesses / 8;
    if (worker->slice.accesses_left <= 0) end_slice(*worker);
}

void step_aside(Worker& worker) {
    finish_store(worker);
    look_at_kernel(worker);
    const Slice slice = worker.slice;
    worker.stepped_aside = true;
    worker.fibers.jump(*worker.threads[worker.running].fiber, worker.fibers.host);
    worker.slice = slice;
}

void abandon_kernel(Worker& worker, cudaError_t fault) {
    worker.fault = fault;
    worker.fibers.jump(*worker.threads[worker.running].fiber, worker.fibers.host);
    __builtin_unreachable();
}

void fail_kernel(Worker& worker, const std::string& message, cudaError_t fault) {
    report_mistake(message);
    abandon_kernel(worker, fault);
}

std::string block_text(const Grid& grid, std::uint64_t number) {
    const uint3 index = index_in(grid.blocks, number);
    return format("block (%u,%u,%u)", index.x, index.y, index.z);
}

std::string thread_text(const Grid& grid, unsigned number) {
    const uint3 index = index_in(grid.threads, number);
    return format("thread (%u,%u,%u)", index.x, index.y, index.z);
}

std::string running_block_text(const Worker& worker) {
    return format("kernel '%s', ", worker.grid->name) + block_text(*worker.grid, worker.block);
}

std::string running_thread_text(const Worker& worker) {
    return running_block_text(worker) + ", " + thread_text(*worker.grid, worker.running);
}

}  // namespace cuda_emu
