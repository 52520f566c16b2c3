// cuDNN as a peer, if it is installed. Its descriptors are few, and last until the benchmarks end.
#pragma once

#include "duels.cuh"
#include "optional_library.h"

#if __has_include(<cudnn.h>)
#include <cudnn.h>

namespace bench {

class Cudnn {
  public:
    Cudnn() {
        if (library_.loaded()) BENCH_CALL(library_, cudnnCreate, &handle_);
    }

    // Empty if it can be used.
    std::string why_not() const { return library_.error(); }

    Launch softmax(int rows, int columns, const float* in, float* out) const {
        const auto matrix = tensor(rows, columns, 1, 1);
        return [=] {
            BENCH_CALL(library_, cudnnSoftmaxForward, handle_, CUDNN_SOFTMAX_ACCURATE,
                       CUDNN_SOFTMAX_MODE_INSTANCE, &one_, matrix, in, &zero_, matrix, out);
        };
    }

    // The algorithm that cuDNN's own search finds fastest, in true FP32.
    Launch convolution(int side, int filter, const float* in, const float* weights,
                       float* out) const {
        const auto image = tensor(1, 1, side, side);
        cudnnFilterDescriptor_t square = nullptr;
        BENCH_CALL(library_, cudnnCreateFilterDescriptor, &square);
        BENCH_CALL(library_, cudnnSetFilter4dDescriptor, square, CUDNN_DATA_FLOAT,
                   CUDNN_TENSOR_NCHW, 1, 1, filter, filter);
        cudnnConvolutionDescriptor_t kind = nullptr;
        BENCH_CALL(library_, cudnnCreateConvolutionDescriptor, &kind);
        BENCH_CALL(library_, cudnnSetConvolution2dDescriptor, kind, filter / 2, filter / 2, 1, 1, 1,
                   1, CUDNN_CROSS_CORRELATION, CUDNN_DATA_FLOAT);
        BENCH_CALL(library_, cudnnSetConvolutionMathType, kind, CUDNN_FMA_MATH);

        cudnnConvolutionFwdAlgoPerf_t best{};
        int found = 0;
        BENCH_CALL(library_, cudnnFindConvolutionForwardAlgorithm, handle_, image, square, kind,
                   image, 1, &found, &best);
        const auto space = std::make_shared<starter::DeviceBuffer<char>>(best.memory);
        return [=] {
            BENCH_CALL(library_, cudnnConvolutionForward, handle_, &one_, image, in, square,
                       weights, kind, best.algo, space->data(), space->bytes(), &zero_, image, out);
        };
    }

  private:
    cudnnTensorDescriptor_t tensor(int images, int channels, int height, int width) const {
        cudnnTensorDescriptor_t described = nullptr;
        BENCH_CALL(library_, cudnnCreateTensorDescriptor, &described);
        BENCH_CALL(library_, cudnnSetTensor4dDescriptor, described, CUDNN_TENSOR_NCHW,
                   CUDNN_DATA_FLOAT, images, channels, height, width);
        return described;
    }

    starter::SharedLibrary library_{"libcudnn.so." + std::to_string(CUDNN_MAJOR)};
    cudnnHandle_t handle_ = nullptr;
    float one_ = 1;
    float zero_ = 0;
};

}  // namespace bench
#else
namespace bench {

struct Cudnn {
    template <typename... Arguments>
    Launch softmax(Arguments... /*arguments*/) const {
        return nullptr;
    }
    template <typename... Arguments>
    Launch convolution(const Arguments&... /*arguments*/) const {
        return nullptr;
    }
    std::string why_not() const { return "the compiler found no cudnn.h"; }
};

}  // namespace bench
#endif
