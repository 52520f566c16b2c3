// bandwidthTest's and asyncCopy's copies against plain calls of the runtime.
#pragma once

#include <helper_cuda.h>

// Built as part of this one file: a second .cu file would switch on -rdc, which the samples do not
// use. NOLINTBEGIN(bugprone-suspicious-include)
#include "../../samples/bandwidthTest/measure.cpp"
#include "../../samples/bandwidthTest/pattern.cu"
// NOLINTEND(bugprone-suspicious-include)
#include "../../samples/asyncCopy/pipeline.cuh"
#include "../../samples/asyncCopy/staging.cuh"
#include "scoreboard.h"

namespace bench {

inline Duel copy_duel(const starter::DeviceInfo& device, bandwidth::Direction direction, void* to,
                      const void* from, std::size_t bytes) {
    const bandwidth::Settings defaults;
    const starter::LinkReader links;
    const starter::GpuTimer timer;
    const auto ours = [&] {
        bandwidth::Sweep sweep = {
            direction, bandwidth::plan_sizes(defaults, direction, {device}), {}};
        bandwidth::measure(sweep, defaults, {device}, links);
        return bandwidth::total_gb_per_s(sweep, 0);
    };
    const auto plain_loop = [&] {
        constexpr int kCopies = 100;
        const double elapsed_ms = timer.time_ms(
            kCopies, [&] { STARTER_CHECK(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault)); });
        return starter::gb_per_s(kCopies * bandwidth::bytes_moved(direction, bytes), elapsed_ms);
    };
    return in_turns(ours, plain_loop);
}

inline void score_copies(const starter::DeviceInfo& device, Scoreboard& board) {
    using bandwidth::Direction;
    using bandwidth::Word;
    starter::DeviceBuffer<Word> first(starter::kGiB / sizeof(Word));
    starter::DeviceBuffer<Word> second(first.size());
    starter::PinnedBuffer<Word> host(bandwidth::kQuickBytes / sizeof(Word));
    bandwidth::fill_on_device(first.data(), first.size(), first.bytes(), nullptr);
    bandwidth::fill_share(host.data(), host.size(), host.bytes());

    board.add({"bandwidthTest on the GPU", "1 GiB cudaMemcpyAsync", "GB/s",
               copy_duel(device, Direction::on_device, second.data(), first.data(), first.bytes()),
               0.98});
    board.add({"bandwidthTest upload", "plain loop", "GB/s",
               copy_duel(device, Direction::upload, first.data(), host.data(), host.bytes()), 0.97,
               1.03});
    board.add({"bandwidthTest download", "plain loop", "GB/s",
               copy_duel(device, Direction::download, host.data(), first.data(), host.bytes()),
               0.97, 1.03});
}

inline void score_async_copy(Scoreboard& board) {
    constexpr std::size_t kCount = starter::kGiB / sizeof(float);
    static_assert(async_copy::Stager::kMostPinnedBytes <= 64 * starter::kMiB,
                  "the target allows 64 MiB of pinned memory");
    const auto rate = [](const auto& work) {
        const auto finished = [&] {
            work();
            STARTER_CHECK(cudaDeviceSynchronize());
        };
        return starter::gb_per_s(starter::kGiB, starter::median_host_ms(finished));
    };
    std::vector<float> ordinary(kCount);
    starter::PinnedBuffer<float> in(kCount);
    starter::PinnedBuffer<float> out(kCount);
    starter::DeviceBuffer<float> on_device(kCount);
    for (std::size_t i = 0; i < kCount; ++i)
        in.data()[i] = ordinary[i] = starter::random_whole(1, i);
    const async_copy::Job job = {in.data(), on_device.data(), out.data(), kCount};

    async_copy::Stager stager;
    const auto staged = [&] { stager.upload(on_device.data(), ordinary.data(), starter::kGiB); };
    const auto pageable = [&] {
        STARTER_CHECK(
            cudaMemcpy(on_device.data(), ordinary.data(), starter::kGiB, cudaMemcpyHostToDevice));
    };
    starter::poison(on_device);
    staged();
    STARTER_CHECK(cudaMemcpy(out.data(), on_device.data(), starter::kGiB, cudaMemcpyDeviceToHost));
    starter::verify("staged", out.data(), kCount, [&](std::size_t i) { return ordinary[i]; });
    board.add({"asyncCopy staged 1 GiB", "cudaMemcpy, pageable", "GB/s",
               in_turns([&] { return rate(staged); }, [&] { return rate(pageable); }), 4});

    const async_copy::Pipeline pipeline{};
    pipeline.run(job);
    starter::verify("overlapped", out.data(), kCount, [&](std::size_t i) {
        return ordinary[i] + async_copy::kTimeSteps * async_copy::kStride;
    });
    const auto slowest_stage = [&] {
        return std::min({rate([&] { job.upload(nullptr); }), rate([&] { job.compute(nullptr); }),
                         rate([&] { job.download(nullptr); })});
    };
    board.add({"asyncCopy overlapped 1 GiB", "its slowest stage alone", "GB/s",
               in_turns([&] { return rate([&] { pipeline.run(job); }); }, slowest_stage),
               1 / 1.15});
}

}  // namespace bench
