#include "regions.h"

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <utility>

#include "../base/devices.h"
#include "../base/findings.h"
#include "../base/sanitizers.h"
#include "../base/settings.h"
#include "../base/singleton.h"
#include "../base/system.h"

namespace cuda_emu {
namespace {

constexpr std::size_t kAlignment = 256;  // what cudaMalloc promises
constexpr std::size_t kNarrowestMargin = std::size_t{1} << 20U;
constexpr std::size_t kWidestMargin = std::size_t{1} << 28U;
constexpr std::size_t kMostFreedRegions = 1024;
// Linux lets a process have 65,530 ranges of pages that differ from their neighbours.
constexpr std::size_t kMostGuardedRegions = 8192;
constexpr std::size_t kMostOpenRuns = 8192;
constexpr std::size_t kMostRunsOfRegion = 2048;

struct OpenRun {
    Region* region;
    std::size_t first_chunk;
    std::size_t end_chunk;
};

struct Map {
    RegionMap regions;
    std::vector<OpenRun> opened;
    std::vector<Region*> freed;  // oldest first
    std::size_t guarded = 0;
    std::vector<Region*> used;
    std::uint64_t made = 0;
    std::uint64_t releases = 0;
};

const Span& extent(const Region& region) {
    return region.is_allocation() ? region.mapping : region.span;
}

Span pages_of(const OpenRun& run) {
    const Span& all = run.region->pages;
    const std::size_t start = run.first_chunk * kChunkBytes;
    return {all.begin + start, std::min(run.end_chunk * kChunkBytes, all.bytes) - start};
}

bool place_between_margins(Region& region, std::size_t bytes) {
    const std::size_t inner = round_up(bytes, page_bytes());
    const std::size_t margin = std::clamp(inner, kNarrowestMargin, kWidestMargin);
    region.mapping = map_pages(inner + 2 * margin, false);
    if (!region.is_allocation()) return false;
    region.pages = {region.mapping.begin + margin, inner};
    // As near the far margin as alignment allows, so that the host's overruns fault too.
    region.span = {region.pages.end() - round_up(bytes, kAlignment), bytes};
    region.guarded = region.space == Space::device || set_accessible(region.pages, true);
    if (!region.guarded) unmap_pages(region.mapping);
    return region.guarded;
}

// The hooks still check a kernel's accesses, but host code's are not seen.
bool place_unguarded(Region& region, std::size_t bytes) {
    note_once(
        format("More than %zu allocations are live. Host code that touches the device memory "
               "of the later ones, or overruns them, is not caught.",
               kMostGuardedRegions));
    const std::size_t whole = round_up(bytes, kAlignment) + 2 * kAlignment;
    region.mapping = span_of(std::calloc(whole, 1), whole);
    const auto start = reinterpret_cast<std::uintptr_t>(region.mapping.begin);
    region.span = {region.mapping.begin + (kAlignment - start % kAlignment), bytes};
    region.pages = region.span;
    return region.mapping.begin != nullptr;
}

Span padding_of(const Region& region) {
    return {region.span.end(), round_up(region.span.bytes, kAlignment) - region.span.bytes};
}

void forget_oldest_freed(Map& map) {
    const Span mapping = map.freed.front()->mapping;
    const bool guarded = map.freed.front()->guarded;
    map.freed.erase(map.freed.begin());
    map.regions.erase(mapping.begin);
    if (guarded) {
        unmap_pages(mapping);
    } else {
        std::free(mapping.begin);
    }
}

void remember_open(Map& map, const OpenRun& run) {
    if (!map.opened.empty()) {
        OpenRun& last = map.opened.back();
        if (last.region == run.region && last.end_chunk >= run.first_chunk &&
            run.end_chunk >= last.first_chunk) {
            last = {run.region, std::min(last.first_chunk, run.first_chunk),
                    std::max(last.end_chunk, run.end_chunk)};
            return;
        }
    }
    map.opened.push_back(run);
    ++run.region->open_runs;
}

// Scattered accesses open all of a region's pages at once. Its chunks are still poisoned one by
// one.
void make_accessible(Map& map, OpenRun run) {
    Region& region = *run.region;
    const std::size_t most_runs = std::min(region.chunks.size() / 4 + 1, kMostRunsOfRegion);
    if (region.open_runs > most_runs) return;
    if (region.open_runs == most_runs || map.opened.size() >= kMostOpenRuns)
        run = {&region, 0, region.chunks.size()};
    remember_open(map, run);
    if (run.end_chunk - run.first_chunk == region.chunks.size()) region.open_runs = most_runs + 1;
    if (!set_accessible(pages_of(run), true))
        stop(kUnsupported, "the system has no memory left for " + region.name);
}

}  // namespace

Region* find_in(RegionMap& regions, const void* address) {
    auto found = regions.upper_bound(static_cast<const char*>(address));
    if (found == regions.begin()) return nullptr;
    Region& region = (--found)->second;
    return extent(region).holds(address) ? &region : nullptr;
}

Region* find_region(const void* address) { return find_in(singleton<Map>().regions, address); }

std::vector<Region*> changeable_variables() {
    std::vector<Region*> variables;
    for (auto& [start, region] : singleton<Map>().regions) {
        if (region.is_variable && !region.read_only) variables.push_back(&region);
    }
    return variables;
}

Span surroundings_of(const void* address) {
    const RegionMap& regions = singleton<Map>().regions;
    const auto next = regions.upper_bound(static_cast<const char*>(address));
    const Span before = next == regions.begin() ? Span{} : extent(std::prev(next)->second);
    if (before.holds(address)) return before;
    Span gap = {before.end(), 0};
    gap.bytes = next == regions.end() ? gap.offset_of(nullptr) - 1 : gap.offset_of(next->first);
    return gap;
}

std::size_t device_memory_bytes() {
    return std::min<std::size_t>(installed_bytes() / 2 >> 20U, 16384) << 20U;
}

Region* allocate(Space space, std::size_t bytes, std::string name) {
    if (bytes > device_memory_bytes() - (space == Space::device ? device().used_bytes : 0))
        return nullptr;
    Map& map = singleton<Map>();
    Region region;
    region.serial = ++map.made;
    region.space = space;
    region.device = current_device;
    region.name = std::move(name);
    const auto place = map.guarded < kMostGuardedRegions ? place_between_margins : place_unguarded;
    if (!place(region, bytes)) return nullptr;

    map.guarded += region.guarded ? 1 : 0;
    forbid(padding_of(region).begin, padding_of(region).bytes);
    if (space == Space::device) {
        device().used_bytes += bytes;
        region.chunks = std::vector<std::atomic<Chunk>>(round_up(region.pages.bytes, kChunkBytes) /
                                                        kChunkBytes);
        region.forget_pages_without_poison();
    }
    const char* start = region.mapping.begin;
    return &(map.regions[start] = std::move(region));
}

Region& adopt(Space space, Span span, std::string name) {
    Region& region = singleton<Map>().regions[span.begin];
    region.serial = ++singleton<Map>().made;
    region.span = span;
    region.space = space;
    region.device = current_device;
    region.name = std::move(name);
    return region;
}

void release(Region& region) {
    Map& map = singleton<Map>();
    ++map.releases;
    if (!region.is_allocation()) {
        map.regions.erase(region.span.begin);
        return;
    }
    close_chunks();
    if (region.space == Space::device) device(region.device).used_bytes -= region.span.bytes;
    region.freed = true;
    region.race_shadow = {};
    region.initialized_shadow = {};
    region.taint_shadow = {};
    region.tainted_pages = 0;
    region.wait_shadow = {};
    region.users = {};
    region.owed = nullptr;
    permit(padding_of(region).begin, padding_of(region).bytes);
    if (region.guarded) {
        --map.guarded;
        if (!discard_pages(region.mapping))
            stop(kUnsupported, "the system would not take back " + region.name);
    }
    map.freed.push_back(&region);
    if (map.freed.size() > kMostFreedRegions) forget_oldest_freed(map);
}

void release_all(int device) {
    std::vector<Region*> owned;
    for (auto& [address, region] : singleton<Map>().regions) {
        if (!region.is_variable && !region.freed && region.device == device)
            owned.push_back(&region);
    }
    for (Region* region : owned) {
        region->name += " from before cudaDeviceReset";
        release(*region);
    }
}

void release_within(const Span& span) {
    RegionMap& regions = singleton<Map>().regions;
    regions.erase(regions.lower_bound(span.begin), regions.lower_bound(span.end()));
}

std::vector<Region*>& used_regions() { return singleton<Map>().used; }

std::uint64_t count_releases() { return singleton<Map>().releases; }

void open_chunks(Region& region, const Span& wanted) {
    const std::lock_guard lock(memory_mutex);
    const Span& part = region.owed ? region.span : wanted;
    const OpenRun run = {&region, region.pages.offset_of(part.begin) / kChunkBytes,
                         region.pages.offset_of(part.end() - 1) / kChunkBytes + 1};
    const auto is_open = [](Chunk chunk) { return chunk == Chunk::open; };
    if (std::all_of(&region.chunks[run.first_chunk], region.chunks.data() + run.end_chunk, is_open))
        return;
    if (region.open_runs == 0) used_regions().push_back(&region);
    if (region.guarded) make_accessible(singleton<Map>(), run);
    region.copy.reset();
    region.fill.reset();
    if (const auto owed = std::exchange(region.owed, nullptr)) owed->copy(part.begin, part.bytes);
    for (std::size_t i = run.first_chunk; i < run.end_chunk; ++i) {
        // What the blocks that an estimate leaves out would have written is at least a valid index.
        if (region.chunks[i] == Chunk::fresh && !settings().estimates) {
            const Span chunk = pages_of({&region, i, i + 1});  // only now, so unused memory is free
            char* begin = std::max(chunk.begin, region.span.begin);
            fill_with_poison(span_of(begin, std::min(chunk.end(), region.span.end()) - begin));
        }
        region.chunks[i] = Chunk::open;
    }
}

void close_chunks() {
    std::vector<OpenRun>& opened = singleton<Map>().opened;
    for (const OpenRun& run : opened) {
        set_accessible(pages_of(run), false);
        std::atomic<Chunk>* chunks = run.region->chunks.data();
        std::replace(chunks + run.first_chunk, chunks + run.end_chunk, Chunk::open, Chunk::closed);
        run.region->open_runs = 0;
    }
    opened.clear();
}

}  // namespace cuda_emu
