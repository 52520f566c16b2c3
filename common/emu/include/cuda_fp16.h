// half and half2: 16-bit floats with 10 bits of fraction.
#pragma once

#if !defined(CUDA_EMU_NVCC) && !defined(__clang_analyzer__)
#pragma GCC system_header  // as in cuda_runtime.h
#endif

#define __CUDA_FP16_H__
#define __CUDA_FP16_TYPES_EXIST__

#include "cuda_runtime.h"

CUDA_EMU_BOTH_SIDES_BEGIN

#include "cuda_emu/halves/formats.h"
#include "cuda_emu/halves/operators.h"

struct __nv_bfloat16;

#define CUDA_EMU_FORMAT cuda_emu::halves::Fp16
#define CUDA_EMU_ONE __half
#define CUDA_EMU_TWO __half2
#define CUDA_EMU_RAW_ONE __half_raw
#define CUDA_EMU_RAW_TWO __half2_raw
#define CUDA_EMU_OTHER __nv_bfloat16
#define CUDA_EMU_NAME(before, after) before##half##after
#include "cuda_emu/halves/define.h"

CUDA_EMU_INLINE __half2 __half2half2(__half a) { return {a, a}; }

#ifndef __CUDA_NO_HALF_OPERATORS__
CUDA_EMU_OPERATORS_OF_ONE(__half)
#endif
#ifndef __CUDA_NO_HALF2_OPERATORS__
CUDA_EMU_OPERATORS_OF_TWO(__half2)
#endif

CUDA_EMU_BOTH_SIDES_END

#ifndef CUDA_NO_HALF
using half = __half;
using half2 = __half2;
using nv_half = __half;
using nv_half2 = __half2;
using __nv_half = __half;
using __nv_half2 = __half2;
using __nv_half_raw = __half_raw;
using __nv_half2_raw = __half2_raw;
#endif

#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_ONE_FP16 __ushort_as_half(0x3C00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7BFF)
#define CUDART_INF_FP16 __ushort_as_half(0x7C00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7FFF)
