// A lesson's table: one row a step, with its time, its rate, its gain over the step before, and its
// share of the hardware's limit. Under emulation it has counts, and the one that the step improves
// most.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "counters.h"
#include "limits.h"
#include "report.h"
#include "text.h"

namespace starter {

// What every step of a table does once, and the most that the hardware could do of it a second.
struct Workload {
    std::uint64_t bytes = 0;
    double amount = 0;  // in the unit of the rate: gigabytes for GB/s
    std::string unit;
    std::optional<double> limit;
};

inline Workload moving_bytes(std::uint64_t bytes, std::optional<double> limit_gb_per_s) {
    return {bytes, static_cast<double>(bytes) / 1e9, "GB/s", limit_gb_per_s};
}

// "[##########----------]  50%"
inline std::string share_bar(double share) {
    constexpr std::size_t kWidth = 20;
    const auto filled = static_cast<std::size_t>(std::clamp(share, 0.0, 1.0) * kWidth);
    return "[" + std::string(filled, '#') + std::string(kWidth - filled, '-') +
           format("] %3.0f%%", 100 * share);
}

class StepTable {
  public:
    StepTable(Report& report, const DeviceInfo& device, Workload workload,
              std::vector<Counter> counters = {})
        : report_(report),
          device_(device.index),
          emulated_(device.emulated),
          workload_(std::move(workload)),
          counters_(std::move(counters)) {
        if (emulated_) {
            start_counting();
            return;
        }
        const std::string limit =
            workload_.limit ? format("share of %.5g %s", *workload_.limit, workload_.unit.c_str())
                            : "limit unknown";
        report_.print(format("  %-14s %10s %10s %8s  %s\n", "step", "ms", workload_.unit.c_str(),
                             "gain", limit.c_str()));
    }

    // Adds a step whose result has been verified. `time_ms` is not called under emulation, where a
    // time would say nothing about a GPU.
    template <typename Timer>
    void add(const std::string& name, const Timer& time_ms) {
        if (emulated_) return add_verified(name, counts_text());
        add_row(name, time_ms, workload_.limit);
    }

    // The same for a step that runs on the CPU, to which the GPU's limit does not apply.
    template <typename Timer>
    void add_cpu(const std::string& name, const Timer& time_ms) {
        if (emulated_) return add_verified(name, "");
        add_row(name, time_ms, std::nullopt);
    }

    // The same for a CPU step that is itself the reference, so that nothing could verify it.
    template <typename Timer>
    void add_reference(const std::string& name, const Timer& time_ms) {
        if (emulated_) {
            report_.print(format("  %-14s the reference\n", name.c_str()));
        } else {
            add_cpu(name, time_ms);
        }
    }

    // A step that cannot run here. It is no measurement, so the JSON lists it under `skipped`.
    void add_skipped(const std::string& name, const std::string& reason) {
        report_.print(format("  %-14s SKIP: %s\n", name.c_str(), reason.c_str()));
        report_.add_skipped(name, reason);
    }

    double last_ms() const { return last_ms_; }

  private:
    void start_counting() {
        constexpr double kMostBytesOrOperations = 4e7;
        if (report_.json() || counters_.empty()) return counters_.clear();
        if (workload_.amount * (workload_.unit == "GB/s" ? 1e9 : 1e12) > kMostBytesOrOperations) {
            report_.print(
                "  Counting would be slow at this size. `make profile` does it anyway.\n");
            return counters_.clear();
        }
        std::string head = format("  %-23s", "step");
        for (const Counter counter : counters_) head += format(" %16s", name_of(counter));
        report_.print(head + "   the step's gain\n");
        take_counts();
    }

    void add_verified(const std::string& name, const std::string& counts) const {
        report_.print(format("  %-14s verified%s\n", name.c_str(), counts.c_str()));
    }

    std::string counts_text() {
        if (counters_.empty()) return "";
        const std::vector<std::uint64_t> counts = take_counts();
        std::string text;
        std::string gain;
        double best = 1.1;
        for (const Counter counter : counters_) {
            const auto i = static_cast<std::size_t>(counter);
            const auto now = static_cast<double>(counts[i]);
            text += format(" %16.0f", now);
            const double before = last_counts_.empty() ? 0 : static_cast<double>(last_counts_[i]);
            if (before <= best * now) continue;
            best = before / std::max(now, 1.0);
            gain = now > 0 ? format("   %.1fx fewer %s", best, name_of(counter))
                           : format("   no %s", name_of(counter));
        }
        last_counts_ = counts;
        return text + gain;
    }

    template <typename Timer>
    void add_row(const std::string& name, const Timer& time_ms, std::optional<double> limit) {
        const double elapsed_ms = std::max(time_ms(), 1e-6);
        const double rate = workload_.amount / (elapsed_ms / 1e3);
        std::string row = format("  %-14s %10.3f %10.1f", name.c_str(), elapsed_ms, rate);
        if (last_ms_ > 0) row += format(" %7.2fx", last_ms_ / elapsed_ms);
        if (limit) row += (last_ms_ > 0 ? "  " : "           ") + share_bar(rate / *limit);
        report_.print(row + "\n");
        report_.add_measurement(
            {name, device_, workload_.bytes, rate, workload_.unit, limit, elapsed_ms});
        last_ms_ = elapsed_ms;
    }

    Report& report_;
    int device_;
    bool emulated_;
    Workload workload_;
    double last_ms_ = 0;
    std::vector<Counter> counters_;
    std::vector<std::uint64_t> last_counts_;
};

}  // namespace starter
