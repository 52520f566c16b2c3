#include "memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <utility>

#include "machine.h"
#include "messages.h"
#include "sanitizers.h"

namespace cuda_emu {
namespace {

constexpr std::size_t kAlignment = 256;  // what cudaMalloc promises
constexpr std::size_t kNarrowestMargin = std::size_t{1} << 20U;
constexpr std::size_t kWidestMargin = std::size_t{1} << 28U;
constexpr std::size_t kMostFreedRegions = 1024;

struct Map {
    std::map<const char*, Region> regions;  // by the first byte of their extent
    std::vector<Region*> variables;
    std::vector<Region*> opened;
    std::vector<Region*> freed;  // oldest first
};

Map& map() {
    static Map* const all = new Map;
    return *all;
}

const Span& extent(const Region& region) {
    return region.mapping.bytes > 0 ? region.mapping : region.span;
}

std::size_t round_up(std::size_t bytes, std::size_t unit) {
    return (bytes + unit - 1) / unit * unit;
}
std::size_t page_bytes() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }

// The mapping without its margins.
Span pages_of(const Region& region) {
    const std::size_t bytes = round_up(region.span.bytes, page_bytes());
    return {region.mapping.begin + (region.mapping.bytes - bytes) / 2, bytes};
}

bool protect(const Region& region, int protection) {
    const Span pages = pages_of(region);
    return mprotect(pages.begin, pages.bytes, protection) == 0;
}

void put_device_value_in_place(Region& variable) {
    if (variable.first_value.compare(0, std::string::npos, variable.span.begin,
                                     variable.span.bytes) != 0) {
        report_mistake("host code wrote to " + variable.name +
                       ", which a GPU would never see: use cudaMemcpyToSymbol");
    }
    variable.device = current_index();
    variable.values.resize(static_cast<std::size_t>(device_count()));
    const std::string& value = variable.values[static_cast<std::size_t>(variable.device)];
    (value.empty() ? variable.first_value : value).copy(variable.span.begin, variable.span.bytes);
}

void put_host_value_in_place(Region& variable) {
    variable.values[static_cast<std::size_t>(variable.device)].assign(variable.span.begin,
                                                                      variable.span.bytes);
    variable.first_value.copy(variable.span.begin, variable.span.bytes);
}

}  // namespace

Region* find_region(const void* address) {
    auto found = map().regions.upper_bound(static_cast<const char*>(address));
    if (found == map().regions.begin()) return nullptr;
    Region& region = (--found)->second;
    return extent(region).holds(address) ? &region : nullptr;
}

Region* allocate(Space space, std::size_t bytes, std::string name) {
    if (bytes > device_memory_bytes() - (space == Space::device ? device().used_bytes : 0))
        return nullptr;
    const std::size_t inner = round_up(bytes, page_bytes());
    const std::size_t margin = std::clamp(inner, kNarrowestMargin, kWidestMargin);
    void* mapping = mmap(nullptr, inner + 2 * margin, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (mapping == MAP_FAILED) return nullptr;

    Region& region = map().regions[static_cast<char*>(mapping)];
    region.mapping = span_of(mapping, inner + 2 * margin);
    // As near the far margin as alignment allows, so that the host's overruns fault too.
    region.span = {region.mapping.begin + margin + inner - round_up(bytes, kAlignment), bytes};
    region.space = space;
    region.device = current_index();
    region.name = std::move(name);
    forbid(region.span.begin + bytes, round_up(bytes, kAlignment) - bytes);
    if (space == Space::device) {
        device().used_bytes += bytes;
    } else if (!protect(region, PROT_READ | PROT_WRITE)) {
        release(region);
        return nullptr;
    }
    return &region;
}

Region& adopt(Space space, Span span, std::string name) {
    Region& region = map().regions[span.begin];
    region.span = span;
    region.space = space;
    region.device = current_index();
    region.name = std::move(name);
    region.is_variable = space != Space::pinned;
    if (region.is_variable) map().variables.push_back(&region);
    return region;
}

void release(Region& region) {
    if (region.mapping.bytes == 0) {
        map().regions.erase(region.span.begin);
        return;
    }
    if (region.space == Space::device) device(region.device).used_bytes -= region.span.bytes;
    region.freed = true;
    permit(region.span.begin + region.span.bytes,
           round_up(region.span.bytes, kAlignment) - region.span.bytes);
    // Mapping over the pages gives them back to the system, and keeps their addresses taken.
    if (mmap(region.mapping.begin, region.mapping.bytes, PROT_NONE,
             MAP_PRIVATE | MAP_ANON | MAP_FIXED, -1, 0) == MAP_FAILED) {
        stop("the system would not take back " + region.name);
    }
    map().freed.push_back(&region);
    if (map().freed.size() > kMostFreedRegions) {
        const Span oldest = map().freed.front()->mapping;
        map().freed.erase(map().freed.begin());
        map().regions.erase(oldest.begin);
        munmap(oldest.begin, oldest.bytes);
    }
}

void release_all(int device) {
    std::vector<Region*> owned;
    for (auto& [address, region] : map().regions) {
        if (!region.is_variable && !region.freed && region.device == device)
            owned.push_back(&region);
        if (!region.values.empty()) region.values[static_cast<std::size_t>(device)].clear();
    }
    for (Region* region : owned) {
        region->name += " from before cudaDeviceReset";
        release(*region);
    }
}

void open(Region& region) {
    if (region.open || region.host_may_touch() || region.read_only) return;
    if (region.is_variable) {
        put_device_value_in_place(region);
    } else if (!protect(region, PROT_READ | PROT_WRITE)) {
        stop("the system has no memory left for " + region.name);
    } else if (!std::exchange(region.poisoned, true)) {
        std::memset(region.span.begin, kPoison,
                    region.span.bytes);  // only now, so unused memory costs nothing
    }
    region.open = true;
    map().opened.push_back(&region);
}

void open_variables() {
    for (Region* variable : map().variables) open(*variable);
}

void close_regions() {
    for (Region* region : map().opened) {
        if (region->is_variable) {
            put_host_value_in_place(*region);
        } else {
            protect(*region, PROT_NONE);
        }
        region->open = false;
    }
    map().opened.clear();
}

std::string place_text(const void* address, const Span& span, const std::string& name) {
    const auto offset = static_cast<std::ptrdiff_t>(span.offset_of(address));
    const std::string whole = name + format(" (%zu bytes)", span.bytes);
    if (offset < 0) return format("%td bytes before the start of ", -offset) + whole;
    if (span.holds(address)) return format("at byte %td of ", offset) + whole;
    return format("at byte %td, past the end of ", offset) + whole;
}

}  // namespace cuda_emu
