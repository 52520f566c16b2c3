#include "snapshot.h"

#include <cstring>

namespace cuda_emu {
namespace {

// It has been opened, and holds that.
void remember(Region& region, const Snapshot& snapshot) {
    close_chunks();
    if (region.guarded && region.space == Space::device) region.copy = snapshot;
}

}  // namespace

bool is_equal(Region& region, const Snapshot& snapshot) {
    if (const Snapshot known = region.copy.lock()) {
        if (known == snapshot) return true;
    }
    open(region, region.span);
    if (std::memcmp(region.span.begin, snapshot->data(), region.span.bytes) != 0) return false;
    remember(region, snapshot);
    return true;
}

Snapshot take_snapshot(Region& region, const Snapshot& likely) {
    if (Snapshot known = region.copy.lock()) return known;
    if (likely && is_equal(region, likely)) return likely;
    open(region, region.span);
    Snapshot snapshot = std::make_shared<const std::string>(region.span.begin, region.span.bytes);
    remember(region, snapshot);
    return snapshot;
}

void restore(Region& region, const Snapshot& snapshot) {
    open(region, region.span);
    snapshot->copy(region.span.begin, region.span.bytes);
    remember(region, snapshot);
}

}  // namespace cuda_emu
