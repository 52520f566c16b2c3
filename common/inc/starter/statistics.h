// From raw times to figures: the host's clock, medians and rates.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <vector>

namespace starter {

// The time of one call on the host's clock. GPU work counts only if `work` waits for it.
template <typename Work>
double host_time_ms(const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
        .count();
}

// `values` must not be empty.
inline double median(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

inline double gb_per_s(double bytes, double elapsed_ms) { return bytes / elapsed_ms / 1e6; }

// The median time of one run. `time_batch(n)` does n runs and returns their total time.
//
// The first batch only warms up. Short runs are batched so that the clock's own cost does not
// show, and slow ones are repeated less, so that a measurement takes about `budget_ms`. It
// takes longer only if `fewest_batches` do.
template <typename TimeBatch>
double median_run_ms(const TimeBatch& time_batch, double budget_ms,
                     std::size_t fewest_batches = 1) {
    constexpr std::size_t kMostBatches = 15;
    constexpr double kMostRuns = 100;

    const double estimate_ms = std::max(time_batch(1), 1e-6);
    const int runs =
        static_cast<int>(std::clamp(budget_ms / kMostBatches / estimate_ms, 1.0, kMostRuns));
    std::vector<double> run_ms;
    double spent_ms = 0;
    while (run_ms.size() < fewest_batches ||
           (run_ms.size() < kMostBatches && spent_ms < budget_ms)) {
        const double batch_ms = time_batch(runs);
        run_ms.push_back(batch_ms / runs);
        spent_ms += batch_ms;
    }
    return median(run_ms);
}

}  // namespace starter
