// The samples' most tuned kernels against NVIDIA's libraries, on the same random data.
#pragma once

#include <cub/version.cuh>
#if CUB_VERSION < 200800
#error "make bench needs CUDA 12.9 or newer, for cub::DeviceTransform"
#endif
#include <cub/device/device_transform.cuh>

#include <helper_cuda.h>

#include "../../samples/vectorAdd/add.cuh"
#include "scoreboard.h"

namespace bench {

using Floats = starter::DeviceBuffer<float>;

__global__ void fill_random(float* values, std::size_t count, std::uint64_t seed) {
    const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < count) values[i] = starter::random_float(seed, i);
}

inline Floats random_floats(std::size_t count, std::uint64_t seed) {
    Floats values(count);
    fill_random<<<static_cast<unsigned>(starter::ceil_div(count, 256)), 256>>>(values.data(), count, seed);
    STARTER_CHECK(cudaGetLastError());
    return values;
}

// Both must leave the same answer in `output` before either is timed. `amount` is the work of one
// run, in the unit of the rate.
template <typename Ours, typename Peer>
Duel kernel_duel(Floats& output, double tolerance, double amount, const Ours& ours, const Peer& peer) {
    const auto answer = [&](const auto& launch) {
        starter::poison(output);
        launch();
        std::vector<float> copy(output.size());
        STARTER_CHECK(cudaMemcpy(copy.data(), output.data(), output.bytes(), cudaMemcpyDeviceToHost));
        return copy;
    };
    const std::vector<float> wanted = answer(peer);
    starter::verify("our kernel against its peer", answer(ours).data(), wanted.size(),
                    [&](std::size_t i) { return wanted[i]; }, tolerance);
    return in_turns([&] { return amount * 1e3 / starter::median_gpu_ms(ours); },
                    [&] { return amount * 1e3 / starter::median_gpu_ms(peer); });
}

inline Score score_vector_add() {
    constexpr std::size_t kCount = std::size_t{1} << 28U;
    Floats a = random_floats(kCount, 1);
    Floats b = random_floats(kCount, 2);
    Floats c(kCount);
    const Duel duel = kernel_duel(
        c, 0, 3.0 * static_cast<double>(c.bytes()) / 1e9,
        [&] { vector_add::tuned(a.data(), b.data(), c.data(), kCount); },
        [&] {
            STARTER_CHECK(cub::DeviceTransform::Transform(cuda::std::make_tuple(a.data(), b.data()), c.data(),
                                                          static_cast<int>(kCount), cuda::std::plus<float>()));
        });
    return {"vectorAdd 2^28", "cub::DeviceTransform", "GB/s", duel, 0.99};
}

}  // namespace bench
