// The two signed 8-bit formats, as bits. E5M2 is the upper byte of a half. E4M3 has no infinity,
// and only its greatest magnitude is NaN.
#pragma once

#include "halves/formats.h"

namespace cuda_emu::fp8 {

inline constexpr unsigned char kSign = 0x80;
inline constexpr unsigned char kMagnitude = 0x7F;
inline constexpr unsigned char kNan = 0x7F;  // the only one that a GPU's conversions give

template <int FractionBits, bool HasInfinity>
struct Format {
    static constexpr int kFractionBits = FractionBits;
    static constexpr int kBias = (1 << (6 - FractionBits)) - 1;
    // The first magnitude that is not finite: infinity if there is one, or else NaN.
    static constexpr unsigned char kOverflow =
        HasInfinity ? kMagnitude >> FractionBits << FractionBits : kNan;

    CUDA_EMU_INLINE static float to_float(unsigned char bits) {
        const std::uint32_t sign = static_cast<std::uint32_t>(bits & kSign) << 24U;
        const std::uint32_t magnitude = bits & kMagnitude;
        if (magnitude < kOverflow)
            return same_bits<float>(sign | Magnitudes::to_float_bits(magnitude));
        return same_bits<float>(HasInfinity && magnitude == kOverflow ? sign | 0x7F800000U
                                                                      : 0x7FFFFFFFU);
    }

    // To the nearest, and a tie to even. To saturate is to give the greatest finite value for all
    // that is greater, infinity included.
    __attribute__((noinline, const)) static unsigned char round(double x, bool saturates) {
        const auto bits = same_bits<std::uint64_t>(x);
        if (halves::without_sign(bits) > halves::kWideInfinity) return kNan;
        const std::uint64_t magnitude = Magnitudes::round(bits, true, false);
        const std::uint64_t greatest = saturates ? kOverflow - 1 : kOverflow;
        return static_cast<unsigned char>((bits >> 56U & kSign) |
                                          (magnitude < greatest ? magnitude : greatest));
    }

  private:
    using Magnitudes = halves::Magnitudes<FractionBits, kBias>;
};

using E4M3 = Format<3, false>;
using E5M2 = Format<2, true>;

}  // namespace cuda_emu::fp8
