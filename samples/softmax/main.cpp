// The harness: it reads the options, checks and times each step, and prints the table. The CUDA is
// in softmax.cu.
#include <algorithm>
#include <cfloat>
#include <cmath>

#include <starter/lesson.h>

#include "softmax.h"

namespace {

constexpr std::uint64_t kDefaultRows = starter::kEmulated ? 24 : 2048;
constexpr std::uint64_t kDefaultColumns = starter::kEmulated ? 1000 : 32768;

starter::Footprint footprint(const starter::Shape& size) {
    // Input and output on the device; input, result and reference on the host.
    const std::uint64_t scratch_bytes = starter::shape_bytes(
        {size[0], softmax::scratch_count(1, size[1])}, sizeof(softmax::Partial));
    return {starter::saturating_sum(starter::shape_bytes(size, 2 * sizeof(float)), scratch_bytes),
            starter::shape_bytes(size, 3 * sizeof(float))};
}

// Each of these rows would make a NaN in a softmax that lacks one of its precautions.
constexpr std::size_t kHardRows = 5;
float hard_value(std::size_t row, std::size_t column, std::size_t columns) {
    const float noise = starter::random_float(2, row * columns + column);
    switch (row) {
        case 0: return column < columns / 2 ? -INFINITY : 1000 + noise;  // exp would overflow
        case 1: return noise < -0.5F ? -INFINITY : -1000 + noise;  // exp would be 0 everywhere
        case 2: return noise * FLT_MAX;                            // even a difference overflows
        case 3: return column == 0 ? noise : -INFINITY;
        default: return -INFINITY;
    }
}

// Verifies every step that can run, and times it too if there is a table.
void run_steps(const std::vector<float>& values, std::size_t columns, starter::StepTable* table) {
    const std::size_t rows = values.size() / columns;
    std::vector<float> wanted(values.size());
    const auto cpu_loop = [&] {
        softmax::softmax_on_cpu({values.data(), wanted.data(), rows, columns, nullptr});
    };
    if (table != nullptr) {
        starter::run_reference(*table, cpu_loop);
    } else {
        cpu_loop();
    }

    // Small results matter as much as large ones, so the tolerance is relative. It allows for the
    // exponentials, and for rounding in a thread's sum of up to one value in 256.
    const double relative = starter::kFloatRounding * (64 + static_cast<double>(columns) / 256);
    const starter::DeviceBuffer<float> in = starter::uploaded(values);
    starter::StepOutput<float> out(values.size());
    starter::DeviceBuffer<softmax::Partial> scratch(softmax::scratch_count(rows, columns));
    const softmax::Job job = {in.data(), out.data(), rows, columns, scratch.data()};
    for (const softmax::Step& step : softmax::kSteps) {
        if (const char* reason = step.why_not != nullptr ? step.why_not() : nullptr) {
            if (table != nullptr) table->add_skipped(step.name, reason);
            continue;
        }
        starter::poison(scratch);
        out.run(step.name, table, [&] { step.launch(job); }, wanted, 0, relative);
    }
}

void show_example(starter::Report& report) {
    const float scores[] = {1000, 1001, 1002, -INFINITY};
    float shares[4] = {};
    softmax::softmax_on_cpu({scores, shares, 1, 4, nullptr});
    report.print(starter::format("  For example, 1000 1001 1002 -inf becomes %.3f %.3f %.3f %.3f\n",
                                 shares[0], shares[1], shares[2], shares[3]));
}

void lesson(const starter::DeviceInfo& device, const starter::Shape& size,
            starter::Report& report) {
    const std::size_t rows = size[0];
    const std::size_t columns = size[1];
    report.print(starter::format("[Softmax of %zu rows of %zu floats]\n", rows, columns));
    show_example(report);
    const auto hard = [&](std::size_t i) { return hard_value(i / columns, i % columns, columns); };
    run_steps(starter::generated(std::min(rows, kHardRows) * columns, hard), columns, nullptr);

    // Each value needs one read and one write, however many a step makes.
    starter::StepTable table(report, device,
                             starter::moving_bytes(rows * columns * 2 * sizeof(float),
                                                   starter::peak_memory_gb_per_s(device)),
                             {starter::Counter::sectors, starter::Counter::global_requests});
    const auto score = [](std::size_t i) { return 4 * starter::random_float(1, i); };
    run_steps(starter::generated(rows * columns, score), columns, &table);
}

}  // namespace

int main(int argc, char** argv) {
    const starter::Lesson about = {
        "softmax",
        "Turns rows of scores into probabilities in seven ways, from a CPU loop to the speed of a "
        "copy.",
        "ROWSxCOLUMNS",
        "rows and columns (default 2048x32768, or less to fit)",
        {kDefaultRows, kDefaultColumns},
        footprint,
        lesson};
    return starter::run_lesson(argc, argv, about);
}
