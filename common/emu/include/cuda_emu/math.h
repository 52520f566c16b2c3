// The mathematical functions that CUDA adds to the C library's.
#pragma once

#include <math.h>

#include <cmath>
#include <type_traits>

namespace cuda_emu {

// Of two numbers, in their common type. Any other arguments are left to std::min or the user's.
template <typename A, typename B>
using CommonNumber = std::enable_if_t<(std::is_arithmetic_v<A> || std::is_enum_v<A>) &&
                                          (std::is_arithmetic_v<B> || std::is_enum_v<B>),
                                      decltype(A() + B())>;

// Exact at the multiples of one half, where sin(pi * x) is not.
inline double sin_pi(double x) {
    const double turn = std::remainder(x, 2.0);
    return std::sin(M_PI * (std::fabs(turn) > 0.5 ? std::copysign(1.0, turn) - turn : turn));
}
inline double cos_pi(double x) { return sin_pi(0.5 - std::fabs(std::remainder(x, 2.0))); }

}  // namespace cuda_emu

// These are templates so that they give way to a plain function of the same name, whether that is
// the user's or the C library's, which gains more of them with each release.
template <typename A, typename B>
cuda_emu::CommonNumber<A, B> min(const A& a, const B& b) {
    using T = cuda_emu::CommonNumber<A, B>;
    if constexpr (std::is_floating_point_v<T>) {
        return std::fmin(static_cast<T>(a), static_cast<T>(b));
    } else {
        return static_cast<T>(b) < static_cast<T>(a) ? static_cast<T>(b) : static_cast<T>(a);
    }
}
template <typename A, typename B>
cuda_emu::CommonNumber<A, B> max(const A& a, const B& b) {
    using T = cuda_emu::CommonNumber<A, B>;
    if constexpr (std::is_floating_point_v<T>) {
        return std::fmax(static_cast<T>(a), static_cast<T>(b));
    } else {
        return static_cast<T>(b) > static_cast<T>(a) ? static_cast<T>(b) : static_cast<T>(a);
    }
}
inline unsigned umin(unsigned a, unsigned b) { return min(a, b); }
inline unsigned umax(unsigned a, unsigned b) { return max(a, b); }
inline long long llmin(long long a, long long b) { return min(a, b); }
inline long long llmax(long long a, long long b) { return max(a, b); }

#define CUDA_EMU_FUNCTION(name, result)       \
    template <typename = void>                \
    double name(double x) {                   \
        return result;                        \
    }                                         \
    template <typename = void>                \
    float name##f(float x) {                  \
        return static_cast<float>(name<>(x)); \
    }
CUDA_EMU_FUNCTION(rsqrt, 1 / std::sqrt(x))
CUDA_EMU_FUNCTION(rcbrt, 1 / std::cbrt(x))
CUDA_EMU_FUNCTION(exp10, std::pow(10.0, x))
CUDA_EMU_FUNCTION(sinpi, cuda_emu::sin_pi(x))
CUDA_EMU_FUNCTION(cospi, cuda_emu::cos_pi(x))
CUDA_EMU_FUNCTION(normcdf, std::erfc(-x / std::sqrt(2.0)) / 2)
#undef CUDA_EMU_FUNCTION

template <typename T>
void sincos(std::common_type_t<T> x, T* sine, T* cosine) {
    *sine = std::sin(x);
    *cosine = std::cos(x);
}
template <typename = void>
void sincosf(float x, float* sine, float* cosine) {
    sincos<float>(x, sine, cosine);
}
template <typename = void>
void sincospif(float x, float* sine, float* cosine) {
    *sine = sinpif<>(x);
    *cosine = cospif<>(x);
}
inline float norm3df(float x, float y, float z) { return std::hypot(x, y, z); }
inline float rnorm3df(float x, float y, float z) { return 1 / norm3df(x, y, z); }
inline float fdividef(float a, float b) { return a / b; }

// The fast forms get the exact functions. They are macros because glibc declares the names itself.
#define __sinf sinf
#define __cosf cosf
#define __tanf tanf
#define __sincosf sincosf
#define __expf expf
#define __exp10f exp10f
#define __logf logf
#define __log2f log2f
#define __log10f log10f
#define __powf powf

inline float __fdividef(float a, float b) { return a / b; }
inline float __saturatef(float x) { return std::fmin(std::fmax(x, 0.0F), 1.0F); }
inline float __frsqrt_rn(float x) { return rsqrtf<>(x); }
inline float __fmaf_rn(float a, float b, float c) { return std::fma(a, b, c); }
inline double __fma_rn(double a, double b, double c) { return std::fma(a, b, c); }

#define CUDA_EMU_ROUNDED(letter, T)                         \
    inline T __##letter##add_rn(T a, T b) { return a + b; } \
    inline T __##letter##sub_rn(T a, T b) { return a - b; } \
    inline T __##letter##mul_rn(T a, T b) { return a * b; } \
    inline T __##letter##div_rn(T a, T b) { return a / b; } \
    inline T __##letter##rcp_rn(T x) { return 1 / x; }      \
    inline T __##letter##sqrt_rn(T x) { return std::sqrt(x); }
CUDA_EMU_ROUNDED(f, float)
CUDA_EMU_ROUNDED(d, double)
#undef CUDA_EMU_ROUNDED
