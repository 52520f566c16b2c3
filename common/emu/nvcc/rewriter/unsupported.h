// The parts of CUDA that the emulator lacks. A use of one stops the build, by name.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "source.h"

namespace rewriter {

inline std::string refusal_of(std::string_view feature) {
    return "the CPU emulator does not support " + std::string(feature) +
           "; this program needs NVIDIA's nvcc and a GPU (emu=0)";
}

[[noreturn]] inline void refuse(const Token& at, std::string_view feature) {
    fail(at, refusal_of(feature));
}

// The lists have the starts of names, and are split at spaces.
struct Feature {
    std::string_view name;
    std::string_view headers;
    std::string_view identifiers;
    std::string_view included = "cuda_runtime.h";  // what the headers bring in that is supported
};

inline constexpr Feature kMissingFeatures[] = {
    {"Thrust's asynchronous algorithms", "thrust/async/", ""},
    {"cuBLAS's legacy API (cublas_v2.h works)", "cublas.h",
     "cublasInit cublasAlloc cublasShutdown"},
    {"cuBLASXt", "cublasXt", "cublasXt", "cublas_v2.h"},
    {"cuRAND's Mersenne Twister", "curand_mtgp32", "curandStateMtgp32 mtgp32"},
    {"cuRAND's quasirandom numbers", "",
     "curandStateSobol curandStateScrambledSobol curandDirectionVector curandSetQuasi"},
    {"cuRAND's Poisson distribution", "",
     "curand_poisson curandGeneratePoisson curandDiscreteDistribution"},
    {"floats of 6 bits or fewer", "cuda_fp6 cuda_fp4", "__nv_fp6 __nv_fp4", "cuda_fp8.h"},
    {"cuFFT", "cufft", "cufft CUFFT_", "cuda_runtime.h cuComplex.h"},
    {"cuSPARSE", "cusparse", "cusparse CUSPARSE_", "cuda_fp16.h cuComplex.h"},
    {"cuSOLVER", "cusolver", "cusolver CUSOLVER_", "cublas_v2.h cuComplex.h"},
    {"cuDNN", "cudnn", "cudnn CUDNN_"},
    {"CUTLASS", "cutlass/ cute/", "cutlass cute"},
    {"NCCL", "nccl.h", "nccl", "cuda_fp8.h"},
    {"NPP", "npp.h nppi npps", "npp Npp NPP_"},
    {"CUPTI", "cupti", "cupti CUpti"},
    {"nvJPEG", "nvjpeg", "nvjpeg"},
    {"OptiX", "optix", "optix Optix"},
    {"NVSHMEM", "nvshmem", "nvshmem"},
    {"cuTENSOR", "cutensor", "cutensor"},
    {"NVRTC", "nvrtc nvJitLink.h nvPTXCompiler.h", "nvrtc NVRTC_ nvJitLink nvPTXCompiler"},
    {"Hopper's bulk copies", "", "CUtensorMap cuTensorMap"},
    {"thread block clusters", "", "this_cluster cluster_group"},
    {"the driver API", "cudaTypedefs.h helper_cuda_drvapi.h cuda/devices cuda/launch cuda/tma",
     "CUresult CUdevice CUcontext CUmodule CUfunction CUstream CUmem cuInit cuDevice cuCtx cuMem "
     "cuModule cuLaunchKernel PFN_cu"},
    {"memory shared between processes", "helper_multiprocess.h", "cudaIpc"},
    {"OpenGL interoperation",
     "cuda_gl_interop.h cuda_egl_interop.h cudaGL.h helper_gl.h rendercheck_gl.h",
     "cudaGraphics cudaGL CheckRender"},
    {"Direct3D interoperation", "cuda_d3d", "cudaD3D"},
    {"a graph's nodes for conditions", "", "cudaGraphConditional"},
    {"mipmaps", "", "cudaMipmappedArray cudaMallocMipmappedArray"},
    {"resource views", "", "cudaResourceViewDesc"}};

inline bool starts_with_any(std::string_view name, std::string_view starts) {
    for (std::size_t at = 0, end = 0; at < starts.size(); at = end + 1) {
        end = std::min(starts.find(' ', at), starts.size());
        if (starts_with(name, starts.substr(at, end - at))) return true;
    }
    return false;
}

// The feature in whose `list` the name is, or null.
inline const Feature* missing_feature(std::string_view Feature::* list, std::string_view name) {
    for (const Feature& feature : kMissingFeatures) {
        if (starts_with_any(name, feature.*list)) return &feature;
    }
    return nullptr;
}

// For a source that the compiler has refused. A name counts only if one of its errors is about it,
// since the program may have declared such a name itself.
inline void refuse_unsupported_names(const Source& source,
                                     const std::function<bool(const Token&)>& has_error) {
    for (std::size_t i = 0; i < source.tokens.size(); ++i) {
        const Token& token = source[i];
        if (token.kind != Kind::word || token.in_system_header || !has_error(token)) continue;
        if (const Feature* feature = missing_feature(&Feature::identifiers, token.text))
            refuse(token, feature->name);
        if (starts_with(token.text, "cudaBindTexture") ||
            (token.is("texture") && source[i + 1].is("<"))) {
            fail(token,
                 "the CPU emulator does not support texture references, which CUDA 12 removed; use "
                 "a texture object, from cudaCreateTextureObject");
        }
    }
}

}  // namespace rewriter
