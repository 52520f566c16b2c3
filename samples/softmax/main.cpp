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

// Rows that a softmax gets wrong if it lacks one of its precautions.
struct HardRow {
    const char* name;
    float (*value)(float noise, bool is_in_first_half);
};

constexpr HardRow kHardRows[] = {
    {"near 1000", [](float noise, bool) { return 1000 + noise; }},
    {"near -1000", [](float noise, bool) { return -1000 + noise; }},
    {"from -30 to 30", [](float noise, bool) { return 30 * noise; }},
    {"of the largest floats", [](float noise, bool) { return FLT_MAX * noise; }},
    {"that starts with -inf",
     [](float noise, bool is_masked) { return is_masked ? -INFINITY : noise; }},
    {"of only -inf", [](float, bool) { return -INFINITY; }}};

// Small results matter as much as large ones, so the tolerance is relative. An exponential's error
// grows with its argument. A sum's grows with its terms, but slowly, since those errors mostly
// cancel.
double relative_tolerance(const std::vector<float>& wanted, std::size_t columns) {
    float smallest = 1;
    for (const float share : wanted)
        smallest = share >= FLT_MIN && share < smallest ? share : smallest;
    return starter::kFloatRounding *
           (32 - 4 * std::log(smallest) + static_cast<double>(columns) / 4096);
}

// Verifies every step that can run, and times it too if there is a table. `where` is for a failure.
void run_steps(const std::vector<float>& values, std::size_t columns, const std::string& where,
               starter::StepTable* table) {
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

    const double relative = relative_tolerance(wanted, columns);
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
        out.run(step.name + where, table, [&] { step.launch(job); }, wanted, FLT_MIN, relative);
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
    if (rows > INT32_MAX)
        throw starter::Failure(
            "there can be at most 2^31 - 1 rows, since a grid has no more blocks");
    report.print(starter::format("[Softmax of %zu rows of %zu floats]\n", rows, columns));
    show_example(report);
    const std::size_t length = std::min<std::size_t>(columns, 1U << 21U);  // enough for every path
    for (const HardRow& row : kHardRows) {
        const auto value = [&](std::size_t i) {
            return row.value(starter::random_float(2, i), i < length / 2);
        };
        run_steps(starter::generated(length, value), length, std::string(", on a row ") + row.name,
                  nullptr);
    }

    // Each value needs one read and one write, however many a step makes.
    starter::StepTable table(report, device,
                             starter::moving_bytes(rows * columns * 2 * sizeof(float),
                                                   starter::peak_memory_gb_per_s(device)),
                             {starter::Counter::sectors, starter::Counter::global_requests});
    const auto score = [](std::size_t i) { return 4 * starter::random_float(1, i); };
    run_steps(starter::generated(rows * columns, score), columns, "", &table);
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
