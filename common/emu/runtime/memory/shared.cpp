#include "shared.h"

#include <algorithm>

#include "../base/messages.h"
#include "../base/singleton.h"

namespace cuda_emu {
namespace {

struct OutsideFunctions {
    std::vector<Variable> all;
};

}  // namespace

void declare_outside_functions(const Variable& variable) {
    singleton<OutsideFunctions>().all.push_back(variable);
}

void forget_shared_variables_in(const Span& library) {
    std::vector<Variable>& all = singleton<OutsideFunctions>().all;
    const auto is_its = [&](const Variable& variable) { return library.holds(variable.name); };
    all.erase(std::remove_if(all.begin(), all.end(), is_its), all.end());
}

bool has_shared_outside_functions() { return !singleton<OutsideFunctions>().all.empty(); }

void SharedMemory::begin_block(std::size_t dynamic_bytes, std::size_t most_bytes,
                               bool is_all_scratch) {
    if (dynamic_.span.begin != cuda_emu_dynamic_shared || dynamic_.span.bytes != dynamic_bytes) {
        dynamic_ = {};
        dynamic_.span = {cuda_emu_dynamic_shared, dynamic_bytes};
        dynamic_.space = Space::shared;
        dynamic_.name = "the dynamic shared memory";
    }
    is_all_scratch_ = is_all_scratch;
    dynamic_.scratch = is_all_scratch ? dynamic_.span : Span{};
    fill_with_poison(dynamic_.span);
    of_block_.clear();
    latest_window_ = {};
    room_bytes_ = std::min(most_bytes - dynamic_bytes, kMostStaticSharedBytes);
    for (const Variable& variable : singleton<OutsideFunctions>().all) bring_to_life(variable);
}

bool SharedMemory::add(const Variable& variable) {
    if (variable.bytes > room_bytes_) return false;
    room_bytes_ -= variable.bytes;
    bring_to_life(variable);
    return true;
}

void SharedMemory::bring_to_life(const Variable& variable) {
    const Span span = span_of(variable.address, variable.bytes);
    Region& region = known_[span.begin];
    if (region.identifier != variable.name || region.span.bytes != span.bytes) {
        region = {};
        region.span = span;
        region.space = Space::shared;
        region.name = format("the __shared__ variable '%s'", variable.name);
        region.identifier = variable.name;
        region.shape = variable.shape;
    }
    region.scratch = is_all_scratch_ ? span : Span{};
    of_block_.push_back(&region);
    fill_with_poison(span);
}

void SharedMemory::add_scratch(const Span& span) {
    Region* region = nearest(span.begin);
    if (region == nullptr) return;
    const Span known = region->scratch.bytes > 0 ? region->scratch : span;
    char* begin = std::min(known.begin, span.begin);
    region->scratch = {begin, static_cast<std::size_t>(std::max(known.end(), span.end()) - begin)};
}

SharedMemory::Kept SharedMemory::keep() {
    Kept kept = {of_block_, room_bytes_, {}};
    kept.regions.push_back(&dynamic_);
    for (const Region* region : kept.regions)
        kept.bytes.append(region->span.begin, region->span.bytes);
    return kept;
}

void SharedMemory::restore(const Kept& kept) {
    of_block_.assign(kept.regions.begin(), kept.regions.end() - 1);
    room_bytes_ = kept.room_bytes;
    latest_window_ = {};
    std::size_t done = 0;
    for (const Region* region : kept.regions)
        done += kept.bytes.copy(region->span.begin, region->span.bytes, done);
}

Region* SharedMemory::nearest(const void* address) {
    if (span_of(cuda_emu_dynamic_shared, kMostDynamicBytes + kFarthestStray).holds(address))
        return &dynamic_;
    Region* nearest = nullptr;
    std::size_t least = kFarthestStray;
    for (Region* region : of_block_) {
        if (region->span.holds(address)) return region;
        const std::size_t offset = region->span.offset_of(address);
        const std::size_t distance = std::min(offset - region->span.bytes, 0 - offset);
        if (distance < least) {
            nearest = region;
            least = distance;
        }
    }
    return nearest;
}

// Each region has a window of shared addresses, with room on both sides for a stray access. An
// address is as well aligned as its pointer.
template <typename Test>
bool SharedMemory::find_window(const Test& test) {
    constexpr std::size_t kAlignment = 1024;
    std::size_t start = 0;
    for (std::size_t i = 0; i <= of_block_.size(); ++i) {
        const Span& span = i == 0 ? dynamic_.span : of_block_[i - 1]->span;
        const Span window = {span.begin - kFarthestStray, span.bytes + 2 * kFarthestStray};
        start += (reinterpret_cast<std::uintptr_t>(window.begin) - start) % kAlignment;
        latest_window_ = {window, start};
        if (test(latest_window_)) return true;
        start += window.bytes;
    }
    return false;
}

std::uint32_t SharedMemory::address_of(const void* pointer) {
    const Region* region = nearest(pointer);
    if (region == nullptr)
        return static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(pointer));
    const auto is_its = [&](const Window& window) {
        return window.span.begin == region->span.begin - kFarthestStray;
    };
    if (!is_its(latest_window_)) find_window(is_its);
    return static_cast<std::uint32_t>(latest_window_.first_address +
                                      latest_window_.span.offset_of(pointer));
}

// On a GPU the low half of a pointer is its shared address too, and some programs count on that.
void* SharedMemory::search_for(std::uint32_t address) {
    char* pointer = nullptr;
    const auto holds = [&](const Window& window) {
        return (pointer = window.pointer_at(address)) != nullptr;
    };
    if (!find_window(holds)) {
        find_window([&](const Window& window) {
            return holds({window.span, reinterpret_cast<std::uintptr_t>(window.span.begin)});
        });
    }
    return pointer;
}

}  // namespace cuda_emu
