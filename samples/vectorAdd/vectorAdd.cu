// The shape of nearly every CUDA program: allocate, copy in, launch, copy back, compare.
// The kernels are in add.cuh.
//
//     nvcc -std=c++17 -O2 -I../../common/inc -o vectorAdd vectorAdd.cu
#include <helper_cuda.h>

#include "add.cuh"

namespace {

constexpr std::uint64_t kDefaultCount = starter::kEmulated ? 50000 : 1U << 25U;

starter::Footprint footprint(std::uint64_t count) {
    const std::uint64_t bytes = starter::saturating_product(count, 3 * sizeof(float));
    return {bytes, bytes};  // a, b and c on the device, and again on the host
}

void lesson(const starter::DeviceInfo& device, std::size_t count, starter::Report& report) {
    report.print(starter::format("[Vector addition of %zu elements]\n", count));
    std::vector<float> a(count);
    std::vector<float> b(count);
    std::vector<float> c(count);
    for (std::size_t i = 0; i < count; ++i) {
        a[i] = starter::random_float(1, i);
        b[i] = starter::random_float(2, i);
    }

    // The GPU has its own memory, so the inputs have to be copied there.
    const std::size_t bytes = count * sizeof(float);
    starter::DeviceBuffer<float> device_a(count);
    starter::DeviceBuffer<float> device_b(count);
    starter::DeviceBuffer<float> device_c(count);
    const double upload_ms = starter::host_time_ms([&] {
        STARTER_CHECK(cudaMemcpy(device_a.data(), a.data(), bytes, cudaMemcpyHostToDevice));
        STARTER_CHECK(cudaMemcpy(device_b.data(), b.data(), bytes, cudaMemcpyHostToDevice));
        STARTER_CHECK(cudaDeviceSynchronize());
    });

    // Each element is two reads and a write.
    starter::StepTable table(
        report, device, starter::moving_bytes(3 * bytes, starter::peak_memory_gb_per_s(device)));

    // One addition rounds the same way on any processor, so results must match exactly.
    const auto wanted = [&](std::size_t i) { return a[i] + b[i]; };
    const auto cpu_loop = [&] {
        for (std::size_t i = 0; i < count; ++i) c[i] = a[i] + b[i];
    };
    cpu_loop();
    starter::verify("cpu", c.data(), count, wanted);
    table.add_cpu("cpu", [&] { return starter::median_host_ms(cpu_loop); });
    const double cpu_ms = table.last_ms();

    double download_ms = 0;
    const auto gpu_step = [&](const char* name, auto add) {
        const auto launch = [&] { add(device_a.data(), device_b.data(), device_c.data(), count); };
        starter::poison(device_c);
        launch();
        STARTER_CHECK(cudaGetLastError());
        STARTER_CHECK(cudaDeviceSynchronize());
        c.assign(count, NAN);
        download_ms = starter::host_time_ms([&] {
            STARTER_CHECK(cudaMemcpy(c.data(), device_c.data(), bytes, cudaMemcpyDeviceToHost));
        });
        starter::verify(name, c.data(), count, wanted);
        table.add(name, [&] { return starter::median_gpu_ms(launch); });
    };
    gpu_step("simple", vector_add::simple);
    gpu_step("tuned", vector_add::tuned);

    if (!device.emulated) {
        const double total_ms = upload_ms + table.last_ms() + download_ms;
        report.print(starter::format(
            "\nThe whole job: %.3f ms to copy in, %.3f ms to add, %.3f ms to copy back.\n"
            "Copying is %.1f%% of that, and with it the GPU takes %.2f times as long as the CPU "
            "loop.\n"
            "A GPU pays off when data stays on it for many kernels.\n\n",
            upload_ms, table.last_ms(), download_ms, 100 * (upload_ms + download_ms) / total_ms,
            total_ms / cpu_ms));
        report.add_member("copy_in_ms", upload_ms);
        report.add_member("copy_back_ms", download_ms);
    }
    report.print("Test PASSED\n");
}

}  // namespace

int main(int argc, char** argv) {
    int index = 0;
    std::optional<std::uint64_t> size;
    const starter::Program program = {
        "vectorAdd",
        "Adds two vectors on the CPU and with two kernels, and times each.",
        {starter::size_option("size", "floats in each vector (default 2^25, or less to fit)", size),
         starter::device_option(index)}};

    return starter::run_sample(argc, argv, program, [&](starter::Report& report) {
        const starter::DeviceInfo device = starter::use_device(index, report);
        const starter::Room room = starter::available_room(device);
        lesson(device, starter::choose_size(room, size, kDefaultCount, footprint), report);
    });
}
