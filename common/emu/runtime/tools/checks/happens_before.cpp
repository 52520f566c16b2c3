#include "happens_before.h"

#include <algorithm>
#include <utility>

namespace cuda_emu {

bool HappensBefore::Cover::holds(const Moment& moment) const {
    return moment.time < all ||
           (moment.thread < by_thread.size() && moment.time < by_thread[moment.thread]);
}

void HappensBefore::Cover::extend(unsigned thread, Time time) {
    if (time <= all) return;
    if (thread >= by_thread.size()) by_thread.resize(thread + 1);
    by_thread[thread] = std::max(by_thread[thread], time);
}

void HappensBefore::LaneSyncs::add(unsigned warp, unsigned lanes, Time now) {
    if (lanes == ~0U) {
        of_whole_warp[warp] = now;
        return;
    }
    const unsigned first = warp * kWarpLanes;
    Time pooled[kWarpLanes] = {};
    for_each_lane(lanes, [&](unsigned lane) {
        for (unsigned i = 0; i < kWarpLanes; ++i)
            pooled[i] = std::max(pooled[i], of_lanes[first + lane][i]);
        pooled[lane] = now;
    });
    for_each_lane(lanes,
                  [&](unsigned lane) { std::copy_n(pooled, kWarpLanes, of_lanes[first + lane]); });
}

Time HappensBefore::LaneSyncs::between(unsigned thread, unsigned other) const {
    return std::max(of_whole_warp[thread / kWarpLanes], of_lanes[thread][other % kWarpLanes]);
}

void HappensBefore::begin_anew(const Worker& worker) {
    launch_tree.begin(worker);
    thread_count_ = worker.thread_count;
    has_fences_ = has_other_syncs_ = false;
    published_by_block_ = {};
    signals_.forget();
    fences_[0] = fences_[1] = {};
}

// Which thread acquired a signal, and whether it led to this launch, is not kept.
void HappensBefore::begin_child(const Worker& worker) {
    launch_tree.add(worker);
    thread_count_ = worker.thread_count;
    has_other_syncs_ = true;
    acquired_by_kernel_ = last_acquire_;
}

void HappensBefore::begin_block(std::uint64_t block) {
    if (has_fences_) {
        Cover& published = fences_[1].published;
        if (published.all > 0 || !published.by_thread.empty())
            published_by_block_[block_] = std::move(published);
        fences_[0] = fences_[1] = {};
    }
    heard_by_any_ = heard_by_all_ = {};
    has_block_heard_ = false;
    block_ = block;
    block_start_ = barrier_ = wide_sync_ = tick();
}

// What it had fenced and acquired is not kept, so it is taken to have done both.
void HappensBefore::resume_block() {
    has_other_syncs_ = true;
    if (!has_fences_) return;
    for (Fences& fences : fences_) fences.made.all = now_;
    last_fence_ = last_acquire_ = now_;
    heard_by_any_.add({nullptr, now_});
    heard_by_all_ = heard_by_any_;
}

void HappensBefore::pass_on_fences() {
    if (!has_fences_) return;
    heard_by_all_ = heard_by_any_;
    for (Fences& fences : fences_) fences.passed_on = fences.made;
}

void HappensBefore::barrier() {
    barrier_ = wide_sync_ = tick();
    pass_on_fences();
}

void HappensBefore::tile_sync(unsigned first_warp, unsigned end_warp) {
    has_other_syncs_ = true;
    wide_sync_ = tick();
    for (unsigned warp = first_warp; warp < end_warp; ++warp)
        std::fill(tile_sync_[warp] + first_warp, tile_sync_[warp] + end_warp, now_);
    pass_on_fences();
}

void HappensBefore::arrive(unsigned id, unsigned warp) {
    has_other_syncs_ = true;
    Time* const arrivals = arrivals_[id];
    for (unsigned other = 0; other < kMostWarps; ++other)
        arrivals[other] = std::max(arrivals[other], tile_sync_[warp][other]);
    arrivals[warp] = tick();
}

void HappensBefore::release(unsigned id, unsigned waiting_warps) {
    wide_sync_ = tick();
    for_each_lane(waiting_warps, [&](unsigned warp) {
        for (unsigned other = 0; other < kMostWarps; ++other)
            tile_sync_[warp][other] = std::max(tile_sync_[warp][other], arrivals_[id][other]);
    });
    std::fill_n(arrivals_[id], kMostWarps, 0);
    pass_on_fences();
}

void HappensBefore::launch(unsigned thread, ChildLaunch& origin) {
    origin.is_sampled = true;
    origin.moment = {tick(), block_, thread};
    origin.block_sync = wide_sync_;
    origin.warp_sync = warp_meetings_.between(thread, thread);
}

void HappensBefore::warp_sync(unsigned warp, unsigned lanes, bool is_shuffle) {
    has_other_syncs_ = true;
    tick();
    warp_meetings_.add(warp, lanes, now_);
    if (!is_shuffle) warp_barriers_.add(warp, lanes, now_);
    if (heard_by_any_.latest == 0) return;
    const unsigned first = warp * kWarpLanes;
    Heard pooled;
    for_each_lane(lanes, [&](unsigned lane) { pooled.add(heard_by(first + lane)); });
    for_each_lane(lanes, [&](unsigned lane) { heard_[first + lane] = pooled; });
}

Time HappensBefore::known(unsigned thread, unsigned other) const {
    return thread == other ? now_ : warp_meetings_.between(thread, other);
}

Heard HappensBefore::heard_by(unsigned thread) const {
    Heard heard = heard_by_all_;
    if (heard_[thread].latest >= block_start_) heard.add(heard_[thread]);
    return heard;
}

// A fence also covers what its thread has waited for.
void HappensBefore::fence(unsigned thread, bool beyond_block) {
    has_fences_ = true;
    last_fence_ = fresh_fence_[thread] = tick();
    const unsigned first = thread - thread % kWarpLanes;
    for (int reach = 0; reach <= (beyond_block ? 1 : 0); ++reach) {
        Cover& made = fences_[reach].made;
        made.all = wide_sync_;
        for (unsigned other = first; other < std::min(first + kWarpLanes, thread_count_); ++other)
            made.extend(other, known(thread, other));
    }
}

void HappensBefore::publish(unsigned thread, const void* flag, bool beyond_block) {
    if (last_fence_ < block_start_ && heard_by_any_.latest == 0) return;
    signals_.send(flag, {now_, block_, thread},
                  std::max(wide_sync_, warp_meetings_.between(thread, thread)), heard_by(thread));
    const unsigned first = thread - thread % kWarpLanes;
    for (int reach = 0; reach <= (beyond_block ? 1 : 0); ++reach) {
        auto& [made, passed_on, published] = fences_[reach];
        published.all = made.all;
        for (unsigned other = 0; other < passed_on.by_thread.size(); ++other)
            published.extend(other, passed_on.by_thread[other]);
        passed_on = {};
        for (unsigned other = first; other < first + kWarpLanes; ++other) {
            if (other < made.by_thread.size())
                published.extend(other, std::min(made.by_thread[other], known(thread, other)));
        }
    }
}

void HappensBefore::acquire(unsigned thread, const void* flag) {
    has_block_heard_ = true;
    if (!has_fences_) return;
    last_acquire_ = now_;
    if (heard_[thread].latest < block_start_) heard_[thread] = {};
    heard_[thread].add({flag, now_});
    heard_by_any_.add({flag, now_});
}

bool HappensBefore::take_fresh_fence(unsigned thread) {
    return has_fences_ && std::exchange(fresh_fence_[thread], 0) > block_start_;
}

bool HappensBefore::is_signalled(const Moment& earlier, unsigned thread) const {
    if (heard_by_any_.latest <= earlier.time) return false;
    const Cover* published = &fences_[0].published;
    if (earlier.time < block_start_) {
        const auto found = published_by_block_.find(earlier.block);
        if (found == published_by_block_.end()) return false;
        published = &found->second;
    }
    return published->holds(earlier) && signals_.has_news_of(heard_by(thread), earlier);
}

bool HappensBefore::precedes(const Moment& earlier, unsigned thread, bool trusts_shuffles) const {
    if (earlier.time >= block_start_) {
        if (earlier.thread == thread || earlier.time < barrier_) return true;
        const LaneSyncs& syncs = trusts_shuffles ? warp_meetings_ : warp_barriers_;
        if (earlier.thread / kWarpLanes == thread / kWarpLanes &&
            earlier.time < syncs.between(thread, earlier.thread))
            return true;
        if (earlier.time < tile_sync_[thread / kWarpLanes][earlier.thread / kWarpLanes])
            return true;
    } else if (earlier.block == block_) {  // from before it was put aside
        return true;
    } else if (launch_tree.is_of_earlier_kernel(earlier.block)) {
        if (earlier.time < acquired_by_kernel_ || launch_tree.precedes(earlier)) return true;
    }
    return is_signalled(earlier, thread);
}

}  // namespace cuda_emu
