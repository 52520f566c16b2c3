// What every lesson does with its steps: make inputs, and check each step before timing it.
#pragma once

#include <cuda_runtime.h>

#include <atomic>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "check.h"
#include "owners.h"
#include "parallel.h"
#include "steps.h"
#include "timing.h"
#include "verify.h"

namespace starter {

// make(0) to make(count - 1), which several threads call at once.
template <typename Make>
auto generated(std::size_t count, const Make& make) {
    std::vector<decltype(make(count))> values(count);
    in_parallel(count, [&](std::size_t start, std::size_t end) {
        for (std::size_t i = start; i < end; ++i) values[i] = make(i);
    });
    return values;
}

template <typename T>
DeviceBuffer<T> uploaded(const std::vector<T>& values) {
    DeviceBuffer<T> copy(values.size());
    STARTER_CHECK(cudaMemcpy(copy.data(), values.data(), copy.bytes(), cudaMemcpyHostToDevice));
    return copy;
}

// Runs the CPU's loop, whose result the other steps must match, and adds its row to the table.
template <typename Loop>
void run_reference(StepTable& table, const Loop& loop) {
    constexpr double kLongEnoughMs = 100;  // that a warm-up would make no difference
    const double first_ms = host_time_ms(loop);
    table.add_reference("cpu",
                        [&] { return first_ms > kLongEnoughMs ? first_ms : median_host_ms(loop); });
}

// The array that the steps write, on the device, and its copy on the host.
template <typename T>
class StepOutput {
  public:
    explicit StepOutput(std::size_t count) : on_device_(count), on_host_(count) {}

    T* data() { return on_device_.data(); }

    // What the latest step wrote.
    std::vector<T> values() && { return std::move(on_host_); }

    // Poisons the array, launches the step, and calls `check` with the values, to throw if
    // they are wrong. Only then is the step timed, if there is a table.
    template <typename Launch, typename Check>
    void run_checked(const std::string& name, StepTable* table, const Launch& launch,
                     const Check& check) {
        poison(on_device_);
        launch();
        STARTER_CHECK(
            cudaMemcpy(on_host_.data(), data(), on_device_.bytes(), cudaMemcpyDeviceToHost));
        check(on_host_);
        if (table != nullptr) table->add(name, [&] { return median_gpu_ms(launch); });
    }

    // The same, where the check is to compare with `wanted`, as verify does.
    template <typename Launch, typename Wanted>
    void run(const std::string& name, StepTable* table, const Launch& launch,
             const std::vector<Wanted>& wanted, double tolerance = 0, double relative = 0) {
        run_checked(name, table, launch, [&](const std::vector<T>& got) {
            if (wanted.size() != got.size())
                throw Failure(name + ": the reference has another size");
            // All the cores look for a mismatch, and verify only has to describe it.
            std::atomic<bool> all_match{true};
            in_parallel(got.size(), [&](std::size_t start, std::size_t end) {
                while (start < end && matches(got[start], wanted[start], tolerance, relative))
                    ++start;
                if (start < end) all_match = false;
            });
            const auto wanted_at = [&](std::size_t i) { return wanted[i]; };
            if (!all_match || got.empty())
                verify(name, got.data(), got.size(), wanted_at, tolerance, relative);
        });
    }

  private:
    DeviceBuffer<T> on_device_;
    std::vector<T> on_host_;
};

}  // namespace starter
