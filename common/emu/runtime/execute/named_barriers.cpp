#include "named_barriers.h"

#include "../../include/cuda_emu/ptx/runtime.h"
#include "../base/source_lines.h"
#include "worker.h"

namespace cuda_emu {
namespace {

constexpr unsigned kAllLanes = ~0U;

unsigned speaker_of(const Worker& worker, unsigned warp) {
    return warp * kWarpLanes + static_cast<unsigned>(__builtin_ctz(worker.warps[warp].live));
}

void release_named_barrier(Worker& worker, unsigned id) {
    const NamedBarrier barrier = std::exchange(worker.named_barriers[id], {});
    for_each_lane(barrier.waiting_warps, [&](unsigned warp) {
        const unsigned speaker = speaker_of(worker, warp);
        worker.warps[warp].ready |= 1U << speaker % kWarpLanes;
        worker.threads[speaker].result = same_bits<std::uint64_t>(barrier.votes);
    });
    worker.turn = 0;
    worker.progressed = true;
    const HooksOff off;
    observe_named_barrier(worker, id, barrier.waiting_warps);
}

Votes arrive_for_warp(Worker& worker, const NamedArrival& arrival, unsigned yes, CallSite site) {
    const unsigned warp = worker.running / kWarpLanes;
    NamedBarrier& barrier = worker.named_barriers[arrival.id];
    if (barrier.arrived_threads > 0 && barrier.count != arrival.threads) {
        fail_call("a named barrier", site,
                  "with another count of threads than other warps gave it. All must give the same "
                  "count, or all none",
                  cudaErrorIllegalInstruction);
    }
    worker.has_named_barriers = true;
    barrier.count = arrival.threads;
    barrier.arrived_threads += kWarpLanes;
    barrier.votes.yes += __builtin_popcount(yes);
    barrier.votes.all += __builtin_popcount(worker.warps[warp].live);
    if (arrival.waits) barrier.waiting_warps |= 1U << warp;
    {
        const HooksOff off;
        observe_named_arrival(worker, arrival.id, warp);
    }
    if (barrier.arrived_threads == arrival.threads) release_named_barrier(worker, arrival.id);
    if (!arrival.waits) return {};
    wait(worker);
    return same_bits<Votes>(worker.threads[worker.running].result);
}

void fail_if_at_named_barrier(Worker& worker) {
    for (unsigned id = 0; id < kNamedBarriers; ++id) {
        const NamedBarrier& barrier = worker.named_barriers[id];
        if (barrier.waiting_warps == 0) continue;
        const HooksOff off;
        const unsigned waiter =
            speaker_of(worker, static_cast<unsigned>(__builtin_ctz(barrier.waiting_warps)));
        fail_kernel(worker, kDeadlock,
                    format("%s, %s waits at %s for %u threads at barrier %u, but only %u come",
                           running_block_text(worker).c_str(),
                           thread_text(worker.grid->threads, waiter).c_str(),
                           text_of(worker.threads[waiter].site).c_str(),
                           barrier.count == kWholeBlock ? worker.thread_count : barrier.count, id,
                           barrier.arrived_threads),
                    cudaErrorLaunchFailure);
    }
}

}  // namespace

Votes named_barrier(const NamedArrival& arrival, bool vote, CallSite site) {
    if (arrival.id >= kNamedBarriers || arrival.threads == 0 ||
        (arrival.threads % kWarpLanes != 0 && arrival.threads != kWholeBlock)) {
        fail_call("a named barrier", site,
                  "but its number must be from 0 to 15, and its count of threads a multiple of 32",
                  cudaErrorIllegalInstruction);
    }
    const auto yes = static_cast<unsigned>(exchange(Exchange::ballot, kAllLanes, vote, 0, site));
    Worker& worker = *running_worker;
    const unsigned speaker = speaker_of(worker, worker.running / kWarpLanes);
    const Votes votes =
        worker.running == speaker ? arrive_for_warp(worker, arrival, yes, site) : Votes{};
    __syncwarp(kAllLanes, site);
    return arrival.counts_votes ? shuffle(kAllLanes, votes, speaker, site) : Votes{};
}

bool settle_named_barriers(Worker& worker) {
    unsigned live_threads = 0;
    for (unsigned w = 0; w < worker.warp_count; ++w)
        live_threads += worker.warps[w].live != 0 ? kWarpLanes : 0;
    for (unsigned id = 0; id < kNamedBarriers; ++id) {
        const NamedBarrier& barrier = worker.named_barriers[id];
        if (barrier.count == kWholeBlock && barrier.arrived_threads == live_threads) {
            release_named_barrier(worker, id);
            return true;
        }
    }
    fail_if_at_named_barrier(worker);
    return false;
}

}  // namespace cuda_emu
