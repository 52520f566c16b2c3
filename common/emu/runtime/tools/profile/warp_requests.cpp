#include "warp_requests.h"

#include <algorithm>

#include "../../execute/used_bits.h"

namespace cuda_emu {
namespace {

constexpr std::size_t kRequestsBeforeMeeting = std::size_t{1} << 15U;
constexpr unsigned kRegionShift = 40;

std::uint64_t mix(std::uint64_t hash, std::uint64_t value) {
    hash = (hash ^ value) * 0x9E3779B97F4A7C15U;
    return (hash ^ hash >> 32U) * 0xD6E8FEB86659FD93U + 1;
}

// The compiler here takes vectors apart, and nvcc puts neighbouring scalars together if it can see
// that they are aligned. No hook has a type, so this judges by what else is known.
std::size_t widest_access(const Grid& grid, const Access& access, bool is_in_rolled_loop) {
    constexpr std::size_t kWidest = 16;
    constexpr std::size_t kUsualAlignment = 4;
    bool may_be_vector = grid.traits.has_vectors || grid.traits.has_casts;
    for (const Elements& elements : grid.elements) {
        if (!access.region->span.holds(const_cast<const void*>(elements.address))) {
            may_be_vector |= elements.struct_alignment > kUsualAlignment;
        } else if (elements.struct_alignment > 0) {
            return std::min(elements.struct_alignment, kWidest);
        } else {
            may_be_vector = grid.traits.has_casts;
            break;
        }
    }
    if (may_be_vector || (access.region->space == Space::shared && !is_in_rolled_loop))
        return kWidest;
    return access.bytes == 1U << unit_shift_of(access.bytes) ? access.bytes : kUsualAlignment;
}

}  // namespace

void Requests::begin_block(const Worker& worker) {
    flush();
    thread_count_ = worker.thread_count;
    paths_.resize(thread_count_);
    for (Path& path : paths_) {
        path.context = path.scope = 0;
        path.loops.clear();
    }
}

void Requests::flush() {
    if (requests_.empty()) return;
    receiver_(requests_, std::min(kWarpLanes, thread_count_ - warp_ * kWarpLanes));
    for (const Request& request : requests_) by_key_.erase(request.key);
    requests_.clear();
    if (!repeats_.empty()) repeats_ = {};
    if (!other_regions_.empty()) other_regions_ = {};
    met_ = 0;
}

Request& Requests::find(Path& path, std::uint64_t key) {
    if (path.next >= requests_.size() || requests_[path.next].key != key) {
        path.next = by_key_.try_emplace(key, requests_.size()).first->second;
        if (path.next == requests_.size()) requests_.emplace_back().key = key;
    }
    return requests_[path.next++];
}

Request& Requests::join(Worker& worker, const void* code, std::uint64_t salt) {
    ++events_;
    const unsigned lane = 1U << worker.running % kWarpLanes;
    if (worker.running / kWarpLanes != warp_ || (met_ & lane) != 0) flush();
    warp_ = worker.running / kWarpLanes;

    Path& path = paths_[worker.running];
    const std::uint64_t key = mix(path.context, reinterpret_cast<std::uintptr_t>(code) ^ salt);
    Request* request = &find(path, key);
    // As in a function that is called twice.
    if ((request->lanes & lane) != 0) request = &find(path, mix(key, ++repeats_[key + lane]));
    request->scope = path.scope;
    request->code = code;
    request->lanes |= lane;

    if (requests_.size() >= kRequestsBeforeMeeting) {
        if (met_ == 0) meeting_key_ = request->key;
        if (request->key == meeting_key_ || requests_.size() >= 2 * kRequestsBeforeMeeting) {
            met_ |= lane;
            worker.must_pause = true;
        }
    }
    return *request;
}

void Requests::add(Worker& worker, const Access& access) {
    const bool is_shared = access.region->space == Space::shared;
    const std::uint64_t salt =
        access.bytes * 4 + (is_shared ? 2 : 0) + (stores(access.kind) ? 1 : 0);
    Request& request = join(worker, access.code, salt << kRegionShift);
    if (request.region == nullptr) {
        request.region = access.region;
        request.region_start = reinterpret_cast<std::uintptr_t>(access.region->span.begin);
        request.bytes = access.bytes;
        const std::vector<Loop>& loops = paths_[worker.running].loops;
        request.widest =
            widest_access(*worker.grid, access, !loops.empty() && !loops.back().is_unrolled);
        request.kind = access.kind == AccessKind::atomic_load    ? AccessKind::volatile_read
                       : access.kind == AccessKind::atomic_store ? AccessKind::volatile_write
                                                                 : access.kind;
        request.is_shared = is_shared;
    }
    std::uint64_t address = access.offset();
    if (access.region != request.region) {
        address +=
            other_regions_.try_emplace(access.region, other_regions_.size() + 1).first->second
            << kRegionShift;
    }
    request.addresses[worker.running % kWarpLanes] = address;
}

void Requests::add(Worker& worker, ControlFlowMark mark, const void* code) {
    Path& path = paths_[worker.running];
    if (mark == ControlFlowMark::leave_loop) {
        path.context = path.loops.back().outer_context;
        path.scope = path.loops.back().outer_scope;
        path.loops.pop_back();
        return;
    }
    if (mark == ControlFlowMark::iteration) {
        path.context = mix(path.context, path.loops.back().entry);
        if (!path.loops.back().is_unrolled) path.scope = path.context;
    }
    Request& request = join(worker, code, 0);
    if (mark == ControlFlowMark::iteration || mark == ControlFlowMark::branch) return;
    request.is_step = false;
    path.loops.push_back(
        {request.key, path.context, path.scope, mark == ControlFlowMark::enter_unrolled_loop});
    path.context = request.key;
}

}  // namespace cuda_emu
