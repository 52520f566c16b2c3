// Running a sweep.
#pragma once

#include <cstdint>
#include <vector>

#include "results.h"

namespace bandwidth {

// The sizes to copy in one direction. Throws if the largest does not fit on every device.
std::vector<std::uint64_t> plan_sizes(const Settings& settings, Direction direction,
                                      const std::vector<starter::DeviceInfo>& devices);

// Fills in the curves of a sweep whose direction and sizes are set.
void measure(Sweep& sweep, const Settings& settings,
             const std::vector<starter::DeviceInfo>& devices, const starter::LinkReader& links);

}  // namespace bandwidth
