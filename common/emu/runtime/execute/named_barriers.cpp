#include "named_barriers.h"

#include "../../include/cuda_emu/ptx/runtime.h"
#include "../base/source_lines.h"
#include "synchronize.h"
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
    const unsigned threads =
        arrival.threads == kWholeBlock ? worker.warp_count * kWarpLanes : arrival.threads;
    if (barrier.arrived_threads > 0 && barrier.expected_threads != threads) {
        fail_call("a named barrier", site, "with another count of threads than other warps gave it",
                  cudaErrorIllegalInstruction);
    }
    worker.has_named_barriers = true;
    barrier.expected_threads = threads;
    barrier.is_for_whole_block |= arrival.threads == kWholeBlock;
    barrier.arrived_threads += kWarpLanes;
    barrier.votes.yes += __builtin_popcount(yes);
    barrier.votes.all += __builtin_popcount(worker.warps[warp].live);
    if (arrival.waits) barrier.waiting_warps |= 1U << warp;
    {
        const HooksOff off;
        observe_named_arrival(arrival.id, warp);
    }
    if (barrier.arrived_threads == threads) release_named_barrier(worker, arrival.id);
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
                           text_of(worker.threads[waiter].site).c_str(), barrier.expected_threads,
                           id, barrier.arrived_threads),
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
    unsigned returned = 0;
    unsigned at_plain_barrier = 0;
    for (unsigned w = 0; w < worker.warp_count; ++w) {
        const Warp& warp = worker.warps[w];
        if (warp.exchanging == 0 && warp.tiled == 0)
            (warp.live == 0 ? returned : at_plain_barrier) |= 1U << w;
    }
    for (const NamedBarrier& barrier : worker.named_barriers)
        at_plain_barrier &= ~barrier.waiting_warps;

    for (unsigned id = 0; id < kNamedBarriers; ++id) {
        const NamedBarrier& barrier = worker.named_barriers[id];
        const unsigned joining = id == 0 ? at_plain_barrier : 0;
        const unsigned excused =
            joining | (barrier.is_for_whole_block || joining != 0 ? returned : 0);
        const unsigned threads = static_cast<unsigned>(__builtin_popcount(excused)) * kWarpLanes;
        if (barrier.arrived_threads == 0 ||
            barrier.arrived_threads + threads < barrier.expected_threads)
            continue;
        release_named_barrier(worker, id);
        if (joining != 0) release_barrier(worker, joining);
        return true;
    }
    fail_if_at_named_barrier(worker);
    return false;
}

}  // namespace cuda_emu
