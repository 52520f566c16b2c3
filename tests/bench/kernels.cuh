// The samples' most tuned kernels against NVIDIA's libraries, on the same random data.
#pragma once

#include <cub/version.cuh>
#if CUB_VERSION < 200800
#error "make bench needs CUDA 12.9 or newer, for cub::DeviceTransform"
#endif
#include <cublas_v2.h>

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_transform.cuh>

#include <helper_cuda.h>

#include "../../samples/matrixMul/warp_tiles.cuh"
#include "../../samples/reduction/sum.cuh"
#include "../../samples/transpose/transpose.cuh"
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
    fill_random<<<static_cast<unsigned>(starter::ceil_div(count, 256)), 256>>>(values.data(), count,
                                                                               seed);
    STARTER_CHECK(cudaGetLastError());
    return values;
}

// Both must leave the same answer in `output` before either is timed. `amount` is the work of one
// run, in the unit of the rate.
template <typename Ours, typename Peer>
Duel kernel_duel(Floats& output, double tolerance, double amount, const Ours& ours,
                 const Peer& peer) {
    const auto answer = [&](const auto& launch) {
        starter::poison(output);
        launch();
        std::vector<float> copy(output.size());
        STARTER_CHECK(
            cudaMemcpy(copy.data(), output.data(), output.bytes(), cudaMemcpyDeviceToHost));
        return copy;
    };
    const std::vector<float> wanted = answer(peer);
    starter::verify(
        "our kernel against its peer", answer(ours).data(), wanted.size(),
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
            STARTER_CHECK(cub::DeviceTransform::Transform(cuda::std::make_tuple(a.data(), b.data()),
                                                          c.data(), static_cast<int>(kCount),
                                                          cuda::std::plus<float>()));
        });
    return {"vectorAdd 2^28", "cub::DeviceTransform", "GB/s", duel, 0.99};
}

inline Score score_reduction(std::size_t count, const std::string& name, double target) {
    Floats values = random_floats(count, 1);
    Floats total(1);
    const auto cub_sum = [&](void* space, std::size_t& bytes) {
        STARTER_CHECK(cub::DeviceReduce::Sum(space, bytes, values.data(), total.data(),
                                             static_cast<int>(count)));
    };
    std::size_t bytes = 0;
    cub_sum(nullptr, bytes);
    starter::DeviceBuffer<char> space(bytes);
    const Duel duel = kernel_duel(
        total, 1e-4 * std::sqrt(static_cast<double>(count)),
        static_cast<double>(values.bytes()) / 1e9,
        [&] { reduction::kWide(values.data(), count, total.data()); },
        [&] { cub_sum(space.data(), bytes); });
    return {"reduction " + name, "cub::DeviceReduce::Sum", "GB/s", duel, target};
}

// cuBLAS stores matrices column by column, so to it each of ours is its transpose.
class Blas {
  public:
    Blas() {
        checkCudaErrors(cublasCreate(&handle_));
        checkCudaErrors(cublasSetMathMode(handle_, CUBLAS_DEFAULT_MATH));  // true FP32, no TF32
    }
    Blas(const Blas&) = delete;
    Blas& operator=(const Blas&) = delete;
    ~Blas() { cublasDestroy(handle_); }

    void transpose(int side, const float* in, float* out) const {
        checkCudaErrors(cublasSgeam(handle_, CUBLAS_OP_T, CUBLAS_OP_N, side, side, &one_, in, side,
                                    &zero_, out, side, out, side));
    }
    void multiply(int side, const float* a, const float* b, float* c) const {
        checkCudaErrors(cublasSgemm(handle_, CUBLAS_OP_N, CUBLAS_OP_N, side, side, side, &one_, b,
                                    side, a, side, &zero_, c, side));
    }

  private:
    cublasHandle_t handle_ = nullptr;
    float one_ = 1;
    float zero_ = 0;
};

inline Score score_transpose(const Blas& blas, std::size_t side, double target) {
    Floats in = random_floats(side * side, 1);
    Floats out(in.size());
    const Duel duel = kernel_duel(
        out, 0, 2.0 * static_cast<double>(in.bytes()) / 1e9,
        [&] { transpose::wide(in.data(), out.data(), side, side); },
        [&] { blas.transpose(static_cast<int>(side), in.data(), out.data()); });
    return {starter::format("transpose %zu", side), "cublasSgeam", "GB/s", duel, target};
}

inline Score score_matrix_mul(const Blas& blas, std::size_t side, double target) {
    Floats a = random_floats(side * side, 1);
    Floats b = random_floats(side * side, 2);
    Floats c(a.size());
    const auto length = static_cast<double>(side);
    // TF32 would miss this tolerance many times over.
    const Duel duel = kernel_duel(
        c, 4 * starter::kFloatRounding * length, 2 * length * length * length / 1e12,
        [&] { matrix_mul::warp_tiles({a.data(), b.data(), c.data(), side, side, side}); },
        [&] { blas.multiply(static_cast<int>(side), a.data(), b.data(), c.data()); });
    return {starter::format("matrixMul %zu", side), "cublasSgemm", "TFLOP/s", duel, target};
}

}  // namespace bench
