// For editors only: lets clang read these headers in its CUDA mode, where it knows launches and
// which side may call what. No program is built this way.
#pragma once

#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __host__ __attribute__((host))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((device))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))

// The emulator's own functions are plain C++, so they are marked all at once.
#define CUDA_EMU_BOTH_SIDES_BEGIN _Pragma("clang force_cuda_host_device begin")
#define CUDA_EMU_BOTH_SIDES_END _Pragma("clang force_cuda_host_device end")

// The part of the C library that device code has. It comes first, so that namespace std gets it.
extern "C" {
__device__ int printf(const char* format, ...);
__device__ void* malloc(__SIZE_TYPE__ bytes);
__device__ void free(void* pointer);
__device__ void* memcpy(void* to, const void* from, __SIZE_TYPE__ bytes);
__device__ void* memset(void* to, int value, __SIZE_TYPE__ bytes);
__device__ long clock();
__device__ void __assert_fail(const char*, const char*, unsigned, const char*);
__device__ void __assert_rtn(const char*, const char*, int, const char*);
}

#define CUDA_EMU_MATH(name)                 \
    template <typename T, typename... Rest> \
    __device__ T name(T, Rest...);          \
    template <typename... Arguments>        \
    __device__ float name##f(Arguments...);
#define CUDA_EMU_MATH_6(a, b, c, d, e, f) \
    CUDA_EMU_MATH(a)                      \
    CUDA_EMU_MATH(b) CUDA_EMU_MATH(c) CUDA_EMU_MATH(d) CUDA_EMU_MATH(e) CUDA_EMU_MATH(f)
CUDA_EMU_MATH_6(sin, cos, tan, asin, acos, atan)
CUDA_EMU_MATH_6(sinh, cosh, tanh, asinh, acosh, atanh)
CUDA_EMU_MATH_6(exp, exp2, expm1, pow, sqrt, cbrt)
CUDA_EMU_MATH_6(log, log2, log10, log1p, logb, ilogb)
CUDA_EMU_MATH_6(floor, ceil, trunc, round, rint, nearbyint)
CUDA_EMU_MATH_6(lround, llround, lrint, llrint, fmod, remainder)
CUDA_EMU_MATH_6(abs, labs, llabs, fabs, fmin, fmax)
CUDA_EMU_MATH_6(fma, fdim, hypot, atan2, copysign, nextafter)
CUDA_EMU_MATH_6(erf, erfc, tgamma, lgamma, frexp, ldexp)
CUDA_EMU_MATH_6(isnan, isinf, isfinite, signbit, scalbn, remquo)
CUDA_EMU_MATH(modf)
#undef CUDA_EMU_MATH_6
#undef CUDA_EMU_MATH

// What the emulator's headers include, which must not be marked with them.
#include <assert.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <new>
#include <type_traits>
#include <typeinfo>
#include <utility>
