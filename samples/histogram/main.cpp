// The harness: it reads the options, checks and times each step, and prints the table. The CUDA is
// in histogram.cu.
#include <starter/lesson.h>

#include "histogram.h"

namespace {

using histogram::Byte;
using histogram::Count;
using histogram::kBins;

constexpr std::uint64_t kDefaultSize = starter::kEmulated ? 66003 : 1U << 28U;

starter::Footprint footprint(const starter::Shape& size) {
    return {starter::saturating_sum(size[0], kBins * sizeof(Count)), size[0]};
}

// Verifies every step on these bytes, and times it too if there is a table.
void run_steps(const starter::DeviceBuffer<Byte>& bytes, const std::vector<Count>& wanted,
               starter::StepTable* table) {
    starter::StepOutput<Count> bins(kBins);
    for (const histogram::Step& step : histogram::kSteps) {
        const auto launch = [&] { step.launch(bytes.data(), bytes.size(), bins.data()); };
        bins.run(step.name, table, launch, wanted);
    }
}

// Equal bytes make every thread collide, and give one bin the largest count that it can have.
void check_equal_bytes(std::size_t count) {
    constexpr Byte kEqual = 200;
    starter::DeviceBuffer<Byte> bytes(count);
    CUDA_CHECK(cudaMemset(bytes.data(), kEqual, count));
    std::vector<Count> wanted(kBins);
    wanted[kEqual] = count;
    run_steps(bytes, wanted, nullptr);
}

void lesson(const starter::DeviceInfo& device, const starter::Shape& size,
            starter::Report& report) {
    const std::size_t count = size[0];
    report.print(starter::format("[Histogram of %zu bytes]\n", count));
    check_equal_bytes(count);

    const std::vector<Byte> bytes = starter::generated(
        count, [](std::size_t i) { return static_cast<Byte>(starter::random_bits(1, i) >> 56U); });
    starter::StepTable table(report, device,
                             starter::moving_bytes(count, starter::peak_memory_gb_per_s(device)),
                             {starter::Counter::global_atomics, starter::Counter::global_requests,
                              starter::Counter::atomic_conflicts});
    std::vector<Count> wanted(kBins);
    starter::run_reference(table,
                           [&] { histogram::count_on_cpu(bytes.data(), count, wanted.data()); });
    run_steps(starter::uploaded(bytes), wanted, &table);
}

}  // namespace

int main(int argc, char** argv) {
    const starter::Lesson about = {
        "histogram",
        "Counts how often each byte occurs in five ways, from a CPU loop to the speed of memory.",
        "N",
        "bytes to count (default 2^28, or less to fit)",
        {kDefaultSize},
        footprint,
        lesson};
    return starter::run_lesson(argc, argv, about);
}
