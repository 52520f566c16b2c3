// The text before the Result line. Scripts count its lines and blocks, so nothing may be added.
#pragma once

#include <string>
#include <vector>

#include <starter/text.h>

#include "results.h"

namespace bandwidth {

inline std::string devices_text(const Settings& settings,
                                const std::vector<starter::DeviceInfo>& devices) {
    static constexpr const char* kModes[] = {"Quick", "Range", "Shmoo"};
    std::string text;
    if (settings.device == kAllDevices) {
        text += "\n!!!!!Cumulative Bandwidth to be computed from all the devices !!!!!!\n\n";
    }
    text += "Running on...\n\n";
    for (const starter::DeviceInfo& device : devices) {
        text += starter::format(" Device %d: %s\n", device.index,
                                starter::printable(device.name).c_str());
    }
    return text + starter::format(" %s Mode\n\n", kModes[static_cast<int>(settings.mode)]);
}

inline std::string table_text(const Settings& settings, const Sweep& sweep) {
    std::string text = starter::format(" %s Bandwidth, %zu Device(s)\n %s Memory Transfers\n",
                                       names_of(sweep.direction).heading, sweep.curves.size(),
                                       settings.memory == Memory::pinned ? "PINNED" : "PAGEABLE");
    // The classic table has no newline after this.
    if (settings.write_combined) text += " Write-Combined Memory Writes are Enabled";
    text += "   Transfer Size (Bytes)\tBandwidth(GB/s)\n";
    for (std::size_t i = 0; i < sweep.sizes.size(); ++i) {
        text += starter::format("   %s\t\t\t%s%.1f\n", std::to_string(sweep.sizes[i]).c_str(),
                                sweep.sizes[i] < 10000 ? "\t" : "", total_gb_per_s(sweep, i));
    }
    return text + "\n";
}

inline std::string csv_text(const Settings& settings, const Sweep& sweep) {
    std::string tag = names_of(sweep.direction).csv;
    if (sweep.direction != Direction::on_device) {
        tag += settings.memory == Memory::pageable ? "-Paged"
               : settings.write_combined           ? "-Pinned-WriteCombined"
                                                   : "-Pinned";
    }
    std::string text;
    for (std::size_t i = 0; i < sweep.sizes.size(); ++i) {
        text += starter::format(
            "bandwidthTest-%s, Bandwidth = %.1f GB/s, Time = %.5f s, Size = %s bytes, NumDevsUsed "
            "= %zu\n",
            tag.c_str(), total_gb_per_s(sweep, i), copy_seconds(sweep, i),
            std::to_string(sweep.sizes[i]).c_str(), sweep.curves.size());
    }
    return text;
}

inline std::string sweep_text(const Settings& settings, const Sweep& sweep) {
    const std::string dots = std::string(sweep.sizes.size() * sweep.curves.size(), '.') + "\n";
    return (settings.mode == Mode::shmoo ? dots : "") +
           (settings.csv ? csv_text(settings, sweep) : table_text(settings, sweep));
}

}  // namespace bandwidth
