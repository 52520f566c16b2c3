// The harness: it reads the options, checks and times each step, and prints the table. The CUDA is
// in transpose.cu.
#include <starter/lesson.h>

#include "transpose.h"

namespace {

constexpr std::uint64_t kDefaultSide = starter::kEmulated ? 132 : 8192;

starter::Footprint footprint(const starter::Shape& size) {
    const std::uint64_t bytes = starter::shape_bytes(size, 2 * sizeof(float));
    return {bytes, bytes};  // input and output on the device; result and reference on the host
}

void lesson(const starter::DeviceInfo& device, const starter::Shape& size,
            starter::Report& report) {
    const std::size_t rows = size[0];
    const std::size_t columns = size[1];
    report.print(starter::format("[Transpose of %zu x %zu floats]\n", rows, columns));
    const auto value_at = [](std::size_t i) { return starter::random_float(1, i); };
    const auto in = starter::uploaded(starter::generated(rows * columns, value_at));
    starter::StepOutput<float> out(in.size());

    // Values are only moved, so they must match exactly.
    const std::vector<float> wanted = starter::generated(
        in.size(), [&](std::size_t i) { return value_at(i % rows * columns + i / rows); });

    // Each element is one read and one write.
    starter::StepTable table(
        report, device,
        starter::moving_bytes(2 * in.bytes(), starter::peak_memory_gb_per_s(device)),
        {starter::Counter::sectors, starter::Counter::shared_passes,
         starter::Counter::global_requests});
    for (const transpose::Step& step : transpose::kSteps) {
        const auto launch = [&] { step.launch(in.data(), out.data(), rows, columns); };
        out.run(step.name, &table, launch, wanted);
    }
}

}  // namespace

int main(int argc, char** argv) {
    const starter::Lesson about = {
        "transpose",
        "Transposes a matrix in four ways, from the obvious one to the speed of a copy.",
        "RxC",
        "a square's side, or rows and columns (default 8192, or less to fit)",
        {kDefaultSide, kDefaultSide},
        footprint,
        lesson};
    return starter::run_lesson(argc, argv, about);
}
