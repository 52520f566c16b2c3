// NPP's filter as a peer, if it is installed.
#pragma once

#include "../../../tests/bench/duels.cuh"
#include "../../../tests/bench/optional_library.h"

#if __has_include(<npp.h>)
#include <npp.h>

namespace bench::of_convolution {

class Npp {
  public:
    explicit Npp(const starter::DeviceInfo& device) {
        cudaDeviceProp properties{};
        CUDA_CHECK(cudaGetDeviceProperties(&properties, device.index));
        context_.nCudaDeviceId = device.index;
        context_.nMultiProcessorCount = device.multiprocessors;
        context_.nMaxThreadsPerMultiProcessor = properties.maxThreadsPerMultiProcessor;
        context_.nMaxThreadsPerBlock = properties.maxThreadsPerBlock;
        context_.nSharedMemPerBlock = properties.sharedMemPerBlock;
        context_.nCudaDevAttrComputeCapabilityMajor = device.major;
        context_.nCudaDevAttrComputeCapabilityMinor = device.minor;
    }

    // Empty if it can be used.
    std::string why_not() const { return library_.error(); }

    // The faster of its two filters. Neither makes zeros outside an image, so they get a copy with
    // zeros around it, in aligned rows, and making that is not timed. Both mirror the weights.
    Launch convolution(int side, int filter, const float* in, const std::vector<float>& weights,
                       float* out) const {
        constexpr int kFrame = 32;
        const int wide = (side + 3 * kFrame - 1) / kFrame * kFrame;
        const int pitch = wide * static_cast<int>(sizeof(float));
        const int out_pitch = side * static_cast<int>(sizeof(float));
        const auto framed = std::make_shared<Floats>(static_cast<std::size_t>(wide) * wide);
        float* first = framed->data() + kFrame * wide + kFrame;
        CUDA_CHECK(cudaMemset(framed->data(), 0, framed->bytes()));
        CUDA_CHECK(
            cudaMemcpy2D(first, pitch, in, out_pitch, out_pitch, side, cudaMemcpyDeviceToDevice));
        const auto mirrored = std::make_shared<Floats>(
            starter::uploaded(std::vector<float>(weights.rbegin(), weights.rend())));

        const NppiSize image = {side, side};
        const NppiSize square = {filter, filter};
        const NppiPoint middle = {filter / 2, filter / 2};
        const Launch plain = [=] {
            BENCH_CALL(library_, nppiFilter_32f_C1R_Ctx, framed->data() + kFrame * wide + kFrame,
                       pitch, out, out_pitch, image, mirrored->data(), square, middle, context_);
        };
        const Launch bordered = [=] {
            BENCH_CALL(library_, nppiFilterBorder_32f_C1R_Ctx,
                       framed->data() + kFrame * wide + kFrame, pitch, NppiSize{wide, wide},
                       NppiPoint{kFrame, kFrame}, out, out_pitch, image, mirrored->data(), square,
                       middle, NPP_BORDER_REPLICATE, context_);
        };
        return starter::median_gpu_ms(plain) < starter::median_gpu_ms(bordered) ? plain : bordered;
    }

  private:
    starter::SharedLibrary library_{"libnppif.so." + std::to_string(NPP_VER_MAJOR)};
    NppStreamContext context_{};
};

}  // namespace bench::of_convolution
#else
namespace bench::of_convolution {

struct Npp {
    explicit Npp(const starter::DeviceInfo& /*device*/) {}
    template <typename... Arguments>
    Launch convolution(const Arguments&... /*arguments*/) const {
        return nullptr;
    }
    std::string why_not() const { return "the compiler found no npp.h"; }
};

}  // namespace bench::of_convolution
#endif
