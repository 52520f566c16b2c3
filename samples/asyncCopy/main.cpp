// The harness: it reads the options, checks and times each step, and prints the table. The CUDA is
// in asyncCopy.cu.
#include <algorithm>
#include <cmath>

#include <starter/host_link.h>
#include <starter/lesson.h>

#include "asyncCopy.h"
#include "step3_staged.h"

namespace {

constexpr std::uint64_t kDefaultCount = starter::kEmulated ? 20003 : 1U << 25U;

starter::Footprint footprint(const starter::Shape& size) {
    const std::uint64_t bytes = starter::shape_bytes(size, sizeof(float));
    // On the host: ordinary input, pinned input, pinned output, and the staging buffers.
    return {bytes, starter::saturating_sum(starter::saturating_product(bytes, 3),
                                           async_copy::Stager::kMostPinnedBytes)};
}

struct Buffers {
    explicit Buffers(std::size_t count) : in(count), on_device(count), out(count) {}

    starter::PinnedBuffer<float> in;
    starter::DeviceBuffer<float> on_device;
    starter::PinnedBuffer<float> out;

    async_copy::Job job() { return {in.data(), on_device.data(), out.data(), in.size()}; }

    void poison() {
        starter::poison(on_device);
        std::fill_n(out.data(), out.size(), NAN);
        CUDA_CHECK(cudaDeviceSynchronize());
    }
};

void upload_steps(Buffers& buffers, starter::StepTable& table) {
    const std::size_t bytes = buffers.in.bytes();
    float* on_device = buffers.on_device.data();
    std::vector<float> ordinary(buffers.in.size());
    for (std::size_t i = 0; i < ordinary.size(); ++i)
        buffers.in.data()[i] = ordinary[i] = starter::random_float(1, i);

    const auto step = [&](const char* name, const auto& upload) {
        buffers.poison();
        upload();
        CUDA_CHECK(cudaMemcpy(buffers.out.data(), on_device, bytes, cudaMemcpyDeviceToHost));
        starter::verify(name, buffers.out.data(), ordinary.size(),
                        [&](std::size_t i) { return ordinary[i]; });
        table.add(name, [&] { return starter::median_host_ms(upload); });
    };
    step("pageable", [&] { async_copy::upload(on_device, ordinary.data(), bytes); });
    step("pinned", [&] { async_copy::upload(on_device, buffers.in.data(), bytes); });
    async_copy::Stager stager;
    step("staged", [&] { stager.upload(on_device, ordinary.data(), bytes); });
}

// Verifies both steps on the values that `make` gives, and times them too if there is a table.
template <typename Make>
void job_steps(Buffers& buffers, Make make, double tolerance, starter::StepTable* table) {
    const async_copy::Job job = buffers.job();
    for (std::size_t i = 0; i < job.count; ++i) buffers.in.data()[i] = make(2, i);
    const double distance = async_copy::distance_moved();
    const auto wanted = [&](std::size_t i) { return double{job.in[i]} + distance; };

    const auto step = [&](const char* name, const auto& run) {
        buffers.poison();
        run();
        starter::verify(name, job.out, job.count, wanted, tolerance);
        if (table != nullptr) table->add(name, [&] { return starter::median_host_ms(run); });
    };
    step("serial", [&] { async_copy::run_serial(job); });
    step("overlapped", [&] { async_copy::run_overlapped(job); });
}

void print_stages(Buffers& buffers, double overlapped_ms, starter::Report& report) {
    const async_copy::Job job = buffers.job();
    const double upload_ms =
        starter::median_gpu_ms([&] { async_copy::enqueue_upload(job, nullptr); });
    const double compute_ms =
        starter::median_gpu_ms([&] { async_copy::enqueue_kernel(job, nullptr); });
    const double download_ms =
        starter::median_gpu_ms([&] { async_copy::enqueue_download(job, nullptr); });
    report.print(starter::format(
        "\nAlone, the stages take %.3f ms to upload, %.3f ms to compute and %.3f ms to download.\n"
        "Overlapped, the job takes %.2f times as long as the slowest of them.\n\n",
        upload_ms, compute_ms, download_ms,
        overlapped_ms / std::max({upload_ms, compute_ms, download_ms})));
    report.add_member("stages_ms", starter::Json::object({{"upload", upload_ms},
                                                          {"compute", compute_ms},
                                                          {"download", download_ms}}));
}

void lesson(const starter::DeviceInfo& device, const starter::Shape& size,
            starter::Report& report) {
    const std::size_t count = size[0];
    Buffers buffers(count);
    const starter::Workload workload = starter::moving_bytes(
        buffers.in.bytes(), starter::link_gb_per_s(starter::LinkReader().read(device).best));

    report.print(starter::format("[Upload of %zu floats]\n", count));
    starter::StepTable uploads(report, device, workload, {starter::Counter::pageable_bytes});
    upload_steps(buffers, uploads);

    report.print("\n[Upload, kernel and download of the same]\n");
    job_steps(buffers, starter::random_whole, 0, nullptr);
    // The stride is a power of two, so a value is rounded only when it grows past another. Those
    // roundings add up to less than twice the last.
    const double tolerance = 2 * starter::kFloatRounding * (async_copy::distance_moved() + 1);
    starter::StepTable jobs(report, device, workload, {starter::Counter::serial_bytes});
    job_steps(buffers, starter::random_float, tolerance, &jobs);
    if (!device.emulated) print_stages(buffers, jobs.last_ms(), report);
}

}  // namespace

int main(int argc, char** argv) {
    const starter::Lesson about = {
        "asyncCopy",
        "Uploads data in three ways, then overlaps the copies with a kernel.",
        "N",
        "floats to copy (default 2^25, or less to fit)",
        {kDefaultCount},
        footprint,
        lesson};
    return starter::run_lesson(argc, argv, about);
}
