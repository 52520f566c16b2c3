// The measured times, and the rates and limits that follow from them.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <starter/host_link.h>
#include <starter/limits.h>

#include "settings.h"

namespace bandwidth {

// One device in one direction.
struct Curve {
    starter::DeviceInfo device;
    starter::HostLink link;        // read while copies were running
    std::vector<double> gb_per_s;  // one for each size
};

struct Sweep {
    Direction direction = Direction::upload;
    std::vector<std::uint64_t> sizes;
    std::vector<Curve> curves;  // of devices that ran at the same time
};

// A copy on the device reads and writes the same memory, so its bytes count twice, as do the bytes
// of two copies that pass each other.
inline double bytes_moved(Direction direction, std::uint64_t size) {
    const bool twice = direction == Direction::on_device || direction == Direction::both_ways;
    return static_cast<double>(size) * (twice ? 2 : 1);
}

inline double total_gb_per_s(const Sweep& sweep, std::size_t size_index) {
    double total = 0;
    for (const Curve& curve : sweep.curves) total += curve.gb_per_s[size_index];
    return total;
}

// The time of one copy, averaged over the devices.
inline double copy_seconds(const Sweep& sweep, std::size_t size_index) {
    return bytes_moved(sweep.direction, sweep.sizes[size_index]) *
           static_cast<double>(sweep.curves.size()) / total_gb_per_s(sweep, size_index) / 1e9;
}

inline std::optional<double> limit_gb_per_s(Direction direction, const Curve& curve) {
    if (direction == Direction::on_device) return starter::peak_memory_gb_per_s(curve.device);
    const std::optional<double> one_way = starter::link_gb_per_s(curve.link.current);
    return one_way && direction == Direction::both_ways ? std::optional(2 * *one_way) : one_way;
}

}  // namespace bandwidth
