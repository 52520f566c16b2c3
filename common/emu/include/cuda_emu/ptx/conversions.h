// The instruction cvt.
#pragma once

#include "../fp8_formats.h"
#include "floats.h"

namespace cuda_emu::ptx {

template <typename QuarterFormat>
struct Quarter {
    using Format = QuarterFormat;
    unsigned char bits;
};

// NOLINTBEGIN(readability-identifier-naming): PTX's own names
using e4m3 = Quarter<fp8::E4M3>;
using e5m2 = Quarter<fp8::E5M2>;
using e4m3x2 = Vector<e4m3, 2>;
using e5m2x2 = Vector<e5m2, 2>;
using tf32 = float;
// NOLINTEND(readability-identifier-naming)

template <typename T>
inline constexpr bool kIsQuarter = std::is_same<T, e4m3>::value || std::is_same<T, e5m2>::value;

template <typename M, typename To>
CUDA_EMU_INLINE To from_number(double x) {
    if constexpr (kIsQuarter<To>) {
        return {To::Format::round(M::has("relu") ? halves::not_below_0(x) : x, true)};
    } else if constexpr (M::has("satfinite")) {
        const To result = result_of<M, To>(x);
        const bool is_infinite = (result.__x & halves::kMagnitude) == To::Format::kInfinity;
        return as<To>(result.__x - (is_infinite ? 1 : 0));
    } else {
        return result_of<M, To>(x);
    }
}

template <typename M, typename To, typename From>
CUDA_EMU_INLINE To convert(From a) {
    if constexpr (kIsVector<From>) {
        using Element = typename std::remove_extent<decltype(To::x)>::type;
        return {{convert<M, Element>(a.x[0]), convert<M, Element>(a.x[1])}};
    } else if constexpr (kIsQuarter<From>) {
        return result_of<M, To>(From::Format::to_float(a.bits));
    } else if constexpr (kIsInteger<From> && kIsInteger<To>) {
        return M::has("sat") ? clamped_to<To>(a) : static_cast<To>(a);
    } else if constexpr (kIsInteger<From> && std::is_same<To, f64>::value) {
        return result_of<M, To>(narrowed<To, __int128_t>(kRounding<M>, a));
    } else if constexpr (kIsInteger<From>) {
        return result_of<M, To>(halves::sticky_double(a));
    } else {
        double x = number<M>(a);
        if constexpr (M::has("rni rzi rmi rpi")) x = halves::whole<kRounding<M>, double>(x);
        if constexpr (kIsInteger<To>) {
            using Real = typename std::conditional<sizeof(From) == sizeof(f64), f64, f32>::type;
            return saturated<To>(static_cast<Real>(x));
        } else {
            return from_number<M, To>(x);
        }
    }
}

template <typename M, typename To>
CUDA_EMU_INLINE To convert_pair(f32 high, f32 low) {
    return convert<M, To>(Vector<f32, 2>{{low, high}});
}

template <typename M>
CUDA_EMU_INLINE tf32 convert_to_tf32(f32 a) {
    if constexpr (M::has("rna")) return rounded_to_tf32(a);
    const u32 bits = __builtin_isnan(a) ? 0x7FFFFFFFU : bits_of(result_of<M, f32>(a));
    const bool rounds = !M::has("rz") && !__builtin_isnan(a);
    return as<tf32>((bits + (rounds ? 0xFFFU + (bits >> 13U & 1U) : 0)) & ~0x1FFFU);
}

// `above` fills what two bytes leave of the result.
template <typename Part>
CUDA_EMU_INLINE u32 convert_and_pack(s32 high, s32 low, u32 above = 0) {
    const auto part = [](s32 x) -> u32 { return as<Bits<sizeof(Part)>>(clamped_to<Part>(x)); };
    return shift_left(above, 2 * kBitsOf<Part>) | part(high) << kBitsOf<Part> | part(low);
}

}  // namespace cuda_emu::ptx
