// For `make bench`: the last step against CUB.
#pragma once

#include <cub/device/device_reduce.cuh>

#include "../../../tests/bench/duels.cuh"
#include "../step4_wide.cuh"

namespace bench::of_reduction {

inline Score score_reduction(std::size_t count, const std::string& name, double target) {
    Floats values = random_floats(count, 1);
    Floats total(1);
    const auto cub_sum = with_space([&](void* space, std::size_t& bytes) {
        return cub::DeviceReduce::Sum(space, bytes, values.data(), total.data(),
                                      static_cast<int>(count));
    });
    const Duel duel = kernel_duel(
        total, 1e-4 * std::sqrt(static_cast<double>(count)),
        static_cast<double>(values.bytes()) / 1e9,
        [&] { reduction::wide::launch(values.data(), count, total.data()); }, cub_sum);
    return {"reduction " + name, "cub::DeviceReduce::Sum", "GB/s", duel, target};
}

inline void score(const starter::DeviceInfo& /*device*/, Scoreboard& board) {
    board.add(score_reduction(std::size_t{1} << 28U, "2^28", 1));
    for (const std::size_t side : {4097, 1000})
        board.add(score_reduction(side * side, starter::format("%zu^2", side), 0));
}

inline void time_program(const std::string& folder) {
    print_ceiling("reduction", median_seconds({folder + "/reduction"}), 3, "s");
}

inline const bool kAdded = add_benchmark({time_program, score});

}  // namespace bench::of_reduction
