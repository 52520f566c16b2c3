// Which steps can run. nvcc compiles a file once for the host and once for each architecture, and
// where an architecture lacks an instruction, the kernels that use it are left empty. So what
// counts is the code that the GPU has loaded, and the host asks that.
#pragma once

#include <starter/cuda_check.h>
#include <starter/emulated.h>

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700
#define TENSOR_MUL_HAS_WMMA
#include <mma.h>
#endif

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
#define TENSOR_MUL_HAS_MMA
#endif

// Code for sm_90a runs on Hopper and on nothing later. Its launch takes CUDA 12.
#if !defined(CUDA_STARTER_EMULATOR) && CUDART_VERSION >= 12000
#define TENSOR_MUL_BUILDS_WGMMA
#if !defined(__CUDA_ARCH__) || defined(__CUDA_ARCH_FEAT_SM90_ALL)
#define TENSOR_MUL_HAS_WGMMA
#endif
#endif

namespace tensor_mul {

enum class Level : int { no_tensor_cores, wmma, mma, wgmma };

#if defined(TENSOR_MUL_HAS_WGMMA)
__device__ Level level_of_code = Level::wgmma;
#elif defined(TENSOR_MUL_HAS_MMA)
__device__ Level level_of_code = Level::mma;
#elif defined(TENSOR_MUL_HAS_WMMA)
__device__ Level level_of_code = Level::wmma;
#else
__device__ Level level_of_code = Level::no_tensor_cores;
#endif

inline Level loaded_level() {
    Level level{};
    CUDA_CHECK(cudaMemcpyFromSymbol(&level, level_of_code, sizeof level));
    return level;
}

inline const char* why_no_wmma() {
    return loaded_level() >= Level::wmma
               ? nullptr
               : "it needs a GPU of sm_70 or later, and code for that: run make on such a machine";
}

inline const char* why_no_mma() {
    return loaded_level() >= Level::mma
               ? nullptr
               : "it needs a GPU of sm_80 or later, and code for that: run make on such a machine";
}

inline const char* why_no_wgmma() {
    if (starter::kEmulated) return "the emulator has no wgmma or bulk tensor copies";
    return loaded_level() >= Level::wgmma ? nullptr
                                          : "it needs a Hopper GPU and code for sm_90a, from make "
                                            "SMS=90 with CUDA 12 or later";
}

}  // namespace tensor_mul
