// For `make bench`: the last step that runs here, against a copy and cuDNN. bench.py has PyTorch.
#pragma once

#include "../../../tests/bench/cudnn.cuh"
#include "../softmax.h"

namespace bench::of_softmax {

struct Case {
    std::size_t rows;
    std::size_t columns;
    double least_of_copy;
};

inline Case large(std::size_t columns, double least_of_copy) {
    return {(std::size_t{1} << 28U) / columns, columns, least_of_copy};
}

inline void score(const starter::DeviceInfo& /*device*/, Scoreboard& board) {
    const softmax::Step* step = softmax::kSteps.end() - 1;
    if (const char* reason = step->why_not()) {
        leave_out(std::string("softmax's step ") + step->name, reason);
        --step;
    }
    const Cudnn cudnn;
    const bool has_cudnn = is_usable("softmax with cuDNN", cudnn.why_not());
    for (const Case& each : {large(1024, 0.97), large(4096, 0.97), large(32768, 0.97),
                             large(50257, 0.94), large(131072, 0.97), large(100, 0),
                             large(1000000, 0), Case{1000, 1000, 0}, Case{8, 50257, 0}}) {
        const Floats in = random_floats(each.rows * each.columns, 1);
        Floats out(in.size());
        starter::DeviceBuffer<softmax::Partial> scratch(
            softmax::scratch_count(each.rows, each.columns));
        const auto ours = [&] {
            step->launch({in.data(), out.data(), each.rows, each.columns, scratch.data()});
        };
        const std::string name = starter::format("softmax %zu x %zu", each.rows, each.columns);
        if (has_cudnn) {
            const Launch peer = cudnn.softmax(
                static_cast<int>(each.rows), static_cast<int>(each.columns), in.data(), out.data());
            const double tolerance = 1e-4 / static_cast<double>(each.columns);
            board.add({name, "cuDNN", "GB/s",
                       kernel_duel(out, tolerance, 2.0 * static_cast<double>(in.bytes()) / 1e9,
                                   ours, peer),
                       0.98});
        }
        board.add({name, "a plain copy", "GB/s", against_copy(in, out, ours), each.least_of_copy});
    }
}

inline void time_program(const std::string& folder) {
    print_ceiling("softmax", median_seconds({folder + "/softmax"}), 3, "s");
}

inline const bool kAdded = add_benchmark({time_program, score});

}  // namespace bench::of_softmax
