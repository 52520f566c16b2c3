// What it takes to time a kernel against one of NVIDIA's libraries, on the same random data.
#pragma once

#include <cublas_v2.h>

#include <helper_cuda.h>
#include <starter/cuda_check.h>
#include <starter/lesson_steps.h>

#include "programs.h"
#include "scoreboard.h"

namespace bench {

using Floats = starter::DeviceBuffer<float>;
using Launch = std::function<void()>;

template <typename T, typename Make>
__global__ void fill_kernel(T* values, std::size_t count, Make make) {
    const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < count) values[i] = make(i);
}

// An array of make(i), which the GPU calls.
template <typename T, typename Make>
starter::DeviceBuffer<T> filled(std::size_t count, Make make) {
    starter::DeviceBuffer<T> values(count);
    fill_kernel<<<starter::grid_of(starter::ceil_div(count, 256)), 256>>>(values.data(), count,
                                                                          make);
    CUDA_CHECK(cudaGetLastError());
    return values;
}

struct RandomFloat {
    std::uint64_t seed;
    __device__ float operator()(std::size_t i) const { return starter::random_float(seed, i); }
};

inline Floats random_floats(std::size_t count, std::uint64_t seed) {
    return filled<float>(count, RandomFloat{seed});
}

// Gives call(space, bytes), a call of CUB, the working memory that it asks for.
template <typename Call>
auto with_space(Call call) {
    std::size_t needed = 0;
    CUDA_CHECK(call(nullptr, needed));
    const auto space = std::make_shared<starter::DeviceBuffer<char>>(needed);
    return [call, space] {
        std::size_t bytes = space->bytes();
        CUDA_CHECK(call(space->data(), bytes));
    };
}

template <typename T>
std::vector<T> answer_of(const Launch& launch, starter::DeviceBuffer<T>& output) {
    starter::poison(output);
    launch();
    std::vector<T> copy(output.size());
    CUDA_CHECK(cudaMemcpy(copy.data(), output.data(), output.bytes(), cudaMemcpyDeviceToHost));
    return copy;
}

// `amount` is the work of one run, in the unit of the rate.
template <typename Ours, typename Peer>
Duel time_both(double amount, const Ours& ours, const Peer& peer) {
    return in_turns([&] { return amount * 1e3 / starter::median_gpu_ms(ours); },
                    [&] { return amount * 1e3 / starter::median_gpu_ms(peer); });
}

// Both must leave the same answer in `output` before either is timed.
template <typename T, typename Ours, typename Peer>
Duel kernel_duel(starter::DeviceBuffer<T>& output, double tolerance, double amount,
                 const Ours& ours, const Peer& peer) {
    const std::vector<T> wanted = answer_of(peer, output);
    starter::verify(
        "our kernel against its peer", answer_of(ours, output).data(), wanted.size(),
        [&](std::size_t i) { return wanted[i]; }, tolerance);
    return time_both(amount, ours, peer);
}

// For a kernel that has to read all of `in` and write all of `out`, in GB/s.
template <typename T>
Duel against_copy(const starter::DeviceBuffer<T>& in, starter::DeviceBuffer<T>& out,
                  const Launch& ours) {
    return time_both(2.0 * static_cast<double>(in.bytes()) / 1e9, ours, [&] {
        CUDA_CHECK(cudaMemcpyAsync(out.data(), in.data(), in.bytes(), cudaMemcpyDeviceToDevice));
    });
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
    void multiply(int side, const half* a, const half* b, half* c) const {
        checkCudaErrors(cublasGemmEx(handle_, CUBLAS_OP_N, CUBLAS_OP_N, side, side, side, &one_, b,
                                     CUDA_R_16F, side, a, CUDA_R_16F, side, &zero_, c, CUDA_R_16F,
                                     side, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
    }

  private:
    cublasHandle_t handle_ = nullptr;
    float one_ = 1;
    float zero_ = 0;
};

}  // namespace bench
