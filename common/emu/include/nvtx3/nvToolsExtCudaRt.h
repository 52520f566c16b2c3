// NVTX's names for devices, streams and events. The calls do nothing.
#pragma once

#if !defined(CUDA_EMU_NVCC) && !defined(__clang_analyzer__)
#pragma GCC system_header  // as in cuda_runtime.h
#endif

#include "../cuda_runtime.h"
#include "nvToolsExt.h"

#define CUDA_EMU_NAMES(ending, Letter)                                              \
    CUDA_EMU_INLINE void nvtxNameCudaDevice##ending(int, const Letter*) {}          \
    CUDA_EMU_INLINE void nvtxNameCudaStream##ending(cudaStream_t, const Letter*) {} \
    CUDA_EMU_INLINE void nvtxNameCudaEvent##ending(cudaEvent_t, const Letter*) {}
CUDA_EMU_NAMES(A, char)
CUDA_EMU_NAMES(W, wchar_t)
#ifdef UNICODE
CUDA_EMU_NAMES(, wchar_t)
#else
CUDA_EMU_NAMES(, char)
#endif
#undef CUDA_EMU_NAMES
