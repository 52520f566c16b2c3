// The places where threads wait for each other: barriers, warp exchanges and convergence.
#include <cstring>
#include <utility>

#include "block.h"
#include "messages.h"

namespace cuda_emu {
namespace {

Thread& running_thread(const Site& site) {
    if (!running_kernel) stop("host code called a device function at " + text_of(site));
    Thread& thread = block().threads[block().running];
    thread.site = site;
    return thread;
}

Warp& running_warp() { return block().warps[block().running / kWarpLanes]; }

template <typename Visit>
void for_each_lane(unsigned lanes, const Visit& visit) {
    for (; lanes != 0; lanes &= lanes - 1) visit(static_cast<unsigned>(__builtin_ctz(lanes)));
}

bool same_place(const Site& a, const Site& b) {
    return a.line == b.line && a.position == b.position &&
           (a.file == b.file || std::strcmp(a.file, b.file) == 0);
}

// Lanes that have returned are not waited for, as on a GPU.
void finish_exchange(Warp& warp, Thread* lanes, const Thread& member) {
    const unsigned group = member.mask & warp.live;
    if ((group & ~warp.exchanging) != 0) return;
    bool agreed = true;
    unsigned votes = 0;
    for_each_lane(group, [&](unsigned lane) {
        agreed = agreed && (lanes[lane].mask & warp.live) == group &&
                 lanes[lane].exchange == member.exchange;
        votes |= static_cast<unsigned>(lanes[lane].value & 1U) << lane;
    });
    if (!agreed) return;
    // What an absent lane gives is undefined. A GPU tends to give 0, so the forward order does too,
    // and the reverse order gives poison, which exposes a program that counts on it.
    const std::uint64_t undefined = block().reversed ? ~std::uint64_t{0} : 0;
    for_each_lane(group, [&](unsigned lane) {
        const unsigned source = lanes[lane].source % kWarpLanes;
        const std::uint64_t shuffled =
            (group >> source & 1U) != 0 ? lanes[source].value : undefined;
        lanes[lane].result = member.exchange == Exchange::shuffle ? shuffled : votes;
    });
    warp.exchanging &= ~group;
    warp.ready |= group;
}

}  // namespace

Votes barrier(bool vote, const Site& site) {
    running_thread(site);
    Block& own = block();
    if (own.votes.all == 0) own.barrier_site = site;
    if (!same_place(site, own.barrier_site)) {
        const HostWork work;
        fail_kernel(format("%s waits at the barrier at %s, but other threads wait at a different "
                           "barrier, at %s: "
                           "all threads of a block must reach the same __syncthreads",
                           running_thread_text().c_str(), text_of(site).c_str(),
                           text_of(own.barrier_site).c_str()),
                    cudaErrorLaunchFailure);
    }
    own.votes = {own.votes.yes + (vote ? 1 : 0), own.votes.all + 1};
    wait();
    return own.last_votes;
}

void release_barrier() {
    Block& own = block();
    own.last_votes = std::exchange(own.votes, {});
    for (unsigned w = 0; w < own.warp_count; ++w) own.warps[w].ready = own.warps[w].live;
}

std::uint64_t exchange(Exchange kind, unsigned mask, std::uint64_t value, unsigned source,
                       const Site& site) {
    Thread& thread = running_thread(site);
    if ((mask >> lane() & 1U) == 0) {
        const HostWork work;
        fail_kernel(format("%s is lane %u, but the mask 0x%08x at %s leaves it out",
                           running_thread_text().c_str(), lane(), mask, text_of(site).c_str()),
                    cudaErrorIllegalInstruction);
    }
    thread.exchange = kind;
    thread.mask = mask;
    thread.value = value;
    thread.source = source;
    running_warp().exchanging |= 1U << lane();
    finish_exchange(running_warp(), &thread - lane(), thread);
    wait();
    return thread.result;
}

void finish_exchanges(Warp& warp, Thread* lanes) {
    for_each_lane(warp.exchanging, [&](unsigned lane) {
        if ((warp.exchanging >> lane & 1U) != 0) finish_exchange(warp, lanes, lanes[lane]);
    });
}

unsigned converge(const Site& site) {
    const Thread& thread = running_thread(site);
    running_warp().converging |= 1U << lane();
    wait();
    return static_cast<unsigned>(thread.result);
}

// Lanes that are earlier in the source go first, so that they can catch up with the others.
void release_earliest_converging(Warp& warp, Thread* lanes) {
    const auto order = [](const Site& site) { return std::pair(site.position, site.line); };
    const Site* earliest = &lanes[__builtin_ctz(warp.converging)].site;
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
