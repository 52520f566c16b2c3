#include "host_range_cache.h"

#include <atomic>
#include <cstdint>
#include <limits>

#include "../base/runtime_lock.h"
#include "host_code.h"

namespace cuda_emu {
namespace {

// Another thread could end, and take its cached ranges with it.
std::atomic<CachedRange*> main_threads_cache{nullptr};

// Their thread may be half way through a test, and needs `begin` to get its address back.
void flush_host_range_cache() {
    CachedRange* const cache = main_threads_cache;
    for (std::size_t slot = 0; slot < kInlineCacheSlots; ++slot)
        __atomic_store_n(&cache[slot].end, 0, __ATOMIC_RELAXED);
}

}  // namespace

void access_and_cache_host_range(const void* address, std::size_t bytes, const void* code,
                                 AccessKind kind, CachedRange& range) {
    host_accesses_before_fill = kHostAccessesPerFill;
    if (!is_known_harmless(address, bytes, code, kind))
        look_at_host_access(address, bytes, code, kind);
    if (inside_runtime) return;
    if (own_tables == &empty_tables)
        return find_own_tables();  // the cached range is none of its own
    if (!own_tables->is_of_main_thread) return;
    main_threads_cache = cuda_emu_own_inline_cache;

    const Harmless everywhere = {0, {nullptr, std::numeric_limits<std::size_t>::max()}};
    const Harmless& known = host_watch_version == 0 ? everywhere : harmless_for(code, kind);
    if (!known.span.holds(address, bytes)) return;
    range = {reinterpret_cast<std::uintptr_t>(known.span.begin), known.span.bytes - bytes + 1};
    // In this order, a change by another thread either finds the cached range or is seen here.
    host_cache_flusher = flush_host_range_cache;
    if (known.version != host_watch_version) range.end = 0;
}

}  // namespace cuda_emu
