#include "shared.h"

#include <algorithm>
#include <cstring>

#include "../base/lasting.h"
#include "../base/messages.h"

namespace cuda_emu {
namespace {

constexpr std::size_t kMostDynamicBytes = 232448;
constexpr std::size_t kFarthestStray = 512;

struct OutsideFunctions {
    std::vector<Variable> all;
};

}  // namespace

alignas(1024) char dynamic_shared_memory[kMostDynamicBytes + kFarthestStray];

void declare_outside_functions(const Variable& variable) {
    lasting<OutsideFunctions>().all.push_back(variable);
}

void SharedMemory::begin_block(std::size_t dynamic_bytes, std::size_t most_bytes) {
    if (dynamic_.span.begin == nullptr || dynamic_.span.bytes != dynamic_bytes) {
        dynamic_ = {};
        dynamic_.span = {dynamic_shared_memory, dynamic_bytes};
        dynamic_.space = Space::shared;
        dynamic_.name = "the dynamic shared memory";
    }
    std::memset(dynamic_shared_memory, kPoison, dynamic_bytes);
    of_block_.clear();
    room_bytes_ = std::min(most_bytes - dynamic_bytes, kMostStaticSharedBytes);
    for (const Variable& variable : lasting<OutsideFunctions>().all) bring_to_life(variable);
}

bool SharedMemory::holds(const Variable& variable) const {
    for (const Region* region : of_block_) {
        if (region->span.begin == variable.address) return true;
    }
    return false;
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
    if (region.identifier == nullptr) {
        region.span = span;
        region.space = Space::shared;
        region.name = format("the __shared__ variable '%s'", variable.name);
        region.identifier = variable.name;
        region.shape = variable.shape;
    }
    of_block_.push_back(&region);
    std::memset(span.begin, kPoison, span.bytes);
}

Region* SharedMemory::nearest(const void* address) {
    if (span_of(dynamic_shared_memory, sizeof dynamic_shared_memory).holds(address))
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

}  // namespace cuda_emu
