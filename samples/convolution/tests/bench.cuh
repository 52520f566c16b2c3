// For `make bench`: the last step against the hardware's limit, NPP and cuDNN.
#pragma once

#include "../../../tests/bench/cudnn.cuh"
#include "../step6_prefetch.cuh"
#include "npp.cuh"

namespace bench::of_convolution {

struct Case {
    int side;
    int filter;
    double least_of_limit;
    double least_of_cudnn;
};

inline void score(const starter::DeviceInfo& device, Scoreboard& board) {
    const Cudnn cudnn;
    const Npp npp(device);
    const bool has_cudnn = is_usable("convolution with cuDNN", cudnn.why_not());
    const bool has_npp = is_usable("convolution with NPP", npp.why_not());
    const Case cases[] = {{8192, 3, 0.97, 2.5}, {8192, 5, 0, 0},  {8192, 7, 0, 8},
                          {8192, 9, 0, 0},      {8192, 11, 0, 0}, {8192, 15, 0.85, 11},
                          {4097, 7, 0, 0},      {1000, 7, 0, 0}};
    for (const Case& each : cases) {
        const int side = each.side;
        const int filter = each.filter;
        const Floats in = random_floats(static_cast<std::size_t>(side) * side, 1);
        Floats out(in.size());
        const auto weights = starter::generated(
            filter * filter, [](std::size_t i) { return starter::random_float(2, i); });
        convolution::set_weights(weights.data(), filter);
        const auto ours = [&] {
            convolution::prefetch::launch({in.data(), out.data(), side, side, filter});
        };
        const std::string name = starter::format("convolution %d, %d x %d", side, filter, filter);
        const double gigabytes = 2.0 * static_cast<double>(in.bytes()) / 1e9;

        const auto against = [&](const char* peer_name, const Launch& peer, double target) {
            board.add(
                {name, peer_name, "GB/s", kernel_duel(out, 1e-3, gigabytes, ours, peer), target});
        };
        if (has_npp)
            against("nppiFilter", npp.convolution(side, filter, in.data(), weights, out.data()), 0);
        if (has_cudnn) {
            const Floats on_device = starter::uploaded(weights);
            against("cuDNN's best",
                    cudnn.convolution(side, filter, in.data(), on_device.data(), out.data()),
                    each.least_of_cudnn);
        }
        if (filter <= 7) {  // up to there, memory is the limit
            board.add(
                {name, "a plain copy", "GB/s", against_copy(in, out, ours), each.least_of_limit});
        } else if (const std::optional<double> peak = starter::peak_fp32_tflop_per_s(device)) {
            const double teraflops = 2e-12 * filter * filter * static_cast<double>(in.size());
            const Duel duel =
                in_turns([&] { return teraflops * 1e3 / starter::median_gpu_ms(ours); },
                         [&] { return *peak; });
            board.add({name, "the FP32 peak", "TFLOP/s", duel, each.least_of_limit});
        }
    }
}

inline void time_program(const std::string& folder) {
    print_ceiling("convolution", median_seconds({folder + "/convolution"}), 3, "s");
}

inline const bool kAdded = add_benchmark({time_program, score});

}  // namespace bench::of_convolution
