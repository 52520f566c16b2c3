// The parts of CUDA that the emulator lacks. Each stops the build, by name.
#pragma once

#include <string>
#include <string_view>

#include "source.h"

namespace rewriter {

[[noreturn]] inline void refuse(const Token& at, std::string_view feature) {
    fail(at, "the CPU emulator does not support " + std::string(feature) +
                 "; this program needs nvcc and a GPU (emu=0)");
}

struct Feature {
    std::string_view prefix;
    std::string_view name;
};

// Judged by name, since a machine may well have the real header on its include path.
inline void refuse_unsupported_headers(const Source& source) {
    static constexpr Feature kHeaders[] = {
        {"cub/", "CUB"},
        {"thrust/", "Thrust"},
        {"cublas", "cuBLAS"},
        {"curand", "cuRAND"},
        {"cufft", "cuFFT"},
        {"cusparse", "cuSPARSE"},
        {"cusolver", "cuSOLVER"},
        {"cudnn", "cuDNN"},
        {"cutlass/", "CUTLASS"},
        {"nccl.h", "NCCL"},
        {"npp.h", "NPP"},
        {"nvrtc.h", "NVRTC"},
        {"nvToolsExt", "NVTX"},
        {"nvtx3/", "NVTX"},
        {"mma.h", "tensor cores"},
        {"cuda_fp", "16-bit and 8-bit floats"},
        {"cuda_bf16", "16-bit and 8-bit floats"},
        {"cuComplex.h", "cuComplex"},
        {"cuda_gl_interop.h", "OpenGL interoperation"},
        {"cuda_texture_types.h", "textures"},
        {"texture_fetch_functions.h", "textures"},
        {"texture_types.h", "textures"},
        {"cuda/std/", "libcu++"},
        {"cuda/atomic", "libcu++"},
        {"cuda/barrier", "libcu++"},
        {"cuda/pipeline", "libcu++"},
        {"cuda/semaphore", "libcu++"},
        {"cooperative_groups/memcpy_async.h", "cooperative groups' memcpy_async"},
        {"cooperative_groups/scan.h", "cooperative groups' scans"}};
    for (const Token& directive : source.directives) {
        if (!starts_with(directive.text, "#include")) continue;
        const std::string_view header =
            directive.text.substr(directive.text.find_first_of("<\"") + 1);
        for (const Feature& feature : kHeaders) {
            if (starts_with(header, feature.prefix)) refuse(directive, feature.name);
        }
    }
}

inline void refuse_unsupported_names(const Source& source) {
    static constexpr Feature kNames[] = {
        {"cudaTexture", "textures"},
        {"cudaCreateTexture", "textures"},
        {"cudaBindTexture", "textures"},
        {"cudaResourceDesc", "textures"},
        {"cudaChannelFormat", "textures"},
        {"cudaArray_t", "textures"},
        {"cudaMallocArray", "textures"},
        {"tex1Dfetch", "textures"},
        {"cudaExtent", "3-D allocations and copies"},
        {"cudaPitchedPtr", "3-D allocations and copies"},
        {"cudaMemcpy3D", "3-D allocations and copies"},
        {"cudaFuncAttributes", "cudaFuncGetAttributes"},
        {"cudaSurfaceObject", "surfaces"},
        {"nvcuda", "tensor cores"},
        {"__half", "16-bit and 8-bit floats"},
        {"__nv_bfloat16", "16-bit and 8-bit floats"},
        {"cudaGraph_t", "CUDA graphs"},
        {"cudaStreamBeginCapture", "CUDA graphs"},
        {"cudaLaunchCooperativeKernel", "grid-wide synchronisation"},
        {"__cluster_dims__", "thread block clusters"},
        {"cudaIpcMemHandle_t", "memory shared between processes"},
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
        if (token.is_any({"texture", "tex1D", "tex2D", "tex3D"}) && source[i + 1].is("<") &&
            source[i + 2].is_any({"float", "float2", "float4", "int", "unsigned", "uchar4"})) {
            refuse(token, "textures");
        }
    }
}

}  // namespace rewriter
