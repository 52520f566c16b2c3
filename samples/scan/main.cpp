// The harness: it reads the options, checks and times each step, and prints the table. The CUDA is
// in scan.cu.
#include <climits>

#include <starter/lesson.h>

#include "scan.h"

namespace {

constexpr std::uint64_t kDefaultCount = starter::kEmulated ? 50003 : 1U << 26U;

starter::Footprint footprint(const starter::Shape& size) {
    const std::uint64_t bytes = starter::shape_bytes(size, 2 * sizeof(int));
    return {starter::saturating_sum(bytes, scan::scratch_count(size[0]) * sizeof(int)), bytes};
}

// From -255 to 255, so that the sums wander about 0, and odd, so that leaving one out shows.
int value_at(std::size_t i) {
    return 2 * static_cast<int>(starter::random_bits(1, i) >> 56U) - 255;
}

// A sum that overflows would be just as wrong on the CPU, so comparing the two would not show it.
void require_sums_to_fit(const std::vector<int>& values) {
    std::int64_t sum = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
        sum += values[i];
        if (sum < INT_MIN || sum > INT_MAX) {
            throw starter::Failure(
                starter::format("the sum of the first %zu values does not fit in 32 bits: use "
                                "fewer, or smaller ones",
                                i + 1));
        }
    }
}

void lesson(const starter::DeviceInfo& device, const starter::Shape& size,
            starter::Report& report) {
    const std::size_t count = size[0];
    report.print(starter::format("[Running sums of %zu integers]\n", count));
    std::vector<int> values = starter::generated(count, [](std::size_t i) { return value_at(i); });
    require_sums_to_fit(values);
    const starter::DeviceBuffer<int> in = starter::uploaded(values);

    // Each element needs one read and one write, however many a step makes.
    starter::StepTable table(
        report, device,
        starter::moving_bytes(2 * in.bytes(), starter::peak_memory_gb_per_s(device)),
        {starter::Counter::barriers, starter::Counter::global_requests, starter::Counter::sectors});
    std::vector<int> wanted(count);
    starter::run_reference(table, [&] { scan::scan_on_cpu(values.data(), wanted.data(), count); });
    values = std::vector<int>();  // which makes room for the copy of the output

    starter::StepOutput<int> out(count);
    starter::DeviceBuffer<int> scratch(scan::scratch_count(count));
    for (const scan::Step& step : scan::kSteps) {
        const auto launch = [&] { step.launch({in.data(), out.data(), count, scratch.data()}); };
        starter::poison(scratch);
        out.run(step.name, &table, launch, wanted);
    }
}

}  // namespace

int main(int argc, char** argv) {
    const starter::Lesson about = {
        "scan",
        "Computes running sums in five ways, from a CPU loop to nearly the speed of a copy.",
        "N",
        "32-bit integers to scan (default 2^26, or less to fit)",
        {kDefaultCount},
        footprint,
        lesson};
    return starter::run_lesson(argc, argv, about);
}
