#include "unsampled_blocks.h"

#include "../../execute/range_cache.h"

namespace cuda_emu {
namespace {

bool needs_footprint(const Tools& own, const Region* region) {
    return own.all && region != nullptr && needs_whole_footprint(*region);
}

__attribute__((noinline)) void cache_range_around(Tools& own, const Worker& worker,
                                                  const Access& access, Usage usage,
                                                  const Span& owned) {
    Span span = span_to_cache(access, owned);
    if (access.region != nullptr) {
        open(*access.region, span);
        if (own.all) span = own.uninitialized.part_to_cache(worker, access, span);
    }
    if (!span.holds(access.address)) return;
    UsedBits used;
    if (needs_footprint(own, access.region)) {
        used = own.recorder_of(worker).footprints.bits_for(access, usage,
                                                           unit_shift_of(access.bytes), span);
    }
    cache_range(access, owned, span, used);
}

}  // namespace

void before_unsampled_access(Tools& own, Worker& worker, Access& access) {
    const Span owned = own.recorder_of(worker).bounds.check(worker, access);
    if (own.all && access.region != nullptr) {
        if (stores(access.kind) && !access.region->has_unseen_stores)
            access.region->has_unseen_stores = true;
        own.uninitialized.before_access(worker, access);
    }
    if (access.region != nullptr && access.region->space == Space::heap) return;
    const bool is_cached = worker.batch.check_level == CheckLevel::cached;
    if (is_atomic(access.kind)) {
        if (is_cached && access.region != nullptr &&
            !find_range(access.address, access.bytes, access.code, access.kind))
            cache_range_around(own, worker, access, Usage::atomic, owned);
        return;
    }
    if (access.kind == AccessKind::volatile_write) return;
    // No cached range shows whether a plain store changes anything.
    if (needs_footprint(own, access.region))
        own.recorder_of(worker).footprints.add(access, usage_of(access));
    if (is_cached && is_plain(access.kind))
        cache_range_around(own, worker, access, usage_of(access), owned);
}

void after_unsampled_store(Tools& own, const Worker& worker, const Access& access) {
    if (own.all) own.uninitialized.after_store(worker, access);
    if (!is_plain(access.kind) && needs_footprint(own, access.region))
        own.recorder_of(worker).footprints.add(access, usage_of(access));
}

}  // namespace cuda_emu
