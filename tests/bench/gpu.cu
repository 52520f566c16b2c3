// `make bench` on a GPU. It reports speed and fails only on a wrong result: timings are too noisy to
// be tests, and the targets are set for an H100 or H200.
#include <helper_cuda.h>

#include "copies.cuh"
#include "kernels.cuh"
#include "programs.h"

int main(int argc, char** argv) {
    std::string samples;
    const starter::Program program = {
        "bench",
        "Times the samples against their peers.",
        {starter::path_option("samples", "FOLDER", "also time the programs in this folder", samples)}};

    return starter::run_sample(argc, argv, program, [&](starter::Report& report) {
        if (!samples.empty()) bench::time_programs(samples);
        const starter::DeviceInfo device = starter::use_device(0, report);
        std::printf("\nOn %s with CUDA %s: our rate, the peer's rate, ratio, target\n",
                    starter::printable(device.name).c_str(), starter::cuda_version_text(CUDART_VERSION).c_str());
        bench::score_copies(device);
        bench::print_score(bench::score_vector_add());
    });
}
