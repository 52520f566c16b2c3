// A first kernel, with a check of its result. Edit both: `make test` passes only if they agree.
#include <helper_cuda.h>

// y = a * x + y, one element a thread.
__global__ void scale_and_add(float a, const float* x, float* y, std::size_t count) {
    const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < count) y[i] = a * x[i] + y[i];
}

void compute(std::size_t count, starter::Report& report) {
    constexpr float kScale = 3;
    constexpr unsigned kThreads = 256;
    std::vector<float> x(count);
    std::vector<float> y(count);
    for (std::size_t i = 0; i < count; ++i) {
        x[i] = starter::random_whole(1, i);  // small whole numbers, so the result is exact
        y[i] = starter::random_whole(2, i);
    }

    starter::DeviceBuffer<float> device_x(count);
    starter::DeviceBuffer<float> device_y(count);
    STARTER_CHECK(cudaMemcpy(device_x.data(), x.data(), device_x.bytes(), cudaMemcpyHostToDevice));
    STARTER_CHECK(cudaMemcpy(device_y.data(), y.data(), device_y.bytes(), cudaMemcpyHostToDevice));

    const unsigned blocks = starter::grid_size(starter::ceil_div(count, kThreads));
    scale_and_add<<<blocks, kThreads>>>(kScale, device_x.data(), device_y.data(), count);
    STARTER_CHECK(cudaGetLastError());  // a launch that is refused says so only here

    std::vector<float> result(count);
    STARTER_CHECK(
        cudaMemcpy(result.data(), device_y.data(), device_y.bytes(), cudaMemcpyDeviceToHost));
    starter::verify("scale_and_add", result.data(), count,
                    [&](std::size_t i) { return kScale * x[i] + y[i]; });
    report.print(starter::format("All %zu results are right.\n", count));
}

// The inputs on the device, and inputs and result on the host.
starter::Footprint footprint(std::uint64_t count) {
    return {starter::saturating_product(count, 2 * sizeof(float)),
            starter::saturating_product(count, 3 * sizeof(float))};
}

int main(int argc, char** argv) {
    int index = 0;
    std::optional<std::uint64_t> size;
    const starter::Program program = {
        argv[0],
        "Computes a * x + y on the GPU, and checks it.",
        {starter::size_option("size", "floats in each vector (default 100000)", size),
         starter::device_option(index)}};

    return starter::run_sample(argc, argv, program, [&](starter::Report& report) {
        const starter::DeviceInfo device = starter::use_device(index, report);
        compute(starter::choose_size(starter::available_room(device), size, 100000, footprint),
                report);
    });
}
