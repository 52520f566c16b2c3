// The places where threads wait for each other: barriers, warp exchanges and convergence.
#include "synchronize.h"

#include <cstring>
#include <utility>

#include "../../include/cuda_emu/ptx/runtime.h"
#include "../base/findings.h"
#include "../base/source_lines.h"
#include "accesses.h"
#include "thread_pool.h"

namespace cuda_emu {
namespace {

[[noreturn]] __attribute__((noinline)) void stop_host_code(CallSite site) {
    stop(kBadCall, "host code called a device function at " + text_of(site));
}

Worker& arrive_at(CallSite site) {
    if (running_worker == nullptr) stop_host_code(site);
    Worker& worker = *running_worker;
    finish_store(worker);
    worker.threads[worker.running].site = site;
    return worker;
}

Thread* lanes_of(Worker& worker, unsigned warp) {
    return &worker.threads[std::size_t{warp} * kWarpLanes];
}

bool same_place(const CallSite& a, const CallSite& b) {
    return a.line == b.line && a.position == b.position &&
           (a.file == b.file || std::strcmp(a.file, b.file) == 0);
}

// Only a note, since correct code may ask for such a value and then drop it. CUB does so
// wherever a warp is not whole, but it expects no thread to have returned.
__attribute__((noinline)) std::uint64_t read_absent_lane(Worker& worker, const Thread& reader) {
    thread_local CallSite last(0, "", 0);
    const auto first = static_cast<unsigned>(&reader - worker.threads) / kWarpLanes * kWarpLanes;
    const unsigned source = reader.source % kWarpLanes;
    const bool has_returned =
        (reader.mask >> source & 1U) != 0 && first + source < worker.thread_count;
    if (!same_place(std::exchange(last, reader.site), reader.site) &&
        (is_users(reader.site.file) || (has_returned && !worker.grid->is_of_library))) {
        const HooksOff off;
        await_earlier_blocks(worker);
        const std::string line = text_of(reader.site, reader.code);
        report_doubt(
            kUninitialized, line,
            format("kernel '%s' shuffles at %s from a lane that is not there: it has returned, the "
                   "mask leaves it out, or the block's size is no multiple of 32. A GPU may give "
                   "any value, and the emulator gives NaN or -1. If the value is used, keep whole "
                   "warps running, and let the spare lanes hold 0.",
                   worker.grid->name, line.c_str()),
            worker.grid->name);
    }
    return ~std::uint64_t{0};
}

// Lanes that have returned are not waited for, as on a GPU.
void finish_exchange(Worker& worker, unsigned warp_number, const Thread& member) {
    Warp& warp = worker.warps[warp_number];
    Thread* lanes = lanes_of(worker, warp_number);
    const unsigned group = member.mask & warp.live;
    if ((group & ~warp.exchanging) != 0) return;
    const unsigned live = warp.live;
    const Exchange kind = member.exchange;
    unsigned dissent = 0;
    unsigned votes = 0;
    unsigned sources = 0;
    for_each_lane(group, [&](unsigned lane) {
        Thread& own = lanes[lane];
        dissent |= ((own.mask & live) ^ group) | (own.exchange != kind ? 1 : 0);
        if (kind == Exchange::shuffle) {
            sources |= 1U << own.source % kWarpLanes;
            own.result = lanes[own.source % kWarpLanes].value;
        } else {
            votes |= static_cast<unsigned>(own.value & 1U) << lane;
        }
    });
    if (dissent != 0) return;
    if (kind != Exchange::shuffle) {
        for_each_lane(group, [&](unsigned lane) { lanes[lane].result = votes; });
    } else if ((sources & ~group) != 0) {
        for_each_lane(group, [&](unsigned lane) {
            if ((group >> lanes[lane].source % kWarpLanes & 1U) == 0)
                lanes[lane].result = read_absent_lane(worker, lanes[lane]);
        });
    }
    warp.exchanging &= ~group;
    warp.ready |= group;
    const HooksOff off;
    observe_exchange(worker, warp_number, group);
    observe_warp_sync(worker, warp_number, member.mask, member.exchange != Exchange::wait);
}

__attribute__((noinline)) std::uint64_t exchange_with_care(Worker& worker) {
    finish_store(worker);
    end_sweep(worker);
    const Thread& thread = worker.threads[worker.running];
    const unsigned warp = worker.running / kWarpLanes;
    const unsigned lane = worker.running % kWarpLanes;
    if ((thread.mask >> lane & 1U) == 0) {
        const HooksOff off;
        fail_kernel(worker, kBadCall,
                    format("%s is lane %u, but the mask 0x%08x at %s leaves it out",
                           running_thread_text(worker).c_str(), lane, thread.mask,
                           running_text_of(thread.site).c_str()),
                    cudaErrorIllegalInstruction);
    }
    worker.warps[warp].exchanging |= 1U << lane;
    finish_exchange(worker, warp, thread);
    return wait(worker);
}

void finish_tile(Worker& worker, unsigned first, unsigned size) {
    if (first + size > worker.thread_count) return;
    const unsigned end_warp = (first + size) / kWarpLanes;
    for (unsigned w = first / kWarpLanes; w < end_warp; ++w) {
        if (worker.warps[w].tiled != ~0U) return;
    }
    Thread* members = worker.threads + first;
    for (unsigned i = 0; i < size; ++i) {
        if (members[i].mask != size) return;
        members[i].result = members[members[i].source].value;
    }
    for (unsigned w = first / kWarpLanes; w < end_warp; ++w)
        worker.warps[w].ready = std::exchange(worker.warps[w].tiled, 0);
    worker.turn = 0;
    const HooksOff off;
    observe_tile_exchange(worker, first, size);
    observe_tile_sync(worker, first / kWarpLanes, end_warp);
}

}  // namespace

void fail_call(const char* function, CallSite site, const char* what, cudaError_t fault) {
    Worker& worker = arrive_at(site);
    const HooksOff off;
    fail_kernel(worker, kBadCall,
                format("%s called %s at %s, %s", running_thread_text(worker).c_str(), function,
                       running_text_of(site).c_str(), what),
                fault);
}

void arrive_at_barrier(const char* file, int line, int position, const void* code) {
    const CallSite site(position, file, line);
    Worker& own = arrive_at(site);
    if (own.barrier_site.file == nullptr) {
        own.barrier_site = site;
        own.barrier_code = code;
    }
    if (position != kAnyBarrier && own.barrier_site.position != kAnyBarrier &&
        !same_place(site, own.barrier_site)) {
        const HooksOff off;
        fail_kernel(
            own, kDeadlock,
            format("%s waits at the barrier at %s, but other threads wait at a different "
                   "barrier, at %s: all threads of a block must reach the same __syncthreads",
                   running_thread_text(own).c_str(), running_text_of(site).c_str(),
                   text_of(own.barrier_site, own.barrier_code).c_str()),
            cudaErrorLaunchFailure);
    }
    wait(own);
}

Votes barrier_with_vote(bool vote, CallSite site) {
    Worker& own = arrive_at(site);
    own.votes = {own.votes.yes + (vote ? 1 : 0), own.votes.all + 1};
    cuda_emu_barrier(site.file, site.line, site.position);
    return own.last_votes;
}

void release_barrier(Worker& own) {
    const HooksOff off;
    observe_barrier(own);
    own.barrier_site.file = nullptr;
    own.last_votes = std::exchange(own.votes, {});
    for (unsigned w = 0; w < own.warp_count; ++w) own.warps[w].ready = own.warps[w].live;
}

bool is_cooperative() { return running_worker != nullptr && running_worker->grid->is_cooperative; }

// The first thread past its block's barrier waits for the other blocks, and so all do.
void grid_barrier(CallSite site) {
    if (!is_cooperative()) {
        fail_call("grid.sync()", site,
                  "but its blocks need not all be running, since the launch is an ordinary one: "
                  "launch it with cudaLaunchCooperativeKernel",
                  cudaErrorLaunchFailure);
    }
    Worker& worker = *running_worker;
    const std::uint64_t phase = worker.grid_barriers;
    cuda_emu_barrier(site.file, site.line, site.position);
    if (worker.grid_barriers != phase) return;
    // On a GPU it is that thread which speaks for the block, so the other blocks would hang.
    if ((worker.warps[0].live & 1U) == 0 && worker.grid->block_count() > 1) {
        fail_call("grid.sync()", site,
                  "but the first thread of its block has returned: all threads must call it",
                  cudaErrorLaunchFailure);
    }
    worker.grid_site = site;
    worker.grid_phase = phase;
    leave_worker(worker, Awaits::grid);
}

std::uint64_t exchange_in_tile(unsigned size, std::uint64_t value, unsigned source, CallSite site) {
    Worker& worker = arrive_at(site);
    end_sweep(worker);
    Thread& thread = worker.threads[worker.running];
    thread.mask = size;
    thread.value = value;
    thread.source = source % size;
    worker.warps[worker.running / kWarpLanes].tiled |= 1U << worker.running % kWarpLanes;
    finish_tile(worker, worker.running / size * size, size);
    return wait(worker);
}

void fail_for_incomplete_tile(Worker& worker, unsigned warp) {
    const HooksOff off;
    const unsigned waiter =
        warp * kWarpLanes + static_cast<unsigned>(__builtin_ctz(worker.warps[warp].tiled));
    fail_kernel(worker, kDeadlock,
                format("%s, %s waits at %s for its tile of %u threads, which do not all come",
                       running_block_text(worker).c_str(),
                       thread_text(worker.grid->threads, waiter).c_str(),
                       text_of(worker.threads[waiter].site).c_str(), worker.threads[waiter].mask),
                cudaErrorLaunchFailure);
}

// The usual case, of a lane that is not the last to come, calls nothing but the switch.
__attribute__((flatten)) std::uint64_t exchange(Exchange kind, unsigned mask, std::uint64_t value,
                                                unsigned source, CallSite site) noexcept {
    Worker* worker = running_worker;
    if (worker == nullptr) stop_host_code(site);
    Thread& thread = worker->threads[worker->running];
    thread.site = site;
    thread.code = __builtin_return_address(0);
    thread.exchange = kind;
    thread.mask = mask;
    thread.value = value;
    thread.source = source;
    Warp& warp = worker->warps[worker->running / kWarpLanes];
    const unsigned own = 1U << worker->running % kWarpLanes;
    if ((mask & own) == 0 || (mask & warp.live & ~warp.exchanging) == own ||
        worker->store.bytes > 0 || worker->sweep_end != 0)
        return exchange_with_care(*worker);
    warp.exchanging |= own;
    return wait(*worker);
}

void finish_exchanges(Worker& worker, unsigned warp_number) {
    const Warp& warp = worker.warps[warp_number];
    for_each_lane(warp.exchanging, [&](unsigned lane) {
        if ((warp.exchanging >> lane & 1U) != 0)
            finish_exchange(worker, warp_number, lanes_of(worker, warp_number)[lane]);
    });
}

unsigned converge(CallSite site) {
    Worker& worker = arrive_at(site);
    end_sweep(worker);
    worker.warps[worker.running / kWarpLanes].converging |= 1U << worker.running % kWarpLanes;
    return static_cast<unsigned>(wait(worker));
}

// Lanes that are earlier in the source go first, so that they can catch up with the others.
void release_earliest_converging(Worker& worker, unsigned warp_number) {
    Warp& warp = worker.warps[warp_number];
    Thread* lanes = lanes_of(worker, warp_number);
    const auto order = [](const CallSite& site) { return std::pair(site.position, site.line); };
    const CallSite* earliest = &lanes[__builtin_ctz(warp.converging)].site;
    for_each_lane(warp.converging, [&](unsigned lane) {
        if (order(lanes[lane].site) < order(*earliest)) earliest = &lanes[lane].site;
    });
    for_each_lane(warp.converging, [&](unsigned lane) {
        if (same_place(lanes[lane].site, *earliest)) warp.ready |= 1U << lane;
    });
    for_each_lane(warp.ready, [&](unsigned lane) { lanes[lane].result = warp.ready; });
    warp.converging &= ~warp.ready;
}

}  // namespace cuda_emu
