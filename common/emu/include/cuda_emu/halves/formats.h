// The two 16-bit formats, as bits. A double holds the product of any two of their values, and is so
// much wider that rounding its sum or quotient again gives what a single rounding would.
#pragma once

#include <cstdint>

#include "../access.h"
#include "../casts.h"

namespace cuda_emu::halves {

using cuda_emu::Rounding;

template <Rounding Mode, typename Real = float>
Real whole(typename std::common_type<Real>::type x) {
    if constexpr (Mode == Rounding::rn) return static_cast<Real>(__builtin_nearbyint(x));
    if constexpr (Mode == Rounding::rz) return static_cast<Real>(__builtin_trunc(x));
    return static_cast<Real>(Mode == Rounding::ru ? __builtin_ceil(x) : __builtin_floor(x));
}

// For a second rounding. If the sum is not exact, its last bit is set, so it cannot pass for a tie.
inline double sticky_sum(double a, double b) {
    const double sum = a + b;
    const double part_of_b = sum - a;
    const double lost = (a - (sum - part_of_b)) + (b - part_of_b);
    if (!(lost < 0 || lost > 0)) return sum;
    const bool is_too_large = (lost < 0) != (sum < 0);
    return same_bits<double>((same_bits<std::uint64_t>(sum) - (is_too_large ? 1 : 0)) | 1U);
}

template <typename Integer>
double sticky_double(Integer x) {
    const Integer low = x % 4096;
    return sticky_sum(static_cast<double>(x - low), static_cast<double>(low));
}

inline constexpr unsigned short kSign = 0x8000;
inline constexpr unsigned short kMagnitude = 0x7FFF;
inline constexpr unsigned short kNan = 0x7FFF;  // the only one that a GPU's arithmetic gives

// The finite values of a narrow format. A magnitude is the bits of a value without its sign.
template <int FractionBits, int Bias>
struct Magnitudes {
    // For a format with fewer exponents than a float.
    CUDA_EMU_INLINE static std::uint32_t to_float_bits(std::uint32_t magnitude) {
        if (magnitude >> FractionBits == 0) {
            constexpr float kLeast = 1.0F / (1U << (Bias + FractionBits - 1));
            return same_bits<std::uint32_t>(static_cast<float>(magnitude) * kLeast);
        }
        return (magnitude << (23 - FractionBits)) + ((127U - Bias) << 23U);
    }

    // Rounds the bits of a double as if the exponent had no upper limit, which the caller applies.
    CUDA_EMU_INLINE static std::uint64_t round(std::uint64_t bits, bool to_nearest,
                                               bool is_outward) {
        constexpr std::uint64_t kLeadingOne = std::uint64_t{1} << 52U;
        if (bits << 1U == 0) return 0;

        // Below the least normal number, each step down costs a bit of the fraction.
        const int exponent = static_cast<int>(bits >> 52U & 0x7FFU) - 1023 + Bias;
        const int wanted_shift = 52 - FractionBits + (exponent < 1 ? 1 - exponent : 0);
        const int shift = wanted_shift < 63 ? wanted_shift : 63;
        const std::uint64_t digits = bits % kLeadingOne + kLeadingOne;
        const std::uint64_t last_place = std::uint64_t{1} << shift;
        const std::uint64_t nudge = to_nearest   ? last_place / 2 - 1 + (digits >> shift & 1U)
                                    : is_outward ? last_place - 1
                                                 : 0;
        // The leading one, and any carry, go into the exponent.
        return (static_cast<std::uint64_t>(exponent < 1 ? 0 : exponent - 1) << FractionBits) +
               ((digits + nudge) >> shift);
    }
};

// A double's bits without the sign are these for infinity, and more for NaN.
inline constexpr std::uint64_t kWideInfinity = std::uint64_t{0x7FF} << 52U;
CUDA_EMU_INLINE std::uint64_t without_sign(std::uint64_t bits) { return bits << 1U >> 1U; }

template <int FractionBits>
struct Format {
    static constexpr int kFractionBits = FractionBits;
    static constexpr int kBias = (1 << (14 - FractionBits)) - 1;
    static constexpr unsigned short kInfinity = kMagnitude >> FractionBits << FractionBits;

    CUDA_EMU_INLINE static float to_float(unsigned short bits) {
        const std::uint32_t wide = bits;
        if constexpr (kBias == 127) {
            return same_bits<float>(wide << 16U);
        } else {
            const std::uint32_t sign = (wide & kSign) << 16U;
            const std::uint32_t magnitude = wide & kMagnitude;
            if (magnitude >= kInfinity)
                return same_bits<float>(magnitude == kInfinity ? sign | 0x7F800000U : 0x7FFFFFFFU);
            return same_bits<float>(sign |
                                    Magnitudes<FractionBits, kBias>::to_float_bits(magnitude));
        }
    }

    // A kernel inlines all else, and would be slow to compile with a copy of this for each sum.
    template <Rounding Mode = Rounding::rn>
    __attribute__((noinline, const)) static unsigned short round(double x) {
        const auto bits = same_bits<std::uint64_t>(x);
        const auto sign = static_cast<unsigned short>(bits >> 48U & kSign);
        if (without_sign(bits) >= kWideInfinity)
            return without_sign(bits) > kWideInfinity ? kNan : sign | kInfinity;
        const bool is_outward = Mode == (sign != 0 ? Rounding::rd : Rounding::ru);
        const std::uint64_t magnitude =
            Magnitudes<FractionBits, kBias>::round(bits, Mode == Rounding::rn, is_outward);
        if (magnitude < kInfinity) return static_cast<unsigned short>(sign | magnitude);
        return sign | (Mode == Rounding::rn || is_outward ? kInfinity : kInfinity - 1);
    }
};

using Fp16 = Format<10>;
using Bf16 = Format<7>;

// Two values that move as one.
using Word [[gnu::may_alias]] = std::uint32_t;

template <typename Half>
CUDA_EMU_INLINE Half from_bits(unsigned bits) {
    Half half;
    half.__x = static_cast<unsigned short>(bits);
    return half;
}

template <typename Half, Rounding Mode = Rounding::rn>
CUDA_EMU_INLINE Half rounded(double x) {
    return from_bits<Half>(Half::Format::template round<Mode>(x));
}

template <typename Half>
CUDA_EMU_INLINE double value_of(const Half& half) {
    return Half::Format::to_float(half.__x);
}

// What the functions that end in _sat and _relu do to their results.
inline double within_0_and_1(double x) { return x > 1 ? 1 : x > 0 ? x : 0; }
inline double not_below_0(double x) { return x <= 0 ? 0 : x; }

// These prefer a number to NaN, and put -0 below +0.
inline double larger(double a, double b) {
    return __builtin_isnan(a) || b > a || (b == a && __builtin_signbit(a)) ? b : a;
}
inline double smaller(double a, double b) { return -larger(-a, -b); }

}  // namespace cuda_emu::halves
