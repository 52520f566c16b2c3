// __nv_bfloat16 and __nv_bfloat162: 16-bit floats with a float's range and 7 bits of fraction.
#pragma once

#if !defined(CUDA_EMU_NVCC) && !defined(__clang_analyzer__)
#pragma GCC system_header  // as in cuda_runtime.h
#endif

#define __CUDA_BF16_H__
#define __CUDA_BF16_TYPES_EXIST__

#include "cuda_fp16.h"

CUDA_EMU_BOTH_SIDES_BEGIN

#define CUDA_EMU_FORMAT cuda_emu::halves::Bf16
#define CUDA_EMU_ONE __nv_bfloat16
#define CUDA_EMU_TWO __nv_bfloat162
#define CUDA_EMU_RAW_ONE __nv_bfloat16_raw
#define CUDA_EMU_RAW_TWO __nv_bfloat162_raw
#define CUDA_EMU_OTHER __half
#define CUDA_EMU_NAME(before, after) before##bfloat16##after
#include "cuda_emu/halves/define.h"

CUDA_EMU_INLINE __nv_bfloat162 __bfloat162bfloat162(__nv_bfloat16 a) { return {a, a}; }

CUDA_EMU_INLINE __nv_bfloat16::__nv_bfloat16(__half other) : __nv_bfloat16(__half2float(other)) {}
CUDA_EMU_INLINE __half::__half(__nv_bfloat16 other) : __half(__bfloat162float(other)) {}

#ifndef __CUDA_NO_BFLOAT16_OPERATORS__
CUDA_EMU_OPERATORS_OF_ONE(__nv_bfloat16)
#endif
#ifndef __CUDA_NO_BFLOAT162_OPERATORS__
CUDA_EMU_OPERATORS_OF_TWO(__nv_bfloat162)
#endif

CUDA_EMU_BOTH_SIDES_END

#ifndef CUDA_NO_BFLOAT16
using nv_bfloat16 = __nv_bfloat16;
using nv_bfloat162 = __nv_bfloat162;
#endif

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3F80)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7F7F)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7F80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7FFF)
