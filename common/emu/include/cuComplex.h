// Complex numbers for kernels and host code: x is the real part, and y the imaginary one.
#pragma once

#define CU_COMPLEX_H_

#include <math.h>

#include "cuda_runtime.h"

CUDA_EMU_BOTH_SIDES_BEGIN
CUDA_EMU_C_BEGIN

typedef float2 cuFloatComplex;
typedef double2 cuDoubleComplex;
typedef cuFloatComplex cuComplex;

// Division scales both numbers first, since the square of a large divisor would overflow.
#define CUDA_EMU_COMPLEX(Complex, T, f)                                                    \
    CUDA_EMU_INLINE Complex make_##Complex(T real, T imaginary) {                          \
        return make_##T##2(real, imaginary);                                               \
    }                                                                                      \
    CUDA_EMU_INLINE T cuCreal##f(Complex a) { return a.x; }                                \
    CUDA_EMU_INLINE T cuCimag##f(Complex a) { return a.y; }                                \
    CUDA_EMU_INLINE T cuCabs##f(Complex a) { return __builtin_hypot##f(a.x, a.y); }        \
    CUDA_EMU_INLINE Complex cuConj##f(Complex a) { return make_##Complex(a.x, -a.y); }     \
    CUDA_EMU_INLINE Complex cuCadd##f(Complex a, Complex b) {                              \
        return make_##Complex(a.x + b.x, a.y + b.y);                                       \
    }                                                                                      \
    CUDA_EMU_INLINE Complex cuCsub##f(Complex a, Complex b) {                              \
        return make_##Complex(a.x - b.x, a.y - b.y);                                       \
    }                                                                                      \
    CUDA_EMU_INLINE Complex cuCmul##f(Complex a, Complex b) {                              \
        return make_##Complex(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);               \
    }                                                                                      \
    CUDA_EMU_INLINE Complex cuCfma##f(Complex a, Complex b, Complex c) {                   \
        return cuCadd##f(cuCmul##f(a, b), c);                                              \
    }                                                                                      \
    CUDA_EMU_INLINE Complex cuCdiv##f(Complex a, Complex b) {                              \
        const T scale = __builtin_fmax##f(__builtin_fabs##f(b.x), __builtin_fabs##f(b.y)); \
        const Complex divisor = {b.x / scale, b.y / scale};                                \
        const Complex top =                                                                \
            cuCmul##f(make_##Complex(a.x / scale, a.y / scale), cuConj##f(divisor));       \
        const T bottom = divisor.x * divisor.x + divisor.y * divisor.y;                    \
        return make_##Complex(top.x / bottom, top.y / bottom);                             \
    }
CUDA_EMU_COMPLEX(cuFloatComplex, float, f)
CUDA_EMU_COMPLEX(cuDoubleComplex, double, )
#undef CUDA_EMU_COMPLEX

CUDA_EMU_INLINE cuComplex make_cuComplex(float real, float imaginary) {
    return make_float2(real, imaginary);
}
CUDA_EMU_INLINE cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex a) {
    return make_double2(a.x, a.y);
}
CUDA_EMU_INLINE cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex a) {
    return make_float2((float)a.x, (float)a.y);
}

CUDA_EMU_C_END
CUDA_EMU_BOTH_SIDES_END
