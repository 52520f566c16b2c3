// The harness: it reads the options, checks and times each step, and prints the table. The CUDA is
// in convolution.cu.
#include <filesystem>

#include <starter/lesson.h>

#include "convolution.h"
#include "photo.h"

namespace {

// The emulator's image is just large enough for one of step 5's tiles to touch no edge.
constexpr std::uint64_t kDefaultWidth = starter::kEmulated ? 264 : 4096;
constexpr std::uint64_t kDefaultHeight = starter::kEmulated ? 72 : 4096;

struct Settings {
    int device = 0;
    int filter = 7;
    std::optional<starter::Shape> size;
    std::string image;
    std::string output;
};

starter::Footprint footprint(const starter::Shape& size) {
    // Input and output on the device; input, result and reference on the host.
    return {starter::shape_bytes(size, 2 * sizeof(float)),
            starter::shape_bytes(size, 3 * sizeof(float))};
}

// Each pixel is read once and written once, and each weight costs it a multiplication and an
// addition. Whichever of the two takes the GPU longer is the limit.
starter::Workload workload(const starter::DeviceInfo& device, std::size_t pixels, int filter,
                           starter::Report& report) {
    constexpr std::uint64_t kPixelBytes = 2 * sizeof(float);
    const std::optional<double> memory = starter::peak_memory_gb_per_s(device);
    const std::optional<double> tflop_per_s = starter::peak_fp32_tflop_per_s(device);
    if (device.emulated || !memory || !tflop_per_s)
        return starter::moving_bytes(pixels * kPixelBytes, std::nullopt);

    const double arithmetic = *tflop_per_s * 1e3 / (2.0 * filter * filter) * kPixelBytes;
    report.print(
        starter::format("  Memory allows %.0f GB/s and arithmetic %.0f GB/s, so %s is the limit.\n",
                        *memory, arithmetic, *memory < arithmetic ? "memory" : "arithmetic"));
    return starter::moving_bytes(pixels * kPixelBytes, std::min(*memory, arithmetic));
}

// Pixels and weights are from -1 to 1. Returns what the last step computed.
std::vector<float> lesson(const starter::DeviceInfo& device, const starter::Shape& size,
                          const std::vector<float>& pixels, int filter,
                          const std::vector<float>& weights, starter::Report& report) {
    const auto width = static_cast<int>(size[0]);
    const auto height = static_cast<int>(size[1]);
    report.print(starter::format("[Convolution of %d x %d floats with a %d x %d filter]\n", width,
                                 height, filter, filter));
    const starter::DeviceBuffer<float> in = starter::uploaded(pixels);
    starter::StepOutput<float> out(pixels.size());
    convolution::set_weights(weights.data(), filter);

    starter::StepTable table(report, device, workload(device, pixels.size(), filter, report),
                             {starter::Counter::global_requests, starter::Counter::shared_passes});
    std::vector<float> wanted(pixels.size());
    starter::run_reference(table, [&] {
        convolution::convolve_on_cpu({pixels.data(), wanted.data(), width, height, filter},
                                     weights.data());
    });

    // A term is rounded three times, by the CPU and the GPU together. In a blur the sums stay
    // below 1. Random weights make larger ones, but then most of the errors cancel.
    double largest_sum = 0;
    for (const float weight : weights) largest_sum += std::abs(weight);
    const double tolerance =
        3 * starter::kFloatRounding * filter * std::max<double>(filter, largest_sum);
    const convolution::Job job = {in.data(), out.data(), width, height, filter};
    for (const convolution::Step& step : convolution::kSteps)
        out.run(step.name, &table, [&] { step.launch(job); }, wanted, tolerance);
    return std::move(out).values();
}

// Random weights have no symmetry, so they show up a step that mirrors the filter.
void convolve_noise(const Settings& settings, const starter::DeviceInfo& device,
                    starter::Report& report) {
    const starter::Shape size = starter::choose_shape(
        starter::available_room(device), settings.size, {kDefaultWidth, kDefaultHeight}, footprint);
    if (std::max(size[0], size[1]) > convolution::kLongestSide)
        throw starter::Failure("a side can be at most " +
                               std::to_string(convolution::kLongestSide));
    const auto pixel = [](std::size_t i) { return starter::random_float(1, i); };
    const auto weight = [](std::size_t i) { return starter::random_float(2, i); };
    lesson(device, size, starter::generated(size[0] * size[1], pixel), settings.filter,
           starter::generated(settings.filter * settings.filter, weight), report);
}

void blur_photo(const Settings& settings, const starter::DeviceInfo& device,
                starter::Report& report) {
    const convolution::Photo photo = convolution::read_photo(settings.image);
    const starter::Shape size = {photo.width, photo.height};
    starter::choose_shape(starter::available_room(device), size, size, footprint);
    const auto pixel = [&](std::size_t i) { return convolution::brightness(photo, i); };
    const std::vector<float> blurred =
        lesson(device, size, starter::generated(photo.pixels(), pixel), settings.filter,
               convolution::blur_weights(settings.filter), report);
    convolution::write_photo(settings.output, photo, blurred);
    report.print("The blurred picture, as a PGM, is in " + starter::printable(settings.output) +
                 "\n");
}

std::optional<int> parse_filter(const std::string& text) {
    const std::optional<std::uint64_t> side = starter::parse_whole_number(text);
    if (!side || *side % 2 == 0 || *side > convolution::kLargestFilter) return std::nullopt;
    return static_cast<int>(*side);
}

void validate(const Settings& settings) {
    if (settings.image.empty() != settings.output.empty())
        throw starter::UsageError(
            "--image and --output go together: the picture to blur, and the file to write");
    if (settings.image.empty()) return;
    if (settings.size) throw starter::UsageError("--image has a size of its own: leave out --size");
    std::error_code error;  // a file that is missing is reported when it is used
    if (std::filesystem::equivalent(settings.image, settings.output, error))
        throw starter::UsageError("--output would overwrite the picture: name another file");
    const std::filesystem::path folder = std::filesystem::path(settings.output).parent_path();
    if (!folder.empty() && !std::filesystem::is_directory(folder, error))
        throw starter::UsageError("--output is in '" + starter::printable(folder.string()) +
                                  "', and there is no such folder");
}

}  // namespace

int main(int argc, char** argv) {
    Settings settings;
    const starter::Program program = {
        "convolution",
        "Filters an image in seven ways, from a CPU loop to the limit of memory or of arithmetic.",
        {starter::shape_option(
             "WxH", "a square's side, or width and height (default 4096, or less to fit)",
             settings.size),
         starter::value_option(
             "filter", "K", "the side of the filter (default 7)",
             starter::format("an odd number from 1 to %d", convolution::kLargestFilter),
             settings.filter, parse_filter),
         starter::path_option("image", "FILE.pgm", "blur this picture, in place of random pixels",
                              settings.image),
         starter::path_option("output", "FILE.pgm", "where to write the blurred picture",
                              settings.output),
         starter::device_option(settings.device)},
        [&] { validate(settings); }};

    return starter::run_harness(argc, argv, program, [&](starter::Report& report) {
        const starter::DeviceInfo device = starter::use_device(settings.device, report);
        if (settings.image.empty()) return convolve_noise(settings, device, report);
        blur_photo(settings, device, report);
    });
}
