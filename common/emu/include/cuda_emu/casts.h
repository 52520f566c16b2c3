// Conversions between numbers, as a GPU makes them.
#pragma once

#include <limits>
#include <type_traits>

#include "access.h"

namespace cuda_emu {

// To the nearest, toward zero, up and down, as in the names of CUDA's functions.
enum class Rounding : unsigned char { rn, rz, ru, rd };

template <typename To, typename From>
CUDA_EMU_INLINE To same_bits(From from) {
    To to;
    (__builtin_memcpy)(&to, &from, sizeof to);
    return to;
}

// To the nearest, with a tie going away from zero.
inline float rounded_to_tf32(float x) {
    return same_bits<float>((same_bits<unsigned>(x) + (__builtin_isnan(x) ? 0 : 0x1000U)) &
                            ~0x1FFFU);
}

// A GPU's conversions stop at the type's limits. NaN gives 0, or in 64 bits the top bit alone.
template <typename Integer, typename Floating>
Integer saturated(Floating whole) {
    using Limits = std::numeric_limits<Integer>;
    if (__builtin_isnan(whole))
        return sizeof(Integer) + sizeof(Floating) > 8
                   ? static_cast<Integer>(1ULL << (8 * sizeof(Integer) - 1))
                   : 0;
    if (whole <= static_cast<Floating>(Limits::min())) return Limits::min();
    return whole >= static_cast<Floating>(Limits::max()) ? Limits::max()
                                                         : static_cast<Integer>(whole);
}

// A cast to a type of less than 32 bits keeps the low bits of a conversion to 32.
template <typename Integer, typename Floating>
Integer converted_on_gpu(Floating x) {
    using Word = typename std::conditional<std::is_signed<Integer>::value, int, unsigned>::type;
    using Converted =
        typename std::conditional<sizeof(Integer) < sizeof(Word), Word, Integer>::type;
    return static_cast<Integer>(saturated<Converted>(x));
}

}  // namespace cuda_emu
