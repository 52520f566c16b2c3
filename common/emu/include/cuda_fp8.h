// 8-bit floats: __nv_fp8_e4m3, __nv_fp8_e5m2 and __nv_fp8_e8m0, alone, in pairs and in fours.
#pragma once

#if !defined(CUDA_EMU_NVCC) && !defined(__clang_analyzer__)
#pragma GCC system_header  // as in cuda_runtime.h
#endif

#define __CUDA_FP8_H__
#define __CUDA_FP8_TYPES_EXIST__

#ifndef assert  // it has no guard of its own
#include <assert.h>
#endif

#include "cuda_bf16.h"
#include "cuda_fp16.h"

CUDA_EMU_BOTH_SIDES_BEGIN

#include "cuda_emu/fp8/conversions.h"

#define CUDA_EMU_FORMAT cuda_emu::fp8::E4M3
#define CUDA_EMU_TYPE(count) __nv_fp8##count##_e4m3
#define CUDA_EMU_FROM(x) cuda_emu::fp8::narrow(x, __NV_SATFINITE, __NV_E4M3)
#include "cuda_emu/fp8/types.h"

#define CUDA_EMU_FORMAT cuda_emu::fp8::E5M2
#define CUDA_EMU_TYPE(count) __nv_fp8##count##_e5m2
#define CUDA_EMU_FROM(x) cuda_emu::fp8::narrow(x, __NV_SATFINITE, __NV_E5M2)
#include "cuda_emu/fp8/types.h"

#define CUDA_EMU_FORMAT cuda_emu::fp8::E8M0
#define CUDA_EMU_TYPE(count) __nv_fp8##count##_e8m0
#define CUDA_EMU_FROM(x) cuda_emu::fp8::E8M0::round(x, true, true)
#define CUDA_EMU_HAS_BFLOAT162
#include "cuda_emu/fp8/types.h"
#undef CUDA_EMU_HAS_BFLOAT162

CUDA_EMU_BOTH_SIDES_END
