#include "thread_order.h"

#include <algorithm>
#include <utility>

namespace cuda_emu {

bool ThreadOrder::Cover::holds(const Moment& moment) const {
    return moment.time < all ||
           (moment.thread < by_thread.size() && moment.time < by_thread[moment.thread]);
}

void ThreadOrder::Cover::extend(unsigned thread, Time time) {
    if (time <= all) return;
    if (thread >= by_thread.size()) by_thread.resize(thread + 1);
    by_thread[thread] = std::max(by_thread[thread], time);
}

void ThreadOrder::begin_kernel(unsigned thread_count) {
    thread_count_ = thread_count;
    has_fences_ = has_warp_syncs_ = false;
    published_by_block_ = {};
    fences_[0] = fences_[1] = {};
}

void ThreadOrder::begin_block(std::uint64_t block) {
    if (has_fences_) {
        Cover& published = fences_[1].published;
        if (published.all > 0 || !published.by_thread.empty())
            published_by_block_[block_] = std::move(published);
        fences_[0] = fences_[1] = {};
    }
    block_ = block;
    block_start_ = barrier_ = tick();
}

void ThreadOrder::barrier() {
    barrier_ = tick();
    if (!has_fences_) return;
    acquired_by_all_ = last_acquire_;
    for (Fences& fences : fences_) fences.passed_on = fences.made;
}

void ThreadOrder::warp_sync(unsigned warp, unsigned lanes) {
    has_warp_syncs_ = true;
    tick();
    const unsigned first = warp * kWarpLanes;
    if (has_fences_) {
        Time latest = 0;
        for_each_lane(lanes, [&](unsigned i) { latest = std::max(latest, acquired_[first + i]); });
        for_each_lane(lanes, [&](unsigned i) { acquired_[first + i] = latest; });
    }
    if (lanes == ~0U) {
        whole_warp_sync_[warp] = now_;
        return;
    }
    Time pooled[kWarpLanes] = {};
    for_each_lane(lanes, [&](unsigned lane) {
        for (unsigned i = 0; i < kWarpLanes; ++i)
            pooled[i] = std::max(pooled[i], lane_sync_[first + lane][i]);
        pooled[lane] = now_;
    });
    for_each_lane(
        lanes, [&](unsigned lane) { std::copy_n(pooled, kWarpLanes, lane_sync_[first + lane]); });
}

Time ThreadOrder::known(unsigned thread, unsigned other) const {
    if (thread == other) return now_;
    return std::max(whole_warp_sync_[thread / kWarpLanes], lane_sync_[thread][other % kWarpLanes]);
}

// A fence also covers what its thread has waited for.
void ThreadOrder::fence(unsigned thread, bool beyond_block) {
    has_fences_ = true;
    fresh_fence_[thread] = tick();
    const unsigned first = thread - thread % kWarpLanes;
    for (int reach = 0; reach <= (beyond_block ? 1 : 0); ++reach) {
        Cover& made = fences_[reach].made;
        made.all = barrier_;
        for (unsigned other = first; other < std::min(first + kWarpLanes, thread_count_); ++other)
            made.extend(other, known(thread, other));
    }
}

void ThreadOrder::publish(unsigned thread, bool beyond_block) {
    if (!has_fences_) return;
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

void ThreadOrder::acquire(unsigned thread) {
    if (has_fences_) last_acquire_ = acquired_[thread] = now_;
}

bool ThreadOrder::take_fresh_fence(unsigned thread) {
    return has_fences_ && std::exchange(fresh_fence_[thread], 0) > block_start_;
}

bool ThreadOrder::precedes(const Moment& earlier, unsigned thread) const {
    const bool same_block = earlier.time >= block_start_;
    if (same_block) {
        if (earlier.thread == thread || earlier.time < barrier_) return true;
        if (earlier.thread / kWarpLanes == thread / kWarpLanes &&
            earlier.time < known(thread, earlier.thread))
            return true;
    }
    const Time acquired = std::max(acquired_[thread], acquired_by_all_);
    if (!has_fences_ || acquired < block_start_ || acquired <= earlier.time) return false;
    if (same_block) return fences_[0].published.holds(earlier);
    const auto found = published_by_block_.find(earlier.block);
    return found != published_by_block_.end() && found->second.holds(earlier);
}

}  // namespace cuda_emu
