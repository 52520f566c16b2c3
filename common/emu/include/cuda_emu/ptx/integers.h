// Instructions on integers and on bits. Those that an intrinsic stands for call it.
#pragma once

#include "../atomics.h"
#include "../intrinsics.h"
#include "registers.h"

namespace cuda_emu::ptx {

// It holds any sum or product of two Ts.
template <typename T>
using Exact = typename std::conditional<std::is_signed<T>::value, __int128_t, __uint128_t>::type;

template <typename T>
CUDA_EMU_INLINE T clamped_to(__int128_t x) {
    using Limits = std::numeric_limits<T>;
    return x < Limits::min()   ? Limits::min()
           : x > Limits::max() ? Limits::max()
                               : static_cast<T>(x);
}

// With .cc, the flag gets the bit that does not fit.
template <typename M, typename T>
CUDA_EMU_INLINE T add(T a, T b, bool carry = false) {
    if constexpr (M::has("sat")) return clamped_to<T>(Exact<T>{a} + b);
    const __uint128_t sum = __uint128_t{as<Bits<sizeof a>>(a)} + as<Bits<sizeof b>>(b) + carry;
    if constexpr (M::has("cc")) set_carry_flag(sum >> kBitsOf<T> != 0);
    return static_cast<T>(sum);
}

// A GPU adds the complement, so its flag is set when there is no borrow.
template <typename M, typename T>
CUDA_EMU_INLINE T subtract(T a, T b, bool carry = true) {
    if constexpr (M::has("sat")) return clamped_to<T>(Exact<T>{a} - b);
    return add<M>(a, static_cast<T>(~b), carry);
}

template <typename M, typename T>
CUDA_EMU_INLINE auto multiply(T a, T b) {
    const Exact<T> product = Exact<T>{a} * b;
    if constexpr (M::has("wide")) {
        return static_cast<Bits<2 * sizeof(T)>>(product);
    } else {
        return static_cast<T>(M::has("hi") ? product >> kBitsOf<T> : product);
    }
}

template <typename M, typename T, typename Addend>
CUDA_EMU_INLINE auto multiply_add(T a, T b, Addend c, bool carry = false) {
    const auto product = multiply<M>(a, b);
    return add<M>(product, static_cast<decltype(multiply<M>(a, b))>(c), carry);
}

template <typename M, typename T>
CUDA_EMU_INLINE T multiply_24(T a, T b, T c = 0) {
    const auto low_bits = [](T x) -> long long {
        return std::is_signed<T>::value ? low_24_bits(static_cast<int>(x)) : x & 0xFFFFFF;
    };
    const long long product = low_bits(a) * low_bits(b);
    return add<M>(static_cast<T>(M::has("hi") ? product >> 16 : product), c);
}

// A GPU does not stop at a division by 0.
template <typename T>
CUDA_EMU_INLINE T quotient(T a, T b) {
    return static_cast<T>(b == 0 ? -1 : __int128_t{a} / b);
}
template <typename T>
CUDA_EMU_INLINE T rest(T a, T b) {
    return static_cast<T>(b == 0 ? -1 : __int128_t{a} % b);
}

template <typename T>
CUDA_EMU_INLINE T least(T a, T b) {
    return b < a ? b : a;
}
template <typename T>
CUDA_EMU_INLINE T greatest(T a, T b) {
    return b > a ? b : a;
}
template <typename T>
CUDA_EMU_INLINE T negated(T a) {
    return subtract<Modifiers<>, T>(0, a);
}
template <typename T>
CUDA_EMU_INLINE T magnitude(T a) {
    return a < 0 ? negated(a) : a;
}

template <typename T>
CUDA_EMU_INLINE T both(T a, T b) {
    return a & b;
}
template <typename T>
CUDA_EMU_INLINE T either(T a, T b) {
    return a | b;
}
template <typename T>
CUDA_EMU_INLINE T differing(T a, T b) {
    return a ^ b;
}

// Each bit of the table gives the result for one combination of the three inputs.
CUDA_EMU_INLINE u32 logic_of_three(u32 a, u32 b, u32 c, u32 table) {
    u32 result = 0;
    for (unsigned row = 0; row < 8; ++row) {
        if ((table >> row & 1U) != 0)
            result |= ((row & 4U) != 0 ? a : ~a) & ((row & 2U) != 0 ? b : ~b) &
                      ((row & 1U) != 0 ? c : ~c);
    }
    return result;
}

template <typename T>
CUDA_EMU_INLINE T shift_left(T a, u32 count) {
    return count < kBitsOf<T> ? static_cast<T>(as<u64>(a) << count) : 0;
}
template <typename T>
CUDA_EMU_INLINE T shift_right(T a, u32 count) {
    return static_cast<T>(Exact<T>{a} >> least(count, kBitsOf<T>));
}

template <typename M>
CUDA_EMU_INLINE u32 funnel_shift(u32 low, u32 high, u32 count) {
    constexpr bool kClamps = M::has("clamp");
    if constexpr (M::has("l"))
        return kClamps ? __funnelshift_lc(low, high, count) : __funnelshift_l(low, high, count);
    return kClamps ? __funnelshift_rc(low, high, count) : __funnelshift_r(low, high, count);
}

// The top bit of a selector asks for the byte's sign, which __byte_perm leaves out.
CUDA_EMU_INLINE u32 permute(u32 a, u32 b, u32 selectors) {
    u32 result = __byte_perm(a, b, selectors);
    for (unsigned i = 0; i < 4; ++i) {
        if ((selectors >> 4 * i & 8U) == 0) continue;
        const u32 byte = 0xFFU << 8 * i;
        result = (result >> 8 * i & 0x80U) != 0 ? result | byte : result & ~byte;
    }
    return result;
}

template <typename T>
CUDA_EMU_INLINE T low_ones(u32 count) {
    return static_cast<T>(shift_left<u64>(1, count) - 1);
}

template <typename T>
CUDA_EMU_INLINE T extract_bits(T a, u32 position, u32 length) {
    const T mask = low_ones<T>(length % 256);
    const T field = shift_right(a, position % 256) & mask;
    const bool is_negative =
        std::is_signed<T>::value && mask != 0 && (shift_right(field, length % 256 - 1) & 1) != 0;
    return is_negative ? field | ~mask : field;
}

template <typename T>
CUDA_EMU_INLINE T insert_bits(T field, T into, u32 position, u32 length) {
    const T mask = shift_left(low_ones<T>(length % 256), position % 256);
    return (into & ~mask) | (shift_left(field, position % 256) & mask);
}

template <typename M>
CUDA_EMU_INLINE u32 bit_mask(u32 position, u32 length) {
    if constexpr (M::has("clamp")) return shift_left(low_ones<u32>(length), position);
    return shift_left(low_ones<u32>(length % 32), position % 32);
}

template <typename M, typename T>
CUDA_EMU_INLINE T extend(T a, u32 length) {
    return extract_bits(a, 0, M::has("clamp") ? least(length, 32U) : length % 32);
}

// The highest that differs from the sign.
template <typename M, typename T>
CUDA_EMU_INLINE u32 find_bit(T a) {
    const s64 bits = static_cast<s64>(__int128_t{a} < 0 ? ~a : a);
    const auto position = static_cast<u32>(63 - __clzll(bits));
    return M::has("shiftamt") && bits != 0 ? kBitsOf<T> - 1 - position : position;
}

template <typename T, typename Size>
using SignedAs = typename std::conditional<std::is_signed<T>::value,
                                           typename std::make_signed<Size>::type, Size>::type;

template <typename M, typename Part, typename A, typename B>
CUDA_EMU_INLINE u32 dot(A a, B b, u32 sum) {
    return dot_product<SignedAs<A, Part>, SignedAs<B, u8>>(as<u32>(a), as<u32>(b),
                                                           M::has("hi") ? 2 : 0, sum);
}

// The few video instructions that libraries use as a shift or a sum, and then another sum.
CUDA_EMU_INLINE u32 shift_left_and_add(u32 a, u32 count, u32 c) { return shift_left(a, count) + c; }
CUDA_EMU_INLINE u32 shift_right_and_add(u32 a, u32 count, u32 c) {
    return shift_right(a, count) + c;
}
CUDA_EMU_INLINE u32 add_three(u32 a, u32 b, u32 c) { return a + b + c; }

}  // namespace cuda_emu::ptx
