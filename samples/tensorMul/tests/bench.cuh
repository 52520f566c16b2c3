// For `make bench`: the last step against cuBLAS, and the last one that needs no Hopper.
#pragma once

#include "../../../tests/bench/duels.cuh"
#include "../tensorMul.h"

namespace bench::of_tensor_mul {

inline Duel duel(const Blas& blas, const tensor_mul::Step& step, unsigned side) {
    const std::size_t count = std::size_t{side} * side;
    starter::DeviceBuffer<half> a = filled<half>(count, RandomFloat{1});
    starter::DeviceBuffer<half> b = filled<half>(count, RandomFloat{2});
    starter::DeviceBuffer<half> c(count);
    starter::DeviceBuffer<half> padding(padding_count(step, side, side, side));
    const tensor_mul::Product product = {a.data(), b.data(), c.data(), side, side, side};
    // The largest elements are about 2 sqrt(side), and two roundings may differ in their last bit.
    const double length = side;
    return kernel_duel(
        c, 2.5 * std::sqrt(length) / 1024, 2 * length * length * length / 1e12,
        [&] { tensor_mul::multiply(step, product, padding.data()); },
        [&] { blas.multiply(static_cast<int>(side), a.data(), b.data(), c.data()); });
}

inline void score(const starter::DeviceInfo& /*device*/, Scoreboard& board) {
    const Blas blas;
    for (const tensor_mul::Step& step : tensor_mul::kSteps) {
        const bool is_last = &step + 1 == tensor_mul::kSteps.end();
        if (!is_last && std::string(step.name) != "pipeline") continue;
        if (const char* reason = step.why_not()) {
            std::printf("tensorMul's step %s was not timed: %s\n", step.name, reason);
            continue;
        }
        for (const unsigned side : {8192, 4096, 4097, 1000}) {
            board.add({starter::format("tensorMul %u%s", side, is_last ? "" : " wmma"),
                       "cublasGemmEx", "TFLOP/s", duel(blas, step, side),
                       is_last && side % 4096 == 0 ? 0.95 : 0});
        }
    }
}

inline void time_program(const std::string& folder) {
    print_ceiling("tensorMul", median_seconds({folder + "/tensorMul"}), 3, "s");
}

inline const bool kAdded = add_benchmark({time_program, score});

}  // namespace bench::of_tensor_mul
