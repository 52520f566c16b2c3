#include "snapshot.h"

#include <cstring>

namespace cuda_emu {
namespace {

bool can_close(const Region& region) { return region.guarded && region.space == Space::device; }

void remember(Region& region, const Snapshot& snapshot) {
    close_chunks();
    if (can_close(region)) region.copy = snapshot;
}

}  // namespace

bool is_equal(Region& region, const Snapshot& snapshot) {
    if (region.copy.lock() == snapshot) return true;
    const bool is_filled = region.fill.has_value();
    open(region, region.span);
    if (std::memcmp(region.span.begin, snapshot->data(), region.span.bytes) != 0) return false;
    if (is_filled) region.last_filled = snapshot;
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
    remember(region, snapshot);
    if (can_close(region)) {
        region.owed = snapshot;
        region.fill.reset();
    } else {
        open(region, region.span);
        snapshot->copy(region.span.begin, region.span.bytes);
    }
}

bool fill_while_closed(Region& region, char value) {
    if (region.fill == value) return true;
    const Snapshot filled = region.last_filled.lock();
    if (!filled || filled->front() != value || region.has_taint()) return false;
    restore(region, filled);
    return true;
}

void remember_fill(Region& region, char value) {
    close_chunks();
    if (can_close(region)) region.fill = value;
}

}  // namespace cuda_emu
