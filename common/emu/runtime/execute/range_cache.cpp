#include "range_cache.h"

#include <algorithm>
#include <utility>

#include "../base/system.h"

namespace cuda_emu {
namespace {

// A wider one would make a few accesses commit much memory.
constexpr std::size_t kWidestGap = 32 * kPieceBytes;

Span hull_of(const Span& a, const Span& b) {
    char* begin = std::min(a.begin, b.begin);
    return {begin, static_cast<std::size_t>(std::max(a.end(), b.end()) - begin)};
}

// It has the slot of the null address. Empty if it is not in `whole`.
Span latest_range(const Access& access, const Span& whole) {
    const std::uintptr_t key = range_key(access.code, access.kind, access.bytes);
    const KnownRange& latest = range_slot(key, nullptr);
    return latest.key == key && whole.holds(latest.span.begin, latest.span.bytes) ? latest.span
                                                                                  : Span{};
}

void fill(KnownRange& slot, const KnownRange& range) {
    ThreadTables& own = *own_tables;
    if (slot.key == 0)
        own.filled_slots[own.filled_slot_count++] = static_cast<std::uint16_t>(&slot - own.ranges);
    slot = range;
}

template <typename Test>
void flush_where(const Test& is_gone) {
    ThreadTables& own = *own_tables;
    if (own.filled_slot_count == 0) return;
    if (CachedRange* last = std::exchange(own.last_inline_slot, nullptr))
        std::fill(cuda_emu_own_inline_cache, last + 1, CachedRange{});
    std::size_t kept = 0;
    for (std::size_t i = 0; i < own.filled_slot_count; ++i) {
        KnownRange& range = own.ranges[own.filled_slots[i]];
        if (is_gone(range)) {
            range.key = 0;
        } else {
            own.filled_slots[kept++] = own.filled_slots[i];
        }
    }
    own.filled_slot_count = kept;
}

}  // namespace

CUDA_EMU_SMALL_PER_THREAD CachedRange* cuda_emu_own_inline_cache = empty_inline_cache;

void find_own_tables() {
    if (own_tables != &empty_tables) return;
    own_tables = &cuda_emu_thread_tables;
    own_tables->is_of_main_thread = is_main_thread();
    cuda_emu_own_inline_cache = own_copy(cuda_emu_inline_cache);
}

Span span_to_cache(const Access& access, const Span& whole) {
    const std::size_t offset = whole.offset_of(access.address);
    const std::size_t within = reinterpret_cast<std::uintptr_t>(access.address) % kPieceBytes;
    const std::size_t start = offset - std::min(offset, within);
    const Span piece = {whole.begin + start,
                        std::min(whole.bytes, offset + kPieceBytes - within) - start};

    const Span latest = latest_range(access, whole);
    if (latest.bytes == 0 || latest.overlaps(piece)) return piece;
    const Span wider =
        hull_of(piece, {latest.begin < piece.begin ? latest.end() : latest.begin, 0});
    return wider.bytes <= kWidestGap ? wider : piece;
}

void cache_range(const Access& access, const Span& whole, Span span, UsedBits used) {
    if (const Span latest = latest_range(access, whole);
        latest.bytes > 0 && latest.begin <= span.end() && span.begin <= latest.end())
        span = hull_of(span, latest);
    const KnownRange range = {range_key(access.code, access.kind, access.bytes), span, used,
                              access.region};
    fill(range_slot(range.key, nullptr), range);
    fill(range_slot(range.key, access.address), range);
}

void flush_range_cache() {
    flush_where([](const KnownRange& /*range*/) { return true; });
}

void forget_ranges_of_shared_memory() {
    flush_where([](const KnownRange& range) {
        return range.region != nullptr && range.region->space == Space::shared;
    });
}

}  // namespace cuda_emu
