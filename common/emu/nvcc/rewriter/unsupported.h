// The parts of CUDA that the emulator lacks. Each stops the build, by name.
#pragma once

#include <string>
#include <string_view>

#include "source.h"

namespace rewriter {

[[noreturn]] inline void refuse(const Token& at, std::string_view feature) {
    fail(at, "the CPU emulator does not support " + std::string(feature) +
                 "; this program needs NVIDIA's nvcc and a GPU (emu=0)");
}

struct Feature {
    std::string_view prefix;
    std::string_view name;
};

inline std::string_view included_by(const Token& directive) {
    if (!starts_with(directive.text, "#include")) return {};
    return directive.text.substr(directive.text.find_first_of("<\"") + 1);
}

// Judged by name, since a machine may well have the real header on its include path.
inline void refuse_unsupported_headers(const Source& source) {
    static constexpr Feature kHeaders[] = {
        {"cub/", "CUB"},
        {"thrust/async/", "Thrust's asynchronous algorithms"},
        {"thrust/system/cuda/", "Thrust's CUDA back end by name (thrust::device works)"},
        {"thrust/universal_", "Thrust's universal memory (cudaMallocManaged works)"},
        {"cublas.h", "cuBLAS's legacy API (cublas_v2.h works)"},
        {"curand_mtgp32", "cuRAND's Mersenne Twister"},
        {"cublasLt", "cuBLASLt"},
        {"cublasXt", "cuBLASXt"},
        {"cuda_fp8", "floats of 8 bits or fewer"},
        {"cuda_fp6", "floats of 8 bits or fewer"},
        {"cuda_fp4", "floats of 8 bits or fewer"},
        {"cufft", "cuFFT"},
        {"cusparse", "cuSPARSE"},
        {"cusolver", "cuSOLVER"},
        {"cudnn", "cuDNN"},
        {"cutlass/", "CUTLASS"},
        {"nccl.h", "NCCL"},
        {"npp.h", "NPP"},
        {"nppi", "NPP"},
        {"npps", "NPP"},
        {"cupti", "CUPTI"},
        {"nvjpeg", "nvJPEG"},
        {"optix", "OptiX"},
        {"nvshmem", "NVSHMEM"},
        {"cutensor", "cuTENSOR"},
        {"nvrtc", "NVRTC"},
        {"nvJitLink.h", "NVRTC"},
        {"nvPTXCompiler.h", "NVRTC"},
        {"cudaTypedefs.h", "the driver API"},
        {"helper_cuda_drvapi.h", "the driver API"},
        {"helper_multiprocess.h", "memory shared between processes"},
        {"cudaGL.h", "OpenGL interoperation"},
        {"helper_gl.h", "OpenGL interoperation"},
        {"rendercheck_gl.h", "OpenGL interoperation"},
        {"cuda_egl_interop.h", "OpenGL interoperation"},
        {"cuda_d3d", "Direct3D interoperation"},
        {"cuda_gl_interop.h", "OpenGL interoperation"},
        {"cuda/std/", "libcu++"},
        {"cuda/atomic", "libcu++"},
        {"cuda/annotated_ptr", "libcu++"},
        {"cuda/cmath", "libcu++"},
        {"cuda/functional", "libcu++"},
        {"cuda/latch", "libcu++"},
        {"cuda/ptx", "libcu++"},
        {"cuda/barrier", "libcu++"},
        {"cuda/pipeline", "libcu++"},
        {"cuda/semaphore", "libcu++"}};
    for (const Token& directive : source.directives) {
        const std::string_view header = included_by(directive);
        for (const Feature& feature : kHeaders) {
            // Thrust's own headers use the parts of libcu++ that are plain C++.
            if (starts_with(header, feature.prefix) &&
                !(directive.in_system_header && feature.name == "libcu++"))
                refuse(directive, feature.name);
        }
    }
}

// For a source that the preprocessor has given up on, with these messages. Where these headers are
// installed they do no harm, as long as the program does not share its memory with the library.
inline void refuse_missing_headers(const Source& source, std::string_view messages) {
    static constexpr Feature kHeaders[] = {{"GL/", "OpenGL"},
                                           {"GLUT/", "OpenGL"},
                                           {"GLFW/", "OpenGL"},
                                           {"nvml.h", "NVML"},
                                           {"mpi.h", "MPI"}};
    refuse_unsupported_headers(source);
    for (const Token& directive : source.directives) {
        const std::string_view header = included_by(directive);
        if (starts_with(header, "thrust/") && &directive == &source.directives.back() &&
            messages.find("thrust/") != std::string_view::npos) {
            fail(directive,
                 "Thrust comes with the CUDA Toolkit, and the CPU emulator found no such header "
                 "there. Install a toolkit, which needs no GPU, or name its folder with CUDA_PATH");
        }
        for (const Feature& feature : kHeaders) {
            if (starts_with(header, feature.prefix) &&
                messages.find(feature.prefix) != std::string_view::npos)
                refuse(directive, feature.name);
        }
    }
}

inline void refuse_unsupported_names(const Source& source) {
    static constexpr Feature kNames[] = {
        {"__cluster_dims__", "thread block clusters"},
        {"curandStateMtgp32", "cuRAND's Mersenne Twister"},
        {"curandStateSobol", "cuRAND's quasirandom numbers"},
        {"curandStateScrambledSobol", "cuRAND's quasirandom numbers"},
        {"curandDirectionVector", "cuRAND's quasirandom numbers"},
        {"curandSetQuasi", "cuRAND's quasirandom numbers"},
        {"curand_poisson", "cuRAND's Poisson distribution"},
        {"curandGeneratePoisson", "cuRAND's Poisson distribution"},
        {"curandDiscreteDistribution", "cuRAND's Poisson distribution"},
        {"cudaIpc", "memory shared between processes"},
        {"cudaGraphics", "OpenGL interoperation"},
        {"cudaMipmappedArray", "mipmaps"},
        {"cudaMallocMipmappedArray", "mipmaps"},
        {"cudaResourceViewDesc", "resource views"},
        {"CUmodule", "the driver API"},
        {"CUfunction", "the driver API"},
        {"cuInit", "the driver API"},
        {"CUresult", "the driver API"},
        {"CUdevice", "the driver API"},
        {"CUcontext", "the driver API"}};
    for (std::size_t i = 0; i < source.tokens.size(); ++i) {
        const Token& token = source[i];
        if (token.kind != Kind::word || token.in_system_header) continue;
        for (const Feature& feature : kNames) {
            if (token.text[0] == feature.prefix[0] && starts_with(token.text, feature.prefix)) {
                refuse(token, feature.name);
            }
        }
        if (starts_with(token.text, "cudaBindTexture") ||
            (token.is("texture") && source[i + 1].is("<") &&
             source[i + 2].is_any({"float", "float2", "float4", "int", "unsigned", "uchar4"}))) {
            fail(token,
                 "the CPU emulator does not support texture references, which CUDA 12 removed; use "
                 "a texture object, from cudaCreateTextureObject");
        }
    }
}

}  // namespace rewriter
