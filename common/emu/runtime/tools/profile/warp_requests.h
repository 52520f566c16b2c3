// A GPU runs an instruction for all of a warp's lanes at once, as one request. Here the lanes run
// one after another, so this gathers them: two lanes share a request if they come to the same
// instruction in the same iteration of every loop around it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "../../execute/worker.h"

namespace cuda_emu {

struct Request {
    std::uint64_t key = 0;
    std::uint64_t scope = 0;  // stands for the iterations of the loops that nvcc leaves rolled
    const void* code = nullptr;
    unsigned lanes = 0;
    bool is_step = true;  // all but the entry to a loop are

    // Of an access. The addresses count from the start of the region, as a GPU would align it.
    const Region* region = nullptr;  // only to compare, since it may be gone
    std::uintptr_t region_start = 0;
    std::size_t bytes = 0;
    std::size_t widest = 0;  // the most bytes that nvcc would move at once here
    AccessKind kind = AccessKind::read;
    bool is_shared = false;
    std::uint64_t addresses[kWarpLanes] = {};
};

class Requests {
  public:
    // It gets one warp's requests, in the order of their first lanes, and how many lanes it has.
    using Receiver = std::function<void(std::vector<Request>& requests, unsigned warp_lanes)>;
    explicit Requests(Receiver receiver) : receiver_(std::move(receiver)) {}

    void begin_block(const Worker& worker);
    // For a block that goes on later, in the midst of its loops. The second comes after
    // begin_block.
    void keep_paths(const Worker& worker) { kept_paths_[worker.serial] = paths_; }
    void restore_paths(const Worker& worker) {
        paths_.swap(kept_paths_[worker.serial]);
        kept_paths_.erase(worker.serial);
    }
    void add(Worker& worker, const Access& access);
    void add(Worker& worker, ControlFlowMark mark, const void* code);
    // Call it where no lane can join an earlier request any more.
    void flush();

    // How many accesses and marks it has been given.
    std::uint64_t events() const { return events_; }

  private:
    struct Loop {
        std::uint64_t entry;
        std::uint64_t outer_context;
        std::uint64_t outer_scope;
        bool is_unrolled;
    };
    struct Path {
        std::uint64_t context = 0;  // stands for the iterations of all the loops that it is in
        std::uint64_t scope = 0;
        std::vector<Loop> loops;
        std::size_t next = 0;  // the request that it most likely comes to next
    };

    Request& join(Worker& worker, const void* code, std::uint64_t salt);
    Request& find(Path& path, std::uint64_t key);

    Receiver receiver_;
    std::uint64_t events_ = 0;
    unsigned thread_count_ = 0;
    unsigned warp_ = 0;
    std::vector<Path> paths_;                                          // by thread
    std::unordered_map<std::uint64_t, std::vector<Path>> kept_paths_;  // by serial
    std::vector<Request> requests_;
    std::unordered_map<std::uint64_t, std::size_t> by_key_;
    std::unordered_map<std::uint64_t, std::uint64_t> repeats_;  // by key and lane
    std::unordered_map<const Region*, std::uint64_t> other_regions_;

    // Where the lanes of a long loop pause, so that its requests need not all be kept.
    std::uint64_t meeting_key_ = 0;
    unsigned met_ = 0;
};

}  // namespace cuda_emu
