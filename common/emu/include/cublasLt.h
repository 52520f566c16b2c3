// cuBLASLt: products of matrices, with an epilogue. docs/emulator-features.md lists what it covers.
#pragma once

#if !defined(CUDA_EMU_NVCC) && !defined(__clang_analyzer__)
#pragma GCC system_header  // as in cuda_runtime.h
#endif

// The toolkit's header brings these in, and programs rely on that.
#include <stdint.h>
#include <stdio.h>

#include "cublas_api.h"

#ifdef CUDA_EMU_HAS_CXX17
#include "cuda_emu/cublas/lt/calls.h"
#else
#include "cuda_emu/cublas/lt/declarations.h"
#endif

// A use of one of these stops the build with a message.
#define CUDA_EMU_PRAGMA(words) _Pragma(#words)
#define CUDA_EMU_STOP(message) CUDA_EMU_PRAGMA(GCC error #message)
#define CUDA_EMU_LT_LACKS(name) CUDA_EMU_STOP(the CPU emulator does not support name) name
#define cublasLtEmulationDescCreate CUDA_EMU_LT_LACKS(cublasLtEmulationDescCreate)
#define cublasLtMatmulAlgoCapGetAttribute CUDA_EMU_LT_LACKS(cublasLtMatmulAlgoCapGetAttribute)
#define cublasLtMatmulAlgoCheck CUDA_EMU_LT_LACKS(cublasLtMatmulAlgoCheck)
#define cublasLtMatmulAlgoConfigGetAttribute CUDA_EMU_LT_LACKS(cublasLtMatmulAlgoConfigGetAttribute)
#define cublasLtMatmulAlgoConfigSetAttribute CUDA_EMU_LT_LACKS(cublasLtMatmulAlgoConfigSetAttribute)
#define cublasLtMatmulAlgoGetIds CUDA_EMU_LT_LACKS(cublasLtMatmulAlgoGetIds)
#define cublasLtMatmulAlgoInit CUDA_EMU_LT_LACKS(cublasLtMatmulAlgoInit)
#define cublasLtMatrixTransform CUDA_EMU_LT_LACKS(cublasLtMatrixTransform)
