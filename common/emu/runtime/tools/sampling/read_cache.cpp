#include "read_cache.h"

#include "../checker.h"
#include "../checks/uninitialized.h"

namespace cuda_emu {

void Checker::cache_read(const Worker& worker, const Access& access, const Span& owned) {
    const Span page = page_at(owned, owned.offset_of(access.address));
    if (!page.holds(access.address, access.bytes)) return;
    CachedRead& cached = reads.at(access.code, access.address);
    cached.code = access.code;
    cached.generation = reads.generation;
    cached.page = page.begin;
    cached.end = page.bytes - access.bytes + 1;
    cached.races.instruction = nullptr;
    cached.used = {};
    if (access.region == nullptr) return;
    open(*access.region, page);
    if (is_seen_by_streams(*access.region)) {
        cached.used = footprints.bits_for(access, Usage::read, unit_shift_of(access.bytes), page);
    }
    const bool is_aligned = reinterpret_cast<std::uintptr_t>(page.begin) % access.bytes == 0;
    if (!is_aligned || access.region->tainted_pages > 0 ||
        !races.prepare_cached_read(worker, access, cached.races))
        cached.code = nullptr;
}

bool observe_usual_read(const Worker& worker, const char* address, std::size_t bytes,
                        const void* code) {
    ReadCache& cache = worker.checker->reads;
    const CachedRead& cached = cache.at(code, address);
    const auto offset = static_cast<std::size_t>(address - cached.page);
    if (cached.code != code || cached.generation != cache.generation || offset >= cached.end)
        return false;
    const CachedRaceState& races = cached.races;
    if (races.instruction == nullptr) return true;
    if (offset % bytes != 0) return false;

    const unsigned thread = worker.running;
    const std::size_t cell = offset / bytes;
    const Stamp reader = races.readers[cell];
    const Stamp writer = races.writers[cell];
    if (!races.is_over(writer) || races.is_over(reader)) {
        if ((!races.is_over(writer) && !races.is_own(writer, thread)) ||
            UninitializedCheck::may_be_uninitialized(address, bytes))
            return false;
    }
    if (races.is_over(reader)) {
        races.readers[cell] = races.own + thread;
    } else if (races.keeps_last_reader && !races.is_own(reader, thread)) {
        if (races.last_readers == nullptr) return false;
        races.last_readers[cell] = races.own + thread;
    }
    if (cached.used.exist()) cached.used.add(address, bytes, unit_shift_of(bytes));
    races.instruction->run_by(thread, address);
    return true;
}

}  // namespace cuda_emu
