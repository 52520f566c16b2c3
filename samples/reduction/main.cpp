// The harness: it reads the options, checks and times each step, and prints the table. The CUDA is
// in reduction.cu.
#include <starter/lesson.h>

#include "reduction.h"

namespace {

constexpr std::uint64_t kDefaultCount = starter::kEmulated ? 50003 : 1U << 26U;

starter::Footprint footprint(const starter::Shape& size) {
    const std::uint64_t bytes = starter::shape_bytes(size, sizeof(float));
    return {bytes, bytes};
}

// Verifies every step on the values that `make` gives, and times it too if there is a table.
template <typename Make>
void run_steps(std::size_t count, Make make, double tolerance, starter::StepTable* table) {
    const auto values = starter::generated(count, [&](std::size_t i) { return make(1, i); });
    double exact = 0;  // a double has 29 more bits, so its own rounding does not matter
    for (const float value : values) exact += value;

    float on_cpu = 0;
    const auto cpu_loop = [&] { on_cpu = reduction::sum_on_cpu(values.data(), count); };
    cpu_loop();
    starter::verify("cpu", &on_cpu, 1, [&](std::size_t /*i*/) { return exact; }, tolerance);
    if (table != nullptr) table->add_cpu("cpu", [&] { return starter::median_host_ms(cpu_loop); });

    const starter::DeviceBuffer<float> in = starter::uploaded(values);
    starter::StepOutput<float> total(1);
    for (const reduction::Step& step : reduction::kSteps) {
        const auto launch = [&] { step.launch(in.data(), count, total.data()); };
        total.run(step.name, table, launch, std::vector{exact}, tolerance);
    }
}

void lesson(const starter::DeviceInfo& device, const starter::Shape& size,
            starter::Report& report) {
    const std::size_t count = size[0];
    report.print(starter::format("[Sum of %zu floats]\n", count));
    run_steps(count, starter::random_whole, 0, nullptr);

    // Each addition rounds, so the order matters. With values from -1 to 1 the errors mostly
    // cancel, and even one long chain of additions stays well within this.
    const double tolerance = 4 * starter::kFloatRounding * static_cast<double>(count);
    starter::StepTable table(
        report, device,
        starter::moving_bytes(count * sizeof(float), starter::peak_memory_gb_per_s(device)),
        {starter::Counter::atomics, starter::Counter::barriers, starter::Counter::global_requests});
    run_steps(count, starter::random_float, tolerance, &table);
}

}  // namespace

int main(int argc, char** argv) {
    const starter::Lesson about = {
        "reduction",
        "Sums an array in five ways, from a CPU loop to the speed of memory.",
        "N",
        "floats to add (default 2^26, or less to fit)",
        {kDefaultCount},
        footprint,
        lesson};
    return starter::run_lesson(argc, argv, about);
}
