// For `make bench`: the last step against CUB, and against a copy of the same bytes.
#pragma once

#include <cub/device/device_scan.cuh>

#include "../../../tests/bench/duels.cuh"
#include "../step4_look_back.cuh"

namespace bench::of_scan {

struct RandomInteger {
    __device__ int operator()(std::size_t i) const {
        return static_cast<int>(256 * starter::random_float(1, i));
    }
};

inline void score_scan(std::size_t count, const std::string& name, double target,
                       Scoreboard& board) {
    const starter::DeviceBuffer<int> in = filled<int>(count, RandomInteger{});
    starter::DeviceBuffer<int> out(count);
    starter::DeviceBuffer<int> scratch(scan::scratch_count(count));
    const double gigabytes = 2 * static_cast<double>(in.bytes()) / 1e9;
    const auto ours = [&] {
        scan::look_back::launch({in.data(), out.data(), count, scratch.data()});
    };
    const auto peer = with_space([&](void* space, std::size_t& bytes) {
        return cub::DeviceScan::InclusiveSum(space, bytes, in.data(), out.data(),
                                             static_cast<int>(count));
    });
    board.add({"scan " + name, "cub::DeviceScan", "GB/s",
               kernel_duel(out, 0, gigabytes, ours, peer), target});
    if (target > 0)
        board.add({"scan " + name, "a plain copy", "GB/s", against_copy(in, out, ours)});
}

inline void score(const starter::DeviceInfo& /*device*/, Scoreboard& board) {
    score_scan(std::size_t{1} << 28U, "2^28", 1.05, board);
    for (const std::size_t side : {4097, 1000})
        score_scan(side * side, starter::format("%zu^2", side), 0, board);
}

inline void time_program(const std::string& folder) {
    print_ceiling("scan", median_seconds({folder + "/scan"}), 3, "s");
}

inline const bool kAdded = add_benchmark({time_program, score});

}  // namespace bench::of_scan
