// For `make bench`: the last step against CUB.
#pragma once

#include <cub/device/device_histogram.cuh>

#include "../../../tests/bench/duels.cuh"
#include "../step4_columns.cuh"

namespace bench::of_histogram {

using histogram::Byte;
using histogram::kBins;

struct Uniform {
    __device__ Byte operator()(std::size_t i) const {
        return static_cast<Byte>(starter::random_bits(1, i) >> 56U);
    }
};

struct Equal {
    __device__ Byte operator()(std::size_t /*i*/) const { return 200; }
};

// Runs of 32 bytes from random places in a piece of English.
struct Text {
    __device__ Byte operator()(std::size_t i) const {
        static constexpr char kProse[] =
            "A histogram says how often each value occurs. In a picture it shows whether the "
            "light was right, and in a text it tells a compressor which letters deserve the "
            "shortest codes. Counting is easy for one reader with a pencil, but when thousands "
            "share a single sheet of paper, most of their day is spent waiting in the queue.\n";
        return kProse[(starter::random_bits(1, i / 32) / 2 + i % 32) % (sizeof kProse - 1)];
    }
};

// CUB gets bins of 32 bits, which are enough at these sizes, and with which it is at its fastest.
template <typename Make>
Score score_histogram(std::size_t size, Make make, const std::string& name, double target) {
    const starter::DeviceBuffer<Byte> bytes = filled<Byte>(size, make);
    starter::DeviceBuffer<histogram::Count> bins(kBins);
    starter::DeviceBuffer<unsigned> cub_bins(kBins);
    const auto ours = [&] { histogram::columns::launch(bytes.data(), size, bins.data()); };
    const auto peer = with_space([&](void* space, std::size_t& space_bytes) {
        return cub::DeviceHistogram::HistogramEven(space, space_bytes, bytes.data(),
                                                   cub_bins.data(), kBins + 1, 0, int{kBins},
                                                   static_cast<int>(size));
    });
    const std::vector<unsigned> wanted = answer_of(peer, cub_bins);
    starter::verify("our histogram against CUB's", answer_of(ours, bins).data(), kBins,
                    [&](std::size_t i) { return wanted[i]; });
    return {"histogram " + name, "cub::DeviceHistogram", "GB/s",
            time_both(static_cast<double>(size) / 1e9, ours, peer), target};
}

inline void score(const starter::DeviceInfo& /*device*/, Scoreboard& board) {
    board.add(score_histogram(starter::kGiB, Uniform{}, "2^30", 1.7));
    board.add(score_histogram(starter::kGiB, Equal{}, "2^30 equal", 1));
    board.add(score_histogram(starter::kGiB, Text{}, "2^30 text", 1));
    for (const std::size_t side : {4097, 1000})
        board.add(score_histogram(side * side, Uniform{}, starter::format("%zu^2", side), 0));
}

inline void time_program(const std::string& folder) {
    print_ceiling("histogram", median_seconds({folder + "/histogram"}), 3, "s");
}

inline const bool kAdded = add_benchmark({time_program, score});

}  // namespace bench::of_histogram
