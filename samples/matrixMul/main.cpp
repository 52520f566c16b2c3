// The harness: it reads the options, checks and times each step, and prints the table. The CUDA is
// in matrixMul.cu.
#include <cmath>

#include <starter/lesson.h>
#include <starter/products.h>

#include "matrixMul.h"

namespace {

constexpr std::uint64_t kDefaultSide = starter::kEmulated ? 60 : 2048;

starter::Footprint footprint(const starter::Shape& shape) {
    const std::uint64_t bytes = starter::product_bytes(shape, sizeof(float));
    return {bytes, starter::saturating_sum(bytes, starter::ProductCheck::host_bytes(shape))};
}

// Verifies every step on the values that `make` gives, and times it too if there is a table.
template <typename Make>
void run_steps(std::size_t m, std::size_t n, std::size_t k, Make make, double tolerance,
               starter::StepTable* table) {
    const auto a = starter::generated(m * k, [&](std::size_t i) { return make(1, i); });
    const auto b = starter::generated(k * n, [&](std::size_t i) { return make(2, i); });
    const starter::ProductCheck check(a, b, n);
    const starter::DeviceBuffer<float> device_a = starter::uploaded(a);
    const starter::DeviceBuffer<float> device_b = starter::uploaded(b);
    starter::StepOutput<float> c(m * n);
    const matrix_mul::Product product = {device_a.data(), device_b.data(), c.data(), m, n, k};

    for (const matrix_mul::Step& step : matrix_mul::kSteps) {
        c.run_checked(
            step.name, table, [&] { step.launch(product); },
            [&](const std::vector<float>& got) { check.verify(step.name, got, tolerance); });
    }
}

void lesson(const starter::DeviceInfo& device, const starter::Shape& shape,
            starter::Report& report) {
    const std::size_t m = shape[0];
    const std::size_t n = shape[1];
    const std::size_t k = shape[2];
    report.print(starter::format("[Product of %zu x %zu and %zu x %zu floats]\n", m, k, k, n));
    run_steps(m, n, k, starter::random_whole, 0, nullptr);

    // An element is a sum of k rounded terms, and the test adds n elements whose errors mostly
    // cancel.
    const double tolerance =
        2 * starter::kFloatRounding * static_cast<double>(k) * std::sqrt(static_cast<double>(n));
    starter::StepTable table(
        report, device,
        starter::multiplying(shape, sizeof(float), starter::peak_fp32_tflop_per_s(device)),
        {starter::Counter::sectors, starter::Counter::shared_passes,
         starter::Counter::global_requests});
    run_steps(m, n, k, starter::random_float, tolerance, &table);
}

}  // namespace

int main(int argc, char** argv) {
    const starter::Lesson about = {
        "matrixMul",
        "Multiplies two matrices in five ways, from the textbook loop to near the speed of "
        "cuBLAS.",
        "MxNxK",
        "a square's side, or M x K times K x N (default 2048, or less to fit)",
        starter::Shape(3, kDefaultSide),
        footprint,
        lesson};
    return starter::run_lesson(argc, argv, about);
}
