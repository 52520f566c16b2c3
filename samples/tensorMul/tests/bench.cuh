// For `make bench`: the last step against cuBLAS, and the last ones for GPUs other than Hopper.
#pragma once

#include "../../../tests/bench/duels.cuh"
#include "../tensorMul.h"

namespace bench::of_tensor_mul {

// Both sides run into the GPU's power limit, which applies to a mean over time. In short turns they
// therefore get one clock rate, and in long ones each gets the rate that it can sustain.
template <typename Work>
double sustained_ms(const Work& work) {
    constexpr int kRuns = 100;
    const starter::GpuTimer timer;
    timer.time_ms(2 * kRuns, work);
    return timer.time_ms(kRuns, work) / kRuns;
}

inline void score_step(const Blas& blas, const tensor_mul::Step& step, unsigned side, double target,
                       Scoreboard& board) {
    const std::size_t count = std::size_t{side} * side;
    starter::DeviceBuffer<half> a = filled<half>(count, RandomFloat{1});
    starter::DeviceBuffer<half> b = filled<half>(count, RandomFloat{2});
    starter::DeviceBuffer<half> c(count);
    starter::DeviceBuffer<half> padding(padding_count(step, side, side, side));
    const tensor_mul::Product product = {a.data(), b.data(), c.data(), side, side, side};
    const auto ours = [&] { tensor_mul::multiply(step, product, padding.data()); };
    const auto peer = [&] { blas.multiply(static_cast<int>(side), a.data(), b.data(), c.data()); };

    // The largest elements are about 2 sqrt(side), and two roundings may differ in their last bit.
    const double length = side;
    const double teraflops = 2 * length * length * length / 1e12;
    const std::string name = starter::format("tensorMul %s %u", step.name, side);
    board.add({name, "cublasGemmEx", "TFLOP/s",
               kernel_duel(c, 2.5 * std::sqrt(length) / 1024, teraflops, ours, peer), target});
    if (side < 8192 || target == 0) return;
    const Duel sustained = in_turns([&] { return teraflops * 1e3 / sustained_ms(ours); },
                                    [&] { return teraflops * 1e3 / sustained_ms(peer); });
    board.add({name, "the same, in long turns", "TFLOP/s", sustained, target});
}

struct Targets {
    const char* step;
    double at_8192;
    double at_4096;
    double at_1000;
};

inline void score(const starter::DeviceInfo& /*device*/, Scoreboard& board) {
    const Blas blas;
    for (const Targets& least : {Targets{"pipeline", 0, 0, 0}, Targets{"mma_sync", 0.62, 0, 0},
                                 Targets{"loader", 0.95, 0.95, 0.95}}) {
        for (const tensor_mul::Step& step : tensor_mul::kSteps) {
            if (std::string(step.name) != least.step) continue;
            if (const char* reason = step.why_not()) {
                leave_out(std::string("tensorMul's step ") + step.name, reason);
                continue;
            }
            score_step(blas, step, 8192, least.at_8192, board);
            score_step(blas, step, 4096, least.at_4096, board);
            score_step(blas, step, 4097, 0, board);
            score_step(blas, step, 1024, 0, board);
            score_step(blas, step, 1000, least.at_1000, board);
        }
    }
}

inline void time_program(const std::string& folder) {
    print_ceiling("tensorMul", median_seconds({folder + "/tensorMul"}), 3, "s");
}

inline const bool kAdded = add_benchmark({time_program, score});

}  // namespace bench::of_tensor_mul
