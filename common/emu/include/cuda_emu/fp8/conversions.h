// The functions of cuda_fp8.h, which convert to and from the bits of 8-bit floats.
#pragma once

#include "../fp8_formats.h"

using __nv_fp8_storage_t = unsigned char;
using __nv_fp8x2_storage_t = unsigned short;
using __nv_fp8x4_storage_t = unsigned;

enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };

namespace cuda_emu::fp8 {

// A power of two from 2^-127 to 2^127, or NaN. It has neither a sign nor a zero.
struct E8M0 {
    CUDA_EMU_INLINE static float to_float(unsigned char bits) {
        const std::uint32_t exponent = bits;
        return same_bits<float>(exponent == 0xFF ? 0x7FFF0000U
                                : exponent == 0  ? 0x00400000U
                                                 : exponent << 23U);
    }

    __attribute__((noinline, const)) static unsigned char round(double x, bool saturates, bool up) {
        const std::uint64_t bits = halves::without_sign(same_bits<std::uint64_t>(x));
        if (bits > halves::kWideInfinity) return 0xFF;
        const std::uint64_t nudge = up ? (std::uint64_t{1} << 52U) - 1 : 0;
        const int exponent = static_cast<int>((bits + nudge) >> 52U) - 1023 + 127;
        const int greatest = !saturates && (up || bits == halves::kWideInfinity) ? 0xFF : 0xFE;
        return static_cast<unsigned char>(exponent < 0          ? 0
                                          : exponent < greatest ? exponent
                                                                : greatest);
    }
};

CUDA_EMU_INLINE unsigned char narrow(float x, __nv_saturation_t saturation,
                                     __nv_fp8_interpretation_t format) {
    return format == __NV_E4M3 ? E4M3::round(x, saturation == __NV_SATFINITE)
                               : E5M2::round(x, saturation == __NV_SATFINITE);
}

// Only from a double does NaN keep its sign, and in E5M2 the first bit of its payload.
inline unsigned char narrow(double x, __nv_saturation_t saturation,
                            __nv_fp8_interpretation_t format) {
    const auto bits = same_bits<std::uint64_t>(x);
    if (halves::without_sign(bits) > halves::kWideInfinity) {
        const std::uint64_t last_bit = format == __NV_E4M3 ? 1 : bits >> 50U & 1U;
        return static_cast<unsigned char>((bits >> 56U & kSign) | 0x7EU | last_bit);
    }
    return format == __NV_E4M3 ? E4M3::round(x, saturation == __NV_SATFINITE)
                               : E5M2::round(x, saturation == __NV_SATFINITE);
}

inline unsigned char narrow(double x, __nv_saturation_t saturation, cudaRoundMode rounding) {
    assert(rounding == cudaRoundZero || rounding == cudaRoundPosInf);
    return E8M0::round(x, saturation == __NV_SATFINITE, rounding == cudaRoundPosInf);
}

CUDA_EMU_INLINE unsigned short pair(unsigned low, unsigned high) {
    return static_cast<unsigned short>(low | high << 8U);
}

}  // namespace cuda_emu::fp8

// `How` is the format, or for E8M0 the rounding.
#define CUDA_EMU_NARROW(one, One, two, Two, How, widen)                                      \
    CUDA_EMU_INLINE __nv_fp8_storage_t __nv_cvt_##one(One x, __nv_saturation_t saturation,   \
                                                      How how) {                             \
        return cuda_emu::fp8::narrow(widen, saturation, how);                                \
    }                                                                                        \
    CUDA_EMU_INLINE __nv_fp8x2_storage_t __nv_cvt_##two(Two x, __nv_saturation_t saturation, \
                                                        How how) {                           \
        return cuda_emu::fp8::pair(__nv_cvt_##one(One{x.x}, saturation, how),                \
                                   __nv_cvt_##one(One{x.y}, saturation, how));               \
    }
CUDA_EMU_NARROW(double_to_fp8, double, double2_to_fp8x2, double2, __nv_fp8_interpretation_t, x)
CUDA_EMU_NARROW(float_to_fp8, float, float2_to_fp8x2, float2, __nv_fp8_interpretation_t, x)
CUDA_EMU_NARROW(halfraw_to_fp8, __half_raw, halfraw2_to_fp8x2, __half2_raw,
                __nv_fp8_interpretation_t, __half2float(x))
CUDA_EMU_NARROW(bfloat16raw_to_fp8, __nv_bfloat16_raw, bfloat16raw2_to_fp8x2, __nv_bfloat162_raw,
                __nv_fp8_interpretation_t, __bfloat162float(x))
CUDA_EMU_NARROW(double_to_e8m0, double, double2_to_e8m0x2, double2, cudaRoundMode, x)
CUDA_EMU_NARROW(float_to_e8m0, float, float2_to_e8m0x2, float2, cudaRoundMode, x)
CUDA_EMU_NARROW(bfloat16raw_to_e8m0, __nv_bfloat16_raw, bfloat162raw_to_e8m0x2, __nv_bfloat162_raw,
                cudaRoundMode, __bfloat162float(x))
#undef CUDA_EMU_NARROW

CUDA_EMU_INLINE __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t x,
                                                   __nv_fp8_interpretation_t format) {
    return {cuda_emu::halves::Fp16::round(format == __NV_E4M3 ? cuda_emu::fp8::E4M3::to_float(x)
                                                              : cuda_emu::fp8::E5M2::to_float(x))};
}

CUDA_EMU_INLINE __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t x,
                                                       __nv_fp8_interpretation_t format) {
    return {__nv_cvt_fp8_to_halfraw(static_cast<unsigned char>(x), format).x,
            __nv_cvt_fp8_to_halfraw(static_cast<unsigned char>(x >> 8U), format).x};
}

CUDA_EMU_INLINE __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t x) {
    return {cuda_emu::halves::Bf16::round(cuda_emu::fp8::E8M0::to_float(x))};
}

CUDA_EMU_INLINE __nv_bfloat162_raw __nv_cvt_e8m0x2_to_bf162raw(__nv_fp8x2_storage_t x) {
    return {__nv_cvt_e8m0_to_bf16raw(static_cast<unsigned char>(x)).x,
            __nv_cvt_e8m0_to_bf16raw(static_cast<unsigned char>(x >> 8U)).x};
}
