// What orders two accesses within a kernel: being in one thread, a barrier, a warp's
// synchronisation, or a fence and a signal. launch_tree.h adds what orders a kernel and its
// children.
//
// Each of those moves a clock on, and covers the accesses from before its time. A signal has two
// halves. A thread publishes what it has fenced when it next changes an atomic or a flag, and a
// thread that reads that atomic or flag acquires it. signals.h keeps which one it was.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "launch_tree.h"
#include "signals.h"

namespace cuda_emu {

class HappensBefore {
  public:
    // Nothing from before the first of these can meet what comes after it.
    void begin_anew(const Worker& worker);
    void begin_child(const Worker& worker);
    void begin_block(std::uint64_t block);
    // After begin_block, for one that has spun while other blocks ran.
    void resume_block();
    void barrier();
    void warp_sync(unsigned warp, unsigned lanes, bool is_shuffle);
    void tile_sync(unsigned first_warp, unsigned end_warp);
    // The halves of a named barrier. Only the warps that wait there learn of the others.
    void arrive(unsigned id, unsigned warp);
    void release(unsigned id, unsigned waiting_warps);
    void launch(unsigned thread, ChildLaunch& origin);
    void fence(unsigned thread, bool beyond_block);
    void publish(unsigned thread, const void* flag, bool beyond_block);
    // A null flag stands for all.
    void acquire(unsigned thread, const void* flag);

    // True once after each of the thread's fences.
    bool take_fresh_fence(unsigned thread);

    // Whether an access is sure to be over before what this thread of the running block does now.
    bool precedes(const Moment& earlier, unsigned thread, bool trusts_shuffles) const;

    Time tick() { return ++now_; }
    Time now() const { return now_; }
    Time last_barrier() const { return barrier_; }
    bool has_block_heard() const { return has_block_heard_; }
    bool has_only_barriers() const { return !has_fences_ && !has_other_syncs_; }

    LaunchTree launch_tree;

  private:
    // For each thread of a block, a time up to which its accesses are covered.
    struct Cover {
        Time all = 0;
        std::vector<Time> by_thread;

        bool holds(const Moment& moment) const;
        void extend(unsigned thread, Time time);
    };
    // Of one reach: the block, or the device.
    struct Fences {
        Cover made;
        Cover passed_on;  // by a barrier, so that any thread can publish them
        Cover published;
    };

    // When the lanes of each warp last met. Times from before the block's start mean nothing, so
    // these are never cleared.
    struct LaneSyncs {
        Time of_whole_warp[kMostWarps] = {};
        Time of_lanes[kMostThreads][kWarpLanes] = {};

        void add(unsigned warp, unsigned lanes, Time now);
        Time between(unsigned thread, unsigned other) const;
    };

    // Up to when `thread` knows of what another lane of its warp did.
    Time known(unsigned thread, unsigned other) const;
    // What the thread has heard itself, or through a barrier.
    Heard heard_by(unsigned thread) const;
    bool is_signalled(const Moment& earlier, unsigned thread) const;
    void pass_on_fences();

    Time now_ = 0;
    unsigned thread_count_ = 0;
    bool has_fences_ = false;
    bool has_other_syncs_ = false;
    Time acquired_by_kernel_ = 0;
    std::unordered_map<std::uint64_t, Cover> published_by_block_;
    Signals signals_;

    std::uint64_t block_ = 0;
    Time block_start_ = 0;
    Time barrier_ = 0;
    // The last of any several warps, which a fence or a launch takes for a barrier.
    Time wide_sync_ = 0;
    Time last_fence_ = 0;
    Fences fences_[2];
    Time last_acquire_ = 0;
    bool has_block_heard_ = false;
    Heard heard_by_any_;
    Heard heard_by_all_;

    LaneSyncs warp_barriers_;
    LaneSyncs warp_meetings_;  // shuffles and votes too

    // Times from before the block's start mean nothing, so these are never cleared.
    Time tile_sync_[kMostWarps][kMostWarps] = {};
    Time arrivals_[kNamedBarriers][kMostWarps] = {};
    Heard heard_[kMostThreads];
    Time fresh_fence_[kMostThreads] = {};
};

}  // namespace cuda_emu
