#include "access.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>
#include <optional>

#include "../include/cuda_emu/device_library.h"
#include "block.h"
#include "machine.h"
#include "messages.h"
#include "variables.h"

namespace cuda_emu {
namespace {

// What kernels got from malloc and new: the size at each address.
std::map<const char*, std::size_t>& heap() {
    static auto* const all = new std::map<const char*, std::size_t>;
    return *all;
}

std::optional<Span> find_on_heap(const void* address) {
    auto found = heap().upper_bound(static_cast<const char*>(address));
    if (found == heap().begin()) return std::nullopt;
    --found;
    return span_of(found->first, found->second);
}

// Asks the system, by having it write a byte of the memory back to where it was.
bool is_read_only(const void* address) {
    int ends[2] = {};
    if (pipe(ends) != 0) return true;
    const bool read_only =
        write(ends[1], address, 1) == 1 && read(ends[0], const_cast<void*>(address), 1) < 0;
    close(ends[0]);
    close(ends[1]);
    return read_only;
}

bool is_pointed_to_by_an_argument(const Span& page) {
    const Kernel& kernel = *block().kernel;
    for (std::size_t offset = 0; offset + sizeof(void*) <= kernel.argument_bytes;
         offset += sizeof(void*)) {
        const void* word = nullptr;
        std::memcpy(static_cast<void*>(&word), static_cast<const char*>(kernel.arguments) + offset,
                    sizeof word);
        if (page.holds(word)) return true;
    }
    return false;
}

// The compiler keeps device code's own constants, such as tables and strings, among the host's. A
// host constant can reach a kernel only through its arguments.
std::optional<Span> find_constants(const void* address, std::size_t bytes) {
    constexpr std::size_t kPage = 4096;
    const std::size_t into_page = reinterpret_cast<std::uintptr_t>(address) % kPage;
    const Span page =
        span_of(static_cast<const char*>(address) - into_page, std::max(kPage, into_page + bytes));
    return is_read_only(address) && !is_pointed_to_by_an_argument(page) ? std::optional(page)
                                                                        : std::nullopt;
}

std::optional<Span> find_outside_regions(const void* address, std::size_t bytes, bool writes) {
    const Kernel& kernel = *block().kernel;
    for (const Span& span :
         {span_of(kernel.arguments, kernel.argument_bytes), span_of(&threadIdx, sizeof threadIdx),
          span_of(&blockIdx, sizeof blockIdx), span_of(&blockDim, sizeof blockDim),
          span_of(&gridDim, sizeof gridDim), find_on_heap(address).value_or(Span{})}) {
        if (span.holds(address, bytes)) return span;
    }
    if (const BlockVariable* variable = nearest_block_variable(address);
        variable != nullptr && variable->span.holds(address, bytes)) {
        return variable->span;
    }
    return writes ? std::nullopt : find_constants(address, bytes);
}

bool is_reachable(const Region& region) {
    return region.host_may_touch() || region.is_variable || region.device == current_index() ||
           (device().peers >> static_cast<unsigned>(region.device) & 1U) != 0;
}

// As in `kernel<<<1, 1>>>(device_array)`. Here both sides have one address for it; on a GPU, not.
bool was_passed_by_name(const Region& region) {
    return region.is_variable && !region.host_may_touch() && !region.address_known &&
           is_pointed_to_by_an_argument(region.span);
}

// For an address that is in no region's margins.
std::optional<std::string> likely_place_of(const void* address) {
    const auto earlier_by = [&](std::uint64_t bytes) {
        return static_cast<const char*>(address) - bytes;
    };
    for (const std::uint64_t element_bytes : {1, 2, 4, 8, 16}) {
        const char* meant = earlier_by(element_bytes << 32U);
        const Region* region = find_region(meant);
        if (region == nullptr || meant >= region->span.begin) continue;
        return "at an unsigned index that went below 0, meant as " +
               place_text(meant, region->span, region->name);
    }
    constexpr std::uint64_t kFarthestStray = 64;
    for (std::uint64_t distance = 1; distance <= kFarthestStray; ++distance) {
        const Region* region = find_region(earlier_by(distance));
        if (region == nullptr) continue;
        return place_text(address, region->span, region->name) +
               ", or else in ordinary host memory";
    }
    return std::nullopt;
}

std::string place_of(const void* address) {
    if (const Region* region = find_region(address)) {
        std::string place = place_text(address, region->span, region->name);
        if (region->freed) return place + ", which was freed (use after free)";
        if (was_passed_by_name(*region))
            return place +
                   ", through the host's address of it: use it by name in the kernel, or pass what "
                   "cudaGetSymbolAddress gives";
        if (is_reachable(*region)) return place;
        return place + format(", which is on device %d, from device %d without peer access",
                              region->device, current_index());
    }
    if (const BlockVariable* variable = nearest_block_variable(address))
        return place_text(address, variable->span, name_of(*variable));
    if (reinterpret_cast<std::uintptr_t>(address) < 0x10000) return "through a null pointer";
    if (const std::optional<std::string> place = likely_place_of(address)) return *place;
    return format(
        "at %p, which is ordinary host memory or a stray address: a kernel needs memory from "
        "cudaMalloc, "
        "cudaMallocManaged or cudaMallocHost",
        address);
}

std::optional<Span> find_owned(const void* address, std::size_t bytes, bool writes) {
    Region* region = find_region(address);
    if (region == nullptr) return find_outside_regions(address, bytes, writes);
    if (region->freed || !region->span.holds(address, bytes) || !is_reachable(*region) ||
        was_passed_by_name(*region))
        return std::nullopt;
    open(*region);
    return region->span;
}

}  // namespace

void judge_access(const void* address, std::size_t bytes, bool writes) {
    const HostWork work;
    const std::optional<Span> span = find_owned(address, bytes, writes);
    if (!span) {
        fail_kernel(
            format("%s %s %zu byte%s %s", running_thread_text().c_str(), writes ? "wrote" : "read",
                   bytes, bytes == 1 ? "" : "s", place_of(address).c_str()),
            cudaErrorIllegalAddress);
    }
    owned.spans[owned.next++ % Owned::kCapacity] = *span;
    owned.count = std::min(owned.next, Owned::kCapacity);
}

void fail_misaligned(const void* address, std::size_t alignment) {
    const HostWork work;
    const bool known =
        find_region(address) != nullptr || nearest_block_variable(address) != nullptr;
    fail_kernel(
        format("%s used a misaligned address: its type needs a multiple of %zu, but it is %s",
               running_thread_text().c_str(), alignment,
               (known ? place_of(address) : format("%p", address)).c_str()),
        cudaErrorMisalignedAddress);
}

void* add_to_heap(void* memory, std::size_t bytes) {
    if (!running_kernel || memory == nullptr) return memory;
    const HostWork work;
    // `delete` is not seen, so what it freed is forgotten when the addresses come round again.
    const auto* begin = static_cast<const char*>(memory);
    heap().erase(heap().lower_bound(begin), heap().lower_bound(begin + bytes));
    heap()[begin] = bytes;
    return memory;
}

bool remove_from_heap(void* memory) {
    const HostWork work;
    owned = {};
    return heap().erase(static_cast<const char*>(memory)) == 1;
}

}  // namespace cuda_emu
