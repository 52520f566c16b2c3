// cuBLAS, for real numbers. docs/emulator-features.md lists the routines.
#pragma once

#if !defined(CUDA_EMU_NVCC) && !defined(__clang_analyzer__)
#pragma GCC system_header  // as in cuda_runtime.h
#endif

#define CUBLAS_API_H_

#include "cuComplex.h"
#include "cuda_runtime.h"

#ifdef CUDA_EMU_HAS_CXX17
#include "cuda_emu/cublas/copies.h"
#include "cuda_emu/cublas/gemm.h"
#include "cuda_emu/cublas/handles.h"
#include "cuda_emu/cublas/matrices.h"
#include "cuda_emu/cublas/vectors.h"
#else
#include "cuda_emu/cublas/declarations.h"
#endif
