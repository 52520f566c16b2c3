// A copy of a region's bytes, by which to prove later that it holds the same.
#pragma once

#include <memory>
#include <string>

#include "../../memory/regions.h"

namespace cuda_emu {

using Snapshot = std::shared_ptr<const std::string>;

// Device memory cannot change while it is closed, so a region remembers the snapshot that it
// equals, and is compared again only once it has been opened. Any other memory always is.

bool is_equal(Region& region, const Snapshot& snapshot);
// It is `likely` itself if that is not null, and still holds.
Snapshot take_snapshot(Region& region, const Snapshot& likely);
void restore(Region& region, const Snapshot& snapshot);

}  // namespace cuda_emu
