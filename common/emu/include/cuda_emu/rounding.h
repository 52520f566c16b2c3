// The intrinsics that round in a chosen direction: to the nearest (_rn), toward zero (_rz), up
// (_ru) or down (_rd).
#pragma once

#include <cmath>

#include "casts.h"

namespace cuda_emu {

enum class Arithmetic : unsigned char { add, multiply, divide, square_root, multiply_add };

// These are in the runtime, where no other thread can run while the CPU's rounding is changed.
float directed(Rounding rounding, Arithmetic operation, float a, float b = 0, float c = 0);
double directed(Rounding rounding, Arithmetic operation, double a, double b = 0, double c = 0);

// An Exact holds both `from` and the Floating that is nearest to it.
template <typename Floating, typename Exact, typename From>
Floating narrowed(Rounding rounding, From from) {
    const auto nearest = static_cast<Floating>(from);
    if (rounding == Rounding::rn) return nearest;
    const bool down = rounding == Rounding::rd || (rounding == Rounding::rz && from > 0);
    const auto given = static_cast<Exact>(from);
    const auto got = static_cast<Exact>(nearest);
    const Floating infinity = std::numeric_limits<Floating>::infinity();
    if (down) return got > given ? std::nextafter(nearest, -infinity) : nearest;
    return got < given ? std::nextafter(nearest, infinity) : nearest;
}

// The compiler cannot see through this, so it fuses no product and sum that it stands between.
template <typename T>
CUDA_EMU_INLINE T unfused(T x) {
    __asm__("" : "+r"(x));
    return x;
}

}  // namespace cuda_emu

#define CUDA_EMU_NEAREST(letter, T, fused)                                                        \
    inline T __##letter##add_rn(T a, T b) { return cuda_emu::unfused(a) + cuda_emu::unfused(b); } \
    inline T __##letter##sub_rn(T a, T b) { return cuda_emu::unfused(a) - cuda_emu::unfused(b); } \
    inline T __##letter##mul_rn(T a, T b) { return cuda_emu::unfused(a * b); }                    \
    inline T __##letter##div_rn(T a, T b) { return cuda_emu::unfused(a / b); }                    \
    inline T __##letter##rcp_rn(T x) { return 1 / x; }                                            \
    inline T __##letter##sqrt_rn(T x) { return std::sqrt(x); }                                    \
    inline T __##fused##_rn(T a, T b, T c) { return std::fma(a, b, c); }
CUDA_EMU_NEAREST(f, float, fmaf)
CUDA_EMU_NEAREST(d, double, fma)
#undef CUDA_EMU_NEAREST

#define CUDA_EMU_RESULT(mode, operation, ...)                                            \
    return cuda_emu::directed(cuda_emu::Rounding::mode, cuda_emu::Arithmetic::operation, \
                              __VA_ARGS__)
#define CUDA_EMU_DIRECTED(mode, letter, T, fused)                                        \
    inline T __##letter##add_##mode(T a, T b) { CUDA_EMU_RESULT(mode, add, a, b); }      \
    inline T __##letter##sub_##mode(T a, T b) { CUDA_EMU_RESULT(mode, add, a, -b); }     \
    inline T __##letter##mul_##mode(T a, T b) { CUDA_EMU_RESULT(mode, multiply, a, b); } \
    inline T __##letter##div_##mode(T a, T b) { CUDA_EMU_RESULT(mode, divide, a, b); }   \
    inline T __##letter##rcp_##mode(T x) { return __##letter##div_##mode(1, x); }        \
    inline T __##letter##sqrt_##mode(T x) { CUDA_EMU_RESULT(mode, square_root, x); }     \
    inline T __##fused##_##mode(T a, T b, T c) { CUDA_EMU_RESULT(mode, multiply_add, a, b, c); }
CUDA_EMU_DIRECTED(rz, f, float, fmaf)
CUDA_EMU_DIRECTED(ru, f, float, fmaf)
CUDA_EMU_DIRECTED(rd, f, float, fmaf)
CUDA_EMU_DIRECTED(rz, d, double, fma)
CUDA_EMU_DIRECTED(ru, d, double, fma)
CUDA_EMU_DIRECTED(rd, d, double, fma)
#undef CUDA_EMU_DIRECTED
#undef CUDA_EMU_RESULT

// These differ only under -ftz, which has no effect here.
#define __fmaf_ieee_rn __fmaf_rn
#define __fmaf_ieee_rz __fmaf_rz
#define __fmaf_ieee_ru __fmaf_ru
#define __fmaf_ieee_rd __fmaf_rd

// As templates, they cost a build nothing until they are called.
#define CUDA_EMU_TO_REAL(mode, name, From, Floating, Exact)                \
    template <typename To = Floating>                                      \
    To __##name##2##Floating##_##mode(From x) {                            \
        return cuda_emu::narrowed<To, Exact>(cuda_emu::Rounding::mode, x); \
    }
#define CUDA_EMU_BOTH_WAYS(mode, round, Floating, name, Integer) \
    template <typename To = Integer>                             \
    To __##Floating##2##name##_##mode(Floating x) {              \
        return cuda_emu::saturated<To>(std::round(x));           \
    }                                                            \
    CUDA_EMU_TO_REAL(mode, name, Integer, Floating, __int128_t)
#define CUDA_EMU_CONVERSIONS(mode, round)                            \
    CUDA_EMU_BOTH_WAYS(mode, round, float, int, int)                 \
    CUDA_EMU_BOTH_WAYS(mode, round, float, uint, unsigned)           \
    CUDA_EMU_BOTH_WAYS(mode, round, float, ll, long long)            \
    CUDA_EMU_BOTH_WAYS(mode, round, float, ull, unsigned long long)  \
    CUDA_EMU_BOTH_WAYS(mode, round, double, int, int)                \
    CUDA_EMU_BOTH_WAYS(mode, round, double, uint, unsigned)          \
    CUDA_EMU_BOTH_WAYS(mode, round, double, ll, long long)           \
    CUDA_EMU_BOTH_WAYS(mode, round, double, ull, unsigned long long) \
    CUDA_EMU_TO_REAL(mode, double, double, float, double)
CUDA_EMU_CONVERSIONS(rn, nearbyint)
CUDA_EMU_CONVERSIONS(rz, trunc)
CUDA_EMU_CONVERSIONS(ru, ceil)
CUDA_EMU_CONVERSIONS(rd, floor)
#undef CUDA_EMU_CONVERSIONS
#undef CUDA_EMU_BOTH_WAYS
#undef CUDA_EMU_TO_REAL
