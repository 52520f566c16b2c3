// The link between a GPU and its host, from NVML or else from Linux's sysfs.
#pragma once

#include <cstdlib>
#include <optional>
#include <string>
#include <utility>

#include "files.h"
#include "limits.h"
#include "nvml.h"
#include "text.h"

namespace starter {

struct HostLink {
    std::optional<PcieLink> current;  // an idle link slows down, so read it during a copy
    std::optional<PcieLink> best;     // what the GPU and its slot can do together
    std::string other;                // the name of a link that is not PCIe
};

// A virtual machine may report a link that is slower than the copies over it.
inline HostLink corrected_by_rate(HostLink link, double one_way_gb_per_s) {
    const auto too_slow = [&](const std::optional<PcieLink>& claim) {
        return one_way_gb_per_s > 1.1 * link_gb_per_s(claim).value_or(one_way_gb_per_s);
    };
    if (too_slow(link.best)) link.best.reset();
    if (too_slow(link.current)) link.current = link.best;
    return link;
}

// How much of its best the link reaches; 1 where that is unknown.
inline double share_of_best(const HostLink& link) {
    const std::optional<double> now = link_gb_per_s(link.current);
    const std::optional<double> best = link_gb_per_s(link.best);
    return now && best && *now < *best ? *now / *best : 1;
}

// Half is common and by design: in laptops, in cards with eight lanes, and where two slots share.
inline constexpr double kDesignedLinkShare = 0.45;

// From sysfs's texts, such as "16.0 GT/s PCIe" and "16".
inline std::optional<PcieLink> parse_pcie_link(const std::string& speed, const std::string& width) {
    static constexpr double kGigatransfers[] = {2.5, 5, 8, 16, 32, 64};
    const long lanes = std::strtol(width.c_str(), nullptr, 10);
    for (int i = 0; i < 6; ++i) {
        if (std::strtod(speed.c_str(), nullptr) == kGigatransfers[i] && lanes >= 1 && lanes <= 32) {
            return PcieLink{i + 1, static_cast<int>(lanes)};
        }
    }
    return std::nullopt;
}

class LinkReader {
  public:
    // Starting NVML takes a while, so it is done once, ahead of the moment of reading.
    // `root` is put before the paths of system files.
    explicit LinkReader(std::string root = "")
        : root_(std::move(root)), library_(nvml::kLibrary), started_(nvml::init(library_) == 0) {}

    HostLink read(const DeviceInfo& device) const {
        if (device.emulated) return {};
        if (device.integrated) return {{}, {}, "shared memory"};
        HostLink link;
        if (const nvml::Device handle = handle_of(device)) {
            // Such a GPU has a PCIe link too, but copies do not travel over it.
            if (ask(nvml::c2c_enabled, handle) != 0) return {{}, {}, "NVLink-C2C"};
            link.current = ask_link(nvml::link_generation, nvml::link_width, handle);
            link.best = ask_link(nvml::max_link_generation, nvml::max_link_width, handle);
        }
        if (!link.current) {
            const std::string folder =
                root_ + "/sys/bus/pci/devices/" + lower_case(device.pci_bus_id);
            link.current = parse_pcie_link(read_file(folder + "/current_link_speed").value_or(""),
                                           read_file(folder + "/current_link_width").value_or(""));
        }
        return link;
    }

    // Why the GPU's clocks are held down, as NVML's bits. 0 if they are not, or it does not say.
    unsigned long long slowdown_reasons(const DeviceInfo& device) const {
        unsigned long long reasons = 0;
        const nvml::Device handle = handle_of(device);
        return handle != nullptr && nvml::slowdown_reasons(library_, handle, &reasons) == 0
                   ? reasons
                   : 0;
    }

  private:
    // Null if NVML does not know the GPU.
    nvml::Device handle_of(const DeviceInfo& device) const {
        nvml::Device handle = nullptr;
        return started_ && nvml::device_by_bus_id(library_, device.pci_bus_id.c_str(), &handle) == 0
                   ? handle
                   : nullptr;
    }

    // 0 if NVML does not say.
    int ask(const nvml::DeviceQuery& query, nvml::Device handle) const {
        unsigned value = 0;
        return query(library_, handle, &value) == 0 ? static_cast<int>(value) : 0;
    }

    std::optional<PcieLink> ask_link(const nvml::DeviceQuery& generation,
                                     const nvml::DeviceQuery& width, nvml::Device handle) const {
        const PcieLink link = {ask(generation, handle), ask(width, handle)};
        return link.generation > 0 && link.width > 0 ? std::optional(link) : std::nullopt;
    }

    std::string root_;
    SharedLibrary library_;
    bool started_;
};

}  // namespace starter
