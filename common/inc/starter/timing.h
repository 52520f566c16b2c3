// Timing GPU work. A launch returns before the work is done, so the GPU's own clock is used.
#pragma once

#include <cuda_runtime.h>

#include "check.h"
#include "owners.h"
#include "statistics.h"

namespace starter {

class GpuTimer {
  public:
    explicit GpuTimer(cudaStream_t stream = nullptr) : stream_(stream) {}

    // The total time of the work that `runs` calls of `enqueue` put on the stream.
    template <typename Enqueue>
    double time_ms(int runs, const Enqueue& enqueue) const {
        STARTER_CHECK(cudaEventRecord(start_, stream_));
        for (int i = 0; i < runs; ++i) enqueue();
        STARTER_CHECK(cudaEventRecord(stop_, stream_));
        STARTER_CHECK(cudaEventSynchronize(stop_));
        STARTER_CHECK(cudaGetLastError());
        float elapsed_ms = 0;
        STARTER_CHECK(cudaEventElapsedTime(&elapsed_ms, start_, stop_));
        return elapsed_ms;
    }

  private:
    cudaStream_t stream_;
    Event start_;
    Event stop_;
};

// The median time of what one call of `enqueue` puts on the default stream, after a warm-up.
template <typename Enqueue>
double median_gpu_ms(const Enqueue& enqueue, double budget_ms = 50) {
    const GpuTimer timer;
    return median_run_ms([&](int runs) { return timer.time_ms(runs, enqueue); }, budget_ms);
}

// The same on the host's clock, for `work` that has finished when it returns.
template <typename Work>
double median_host_ms(const Work& work, double budget_ms = 50) {
    const auto time_batch = [&](int runs) {
        return host_time_ms([&] {
            for (int i = 0; i < runs; ++i) work();
        });
    };
    return median_run_ms(time_batch, budget_ms);
}

}  // namespace starter
