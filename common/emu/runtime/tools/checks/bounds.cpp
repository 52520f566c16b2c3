#include "bounds.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "../../base/devices.h"
#include "../../base/messages.h"
#include "../../base/sanitizers.h"
#include "../../base/system.h"
#include "../../execute/thread_pool.h"
#include "../../memory/address_text.h"
#include "../../memory/heap.h"

namespace cuda_emu {
namespace {

bool is_pointed_to_by_an_argument(const Grid& grid, const Span& span) {
    if (grid.depth > 0) return false;  // a kernel launched it, and gave it the device's addresses
    const std::vector<const void*> words = grid.argument_words();
    return std::any_of(words.begin(), words.end(),
                       [&](const void* word) { return span.holds(word); });
}

// The compiler keeps device code's own constants, such as tables and strings, among the host's. A
// host constant can reach a kernel only through its arguments.
std::optional<Span> find_constants(const Grid& grid, const Access& access) {
    constexpr std::size_t kPage = 4096;
    const std::size_t into_page = reinterpret_cast<std::uintptr_t>(access.address) % kPage;
    const Span page = {access.address - into_page, std::max(kPage, into_page + access.bytes)};
    if (sanitizer != nullptr && sanitizer->find_poisoned(access.address, 1) != nullptr)
        return std::nullopt;  // or it would blame is_read_only
    if (stores(access.kind) || !is_read_only(access.address)) return std::nullopt;
    return is_pointed_to_by_an_argument(grid, page) ? std::nullopt : std::optional(page);
}

std::optional<Span> find_built_in(const Grid& grid, const Access& access) {
    for (const Span& span :
         {span_of(grid.arguments.data(), grid.arguments.size()),
          span_of(&threadIdx, sizeof threadIdx), span_of(&blockIdx, sizeof blockIdx),
          span_of(&blockDim, sizeof blockDim), span_of(&gridDim, sizeof gridDim),
          span_of(&traces_control_flow, sizeof traces_control_flow)}) {
        if (span.holds(access.address, access.bytes)) return span;
    }
    return std::nullopt;
}

bool is_reachable(const Grid& grid, const Region& region) {
    return region.host_may_touch() || region.is_variable || region.device == grid.device ||
           (device(grid.device).peers >> static_cast<unsigned>(region.device) & 1U) != 0;
}

// As in `kernel<<<1, 1>>>(device_array)`. Here both sides have one address for it; on a GPU, not.
bool was_passed_by_name(const Grid& grid, const Region& region) {
    return region.is_variable && !region.host_may_touch() && !region.address_known &&
           is_pointed_to_by_an_argument(grid, region.span);
}

Region* find_owner(Worker& worker, const Access& access) {
    const auto holds_it = [&](const Region* region) {
        return region != nullptr && region->span.holds(access.address, access.bytes);
    };
    if (Region* region = find_region(access.address)) {
        const bool allowed = !region->freed && is_reachable(*worker.grid, *region) &&
                             !was_passed_by_name(*worker.grid, *region);
        return allowed && holds_it(region) ? region : nullptr;
    }
    for (Region* region : {find_on_heap(access.address), worker.shared.nearest(access.address)}) {
        if (holds_it(region)) return region;
    }
    return nullptr;
}

std::string bounds_text(const void* address, const Region& region) {
    return address_text(address, region) +
           (region.span.holds(address) ? "" : ", which is out of bounds");
}

// An index of 32 bits that has wrapped around is off by 2^32 elements.
std::optional<std::string> place_by_wrapped_index(Worker& worker, const char* address) {
    const auto region_at = [&](const char* meant) -> const Region* {
        const Region* region = find_region(meant);
        return region != nullptr ? region : worker.shared.nearest(meant);
    };
    for (const std::ptrdiff_t element_bytes : {1, 2, 4, 8, 12, 16}) {
        const std::ptrdiff_t wrap = element_bytes << 32U;
        const char* earlier = address - wrap;
        if (const Region* region = region_at(earlier);
            region != nullptr && earlier < region->span.begin) {
            return "at an unsigned index that went below 0, meant as " +
                   address_text(earlier, *region);
        }
        for (const char* meant : {address + wrap, earlier}) {
            const Region* region = region_at(meant);
            if (region == nullptr || region->freed || !region->span.holds(meant)) continue;
            return "at an index that overflowed 32 bits, meant as the one " +
                   address_text(meant, *region) + ": compute the index in size_t";
        }
    }
    return std::nullopt;
}

// Variables have gaps between them, but the host's own variables may lie as close.
std::optional<std::string> place_near_region(const char* address) {
    for (std::size_t distance = 1; distance <= kFarthestStray; ++distance) {
        for (const char* nearby : {address - distance, address + distance}) {
            if (const Region* region = find_region(nearby))
                return bounds_text(address, *region) + ", or else in ordinary host memory";
        }
    }
    return std::nullopt;
}

std::string place_of(Worker& worker, const void* address) {
    const Grid& grid = *worker.grid;
    const auto* byte = static_cast<const char*>(address);
    if (const Region* region = find_region(address)) {
        std::string place = address_text(address, *region);
        if (region->freed) return place + ", which was freed (use after free)";
        if (was_passed_by_name(grid, *region))
            return place +
                   ", through the host's address of it: use it by name in the kernel, or pass what "
                   "cudaGetSymbolAddress gives";
        if (is_reachable(grid, *region)) return bounds_text(address, *region);
        return place + format(", which is on device %d, from device %d without peer access",
                              region->device, grid.device);
    }
    if (const Region* variable = worker.shared.nearest(address))
        return bounds_text(address, *variable);
    if (reinterpret_cast<std::uintptr_t>(address) < 0x10000) return "through a null pointer";
    if (span_of(worker.slice.stack + kStackBytes, page_bytes()).holds(address))
        return "past the end of its stack: a local array was overrun, so check its index";
    if (const std::optional<std::string> place = place_by_wrapped_index(worker, byte))
        return *place;
    if (const std::optional<std::string> place = place_near_region(byte)) return *place;
    return format(
        "at %p, which is ordinary host memory or a stray address: a kernel needs memory from "
        "cudaMalloc, cudaMallocManaged or cudaMallocHost",
        address);
}

}  // namespace

Bounds::Owned Bounds::find(Worker& worker, const Access& access) {
    if (!found_.empty() && found_.front().version != version) found_.clear();
    const auto first_after = [&](const char* address) {
        return std::partition_point(found_.begin(), found_.end(), [=](const Owned& owned) {
            return owned.span.begin <= address;
        });
    };
    if (const auto next = first_after(access.address);
        next != found_.begin() && next[-1].version == version &&
        next[-1].span.holds(access.address, access.bytes))
        return next[-1];
    std::unique_lock lock(memory_mutex);
    Region* region = find_owner(worker, access);
    std::optional<Span> span =
        region != nullptr ? region->span : find_built_in(*worker.grid, access);
    if (!span && find_region(access.address) == nullptr)
        span = find_constants(*worker.grid, access);
    for (const Span& own : worker.compilers_own) {
        if (own.holds(access.address, access.bytes)) span = own;
    }
    if (!span && worker.is_declaring) span = worker.compilers_own.emplace_back(access.span());
    if (!span) {
        lock.unlock();
        await_earlier_blocks(worker);
        fail_kernel(worker, kBadAccess,
                    running_thread_text(worker) +
                        format(" %s %zu byte%s ", stores(access.kind) ? "wrote" : "read",
                               access.bytes, access.bytes == 1 ? "" : "s") +
                        place_of(worker, access.address),
                    cudaErrorIllegalAddress);
    }
    if (region != nullptr && region->space == Space::heap) {
        has_side_effects = true;
    } else if (region != nullptr && region->space != Space::shared &&
               std::exchange(region->found_in_version, version) != version) {
        used_regions().push_back(region);
    }
    return *found_.insert(first_after(span->begin), {*span, region, version});
}

void fail_misaligned(Worker& worker, const void* address, std::size_t alignment) {
    await_earlier_blocks(worker);
    const bool known = find_region(address) != nullptr || worker.shared.nearest(address) != nullptr;
    fail_kernel(
        worker, kBadAccess,
        running_thread_text(worker) +
            format(" used a misaligned address: its type needs a multiple of %zu, but it is ",
                   alignment) +
            (known ? place_of(worker, address) : format("%p", address)),
        cudaErrorMisalignedAddress);
}

}  // namespace cuda_emu
