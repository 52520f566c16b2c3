// The harness: it reads the options, checks and times each step, and prints the table. The CUDA is
// in tensorMul.cu.
#include <algorithm>
#include <cmath>

#include <starter/lesson.h>
#include <starter/products.h>

#include "tensorMul.h"

namespace {

constexpr std::uint64_t kDefaultSide = starter::kEmulated ? 100 : 4096;

starter::Footprint footprint(const starter::Shape& shape) {
    std::uint64_t device_bytes = starter::product_bytes(shape, sizeof(half));
    if (*std::max_element(shape.begin(), shape.end()) <= tensor_mul::kLongestSide) {
        const tensor_mul::Step& most_particular = *tensor_mul::kSteps.begin();
        const std::size_t padding = padding_count(most_particular, shape[0], shape[1], shape[2]);
        device_bytes = starter::saturating_sum(device_bytes, padding * sizeof(half));
    }
    return {device_bytes,
            starter::saturating_sum(starter::product_bytes(shape, sizeof(half) + sizeof(float)),
                                    starter::ProductCheck::host_bytes(shape))};
}

// Only these architectures have one rate. In the others it depends on the model.
std::optional<double> peak_tflop_per_s(const starter::DeviceInfo& device) {
    const int sm = device.major * 10 + device.minor;
    const int operations_a_clock = sm == 70 ? 1024 : sm == 80 ? 2048 : sm == 90 ? 4096 : 0;
    const double peak = 1e-9 * operations_a_clock * device.multiprocessors * device.clock_khz;
    return peak > 0 ? std::optional(peak) : std::nullopt;
}

std::vector<float> as_floats(const std::vector<half>& halves) {
    return starter::generated(halves.size(),
                              [&](std::size_t i) { return __half2float(halves[i]); });
}

// make(0) to make(count - 1), rounded to 16 bits.
template <typename Make>
std::vector<half> halves_of(std::size_t count, const Make& make) {
    return starter::generated(count, [&](std::size_t i) { return __float2half(make(i)); });
}

// Verifies every step that can run, and times it too if there is a table.
void run_steps(const starter::Shape& shape, const std::vector<half>& a, const std::vector<half>& b,
               double tolerance, starter::StepTable* table) {
    const auto m = static_cast<unsigned>(shape[0]);
    const auto n = static_cast<unsigned>(shape[1]);
    const auto k = static_cast<unsigned>(shape[2]);
    const starter::ProductCheck check(as_floats(a), as_floats(b), n);
    starter::DeviceBuffer<half> device_a = starter::uploaded(a);
    starter::DeviceBuffer<half> device_b = starter::uploaded(b);
    starter::StepOutput<half> c(std::size_t{m} * n);
    const tensor_mul::Product product = {device_a.data(), device_b.data(), c.data(), m, n, k};

    for (const tensor_mul::Step& step : tensor_mul::kSteps) {
        if (const char* reason = step.why_not()) {
            if (table != nullptr) table->add_skipped(step.name, reason);
            continue;
        }
        starter::DeviceBuffer<half> padding(padding_count(step, m, n, k));
        starter::poison(padding);
        c.run_checked(
            step.name, table, [&] { multiply(step, product, padding.data()); },
            [&](const std::vector<half>& got) {
                check.verify(step.name, as_floats(got), tolerance);
            });
    }
}

void lesson(const starter::DeviceInfo& device, const starter::Shape& shape,
            starter::Report& report) {
    if (*std::max_element(shape.begin(), shape.end()) > tensor_mul::kLongestSide)
        throw starter::Failure("a side can be at most " + std::to_string(tensor_mul::kLongestSide));
    // The first step asks the least of a GPU, and with no step there is nothing to pass.
    if (const char* reason = tensor_mul::kSteps.begin()->why_not()) throw starter::Skip(reason);
    const std::size_t m = shape[0];
    const std::size_t n = shape[1];
    const std::size_t k = shape[2];
    report.print(
        starter::format("[Product of %zu x %zu and %zu x %zu 16-bit floats]\n", m, k, k, n));

    // 16 bits hold whole numbers exactly up to 2048. To stay below that, a long row of a keeps only
    // about 8192 of its elements, at random, and those at its ends, where mistakes are likeliest.
    const auto whole_a = [&](std::size_t i) {
        const bool is_kept = starter::random_bits(4, i) % k < 8192 || (i + 128) % k < 256;
        return is_kept ? starter::random_whole(1, i) : 0;
    };
    const auto whole_b = [](std::size_t i) { return starter::random_whole(2, i); };
    run_steps(shape, halves_of(m * k, whole_a), halves_of(k * n, whole_b), 0, nullptr);

    // An element is about sqrt(k) in size. Tensor cores cut its sum off after 24 bits, every 16
    // terms, and then it is rounded to 11. The errors of a row's n elements mostly cancel.
    const auto terms = static_cast<double>(k);
    const double rounding = 2 * starter::kFloatRounding * terms / 16 + 1.0 / 2048;
    const double tolerance = rounding * std::sqrt(terms) * (std::sqrt(static_cast<double>(n)) + 3);
    const auto random_a = [](std::size_t i) { return starter::random_float(1, i); };
    // Two seeds give slightly alike values at one index, which a very long sum would add up past
    // 65504, the most that 16 bits hold. So b's are shuffled.
    const auto random_b = [](std::size_t i) {
        return starter::random_float(2, starter::random_bits(5, i));
    };
    starter::StepTable table(
        report, device, starter::multiplying(shape, sizeof(half), peak_tflop_per_s(device)),
        {starter::Counter::sectors, starter::Counter::global_requests, starter::Counter::barriers});
    run_steps(shape, halves_of(m * k, random_a), halves_of(k * n, random_b), tolerance, &table);
}

}  // namespace

int main(int argc, char** argv) {
    const starter::Lesson about = {
        "tensorMul",
        "Multiplies two matrices of 16-bit floats on tensor cores, up to the speed of cuBLAS.",
        "MxNxK",
        "a square's side, or M x K times K x N (default 4096, or less to fit)",
        starter::Shape(3, kDefaultSide),
        footprint,
        lesson};
    return starter::run_lesson(argc, argv, about);
}
