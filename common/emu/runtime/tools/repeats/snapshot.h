// A copy of a region's bytes, by which to prove later that it holds the same, or to put them back.
//
// Device memory cannot change or be seen while it is closed. So such a region remembers the
// snapshot that it equals, and gets the bytes of one only when it is opened. Any other memory is
// compared and copied each time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "../../memory/regions.h"

namespace cuda_emu {

using Snapshot = std::shared_ptr<const std::string>;

// Past this, a snapshot costs more time than it can save. `work` is in the units of sampling.
inline bool is_worth_snapshot(std::size_t bytes, std::uint64_t work) {
    constexpr std::uint64_t kMostBytesForWork = 16;
    return bytes / kMostBytesForWork <= work;
}

bool is_equal(Region& region, const Snapshot& snapshot);
// It is `likely` itself if that is not null, and still holds.
Snapshot take_snapshot(Region& region, const Snapshot& likely);
void restore(Region& region, const Snapshot& snapshot);

// For a memset of a whole region, as many timing loops have. The first is done in its place, if
// the region has been filled like that for an earlier snapshot, or has not been opened since it was
// filled. Otherwise it returns false, and the second follows the memset.
bool fill_while_closed(Region& region, char value);
void remember_fill(Region& region, char value);

}  // namespace cuda_emu
