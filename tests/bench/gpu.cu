// `make bench` on a GPU. It reports speed and fails only on a wrong result: timings are too noisy
// to be tests, and the targets are set for an H100 or H200.
#include <helper_cuda.h>

#include "chart.h"
#include "copies.cuh"
#include "kernels.cuh"
#include "programs.h"

int main(int argc, char** argv) {
    std::string samples;
    std::string chart;
    const starter::Program program = {
        "bench",
        "Times the samples against their peers.",
        {starter::path_option("samples", "FOLDER", "also time the programs in this folder",
                              samples),
         starter::path_option("chart", "FILE.svg", "draw the ratios", chart)}};

    return starter::run_sample(argc, argv, program, [&](starter::Report& report) {
        if (!samples.empty()) bench::time_programs(samples);
        const starter::DeviceInfo device = starter::use_device(0, report);
        std::printf("\nOn %s with CUDA %s: our rate, the peer's rate, ratio, target\n",
                    starter::printable(device.name).c_str(),
                    starter::cuda_version_text(CUDART_VERSION).c_str());
        bench::Scoreboard board;
        bench::score_copies(device, board);
        bench::score_async_copy(board);
        board.add(bench::score_vector_add());
        board.add(bench::score_reduction(std::size_t{1} << 28U, "2^28", 1));
        for (const std::size_t side : {4097, 1000})
            board.add(bench::score_reduction(side * side, starter::format("%zu^2", side), 0));
        const bench::Blas blas;
        for (const std::size_t side : {16384, 4096, 4097, 1024, 1000})
            board.add(bench::score_transpose(blas, side, side == 16384 ? 1 : 0));
        for (const std::size_t side : {4096, 4097, 1024, 1000})
            board.add(bench::score_matrix_mul(blas, side, side == 4096 ? 0.9 : 0));
        if (chart.empty()) return;
        starter::write_file(chart, bench::chart_svg(board.scores(), device.name));
        std::printf("The chart is in %s\n", chart.c_str());
    });
}
