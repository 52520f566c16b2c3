#include "access_history.h"

#include <algorithm>
#include <atomic>
#include <cstring>

#include "../../base/findings.h"
#include "../../base/system.h"

namespace cuda_emu {
namespace {

constexpr std::size_t kSlabBytes = std::size_t{4} << 20U;
constexpr std::size_t kSlabsKept = 8;
// What one access can take: new stamps for every role of one page.
constexpr std::size_t kReserveBytes = std::size_t{kRoles} * kShadowPageBytes * sizeof(Stamp);
constexpr std::size_t kMostEvents = std::size_t{1} << 21U;
constexpr std::size_t kMostSharedEvents = std::size_t{1} << 12U;
constexpr unsigned kWidestShift = 4;

}  // namespace

void History::begin_block() {
    barrier();
    first_of_block_ = first_of_phase_;
}

// Nothing before a barrier matters to shared memory.
void History::barrier() {
    if (of_shared_memory_ && events_.size() > kMostSharedEvents) forget();
    first_of_phase_ = next_stamp();
    if (of_shared_memory_) first_alive_ = first_of_phase_;
}

Stamp History::stamp_for(const AccessEvent& event) {
    const Stamp stamp = next_stamp();
    events_.push_back(event);
    is_full_ = is_full_ || events_.size() >= kMostEvents;
    return stamp;
}

void History::forget() {
    static std::atomic<std::uint64_t> eras{0};
    era_ = ++eras;
    was_short_ = false;
    ++layout_;
    events_.clear();
    first_alive_ = first_of_block_ = first_of_phase_ = next_stamp();
    for (; slabs_.size() > kSlabsKept; slabs_.pop_back()) unmap_pages(slabs_.back());
    slabs_used_ = 0;
    unused_ = {};
    is_full_ = true;
}

void History::free_memory() {
    forget();
    for (; slabs_.size() > 1; slabs_.pop_back()) unmap_pages(slabs_.back());
}

// Most of what is spare is left for the memory that the kernel has yet to touch.
void History::make_room() {
    if (unused_.bytes < kReserveBytes && slabs_used_ == slabs_.size() &&
        (slabs_.empty() || slabs_.size() * kSlabBytes < spare_bytes() / 3)) {
        if (const Span slab = map_pages(kSlabBytes, true); slab.bytes > 0) slabs_.push_back(slab);
    }
    if (slabs_.empty())
        stop(kUnsupported, "the system has no memory left for the emulator's checks");
    if ((unused_.bytes < kReserveBytes && slabs_used_ == slabs_.size()) ||
        events_.size() >= kMostEvents) {
        if (checker_ == 0) {
            note_once(
                "A kernel does more than the check for races has memory for, so the check samples "
                "it: it compares only accesses that are near each other in time.");
        }
        forget();
        was_short_ = true;
    }
    if (unused_.bytes < kReserveBytes) unused_ = slabs_[slabs_used_++];
    is_full_ = false;
}

Stamp* History::take_stamps(std::size_t count) {
    ++layout_;
    auto* stamps = reinterpret_cast<Stamp*>(unused_.begin);
    unused_ = {unused_.begin + count * sizeof(Stamp), unused_.bytes - count * sizeof(Stamp)};
    is_full_ = is_full_ || unused_.bytes < kReserveBytes;
    return stamps;
}

Stamp* History::add_role(Cells& cells, Role role) {
    const std::size_t count = cells.bytes >> cells.shift;
    cells.stamps[role] = take_stamps(count);
    std::memset(cells.stamps[role], 0, count * sizeof(Stamp));
    return cells.stamps[role];
}

void History::prepare(Cells& cells, const Region& region, std::size_t offset, std::size_t bytes) {
    if (is_full_) make_room();
    const auto shift = static_cast<unsigned>(__builtin_ctzll(offset | bytes | 1U << kWidestShift));
    if (cells.era != era_) {
        const std::size_t rest = region.span.bytes - (offset - offset % kShadowPageBytes);
        cells.era = era_;
        cells.shift = shift;
        cells.bytes = round_up(std::min(rest, kShadowPageBytes), 1U << kWidestShift);
        std::fill_n(cells.stamps, kRoles, nullptr);
    }
    if (shift >= cells.shift) return;
    for (Stamp*& stamps : cells.stamps) {
        if (stamps == nullptr) continue;
        const Stamp* coarse = std::exchange(stamps, take_stamps(cells.bytes >> shift));
        for (std::size_t i = 0; i < cells.bytes >> shift; ++i)
            stamps[i] = coarse[i >> (cells.shift - shift)];
    }
    cells.shift = shift;
}

}  // namespace cuda_emu
