// cuRAND's host API, with the generators XORWOW, Philox4_32_10 and MRG32k3a.
#pragma once

#if !defined(CUDA_EMU_NVCC) && !defined(__clang_analyzer__)
#pragma GCC system_header  // as in cuda_runtime.h
#endif

#define CURAND_H_

#include "cuda_runtime.h"

#ifdef CUDA_EMU_HAS_CXX17
#include "cuda_emu/curand/host_calls.h"
#else
#include "cuda_emu/curand/declarations.h"
#endif
