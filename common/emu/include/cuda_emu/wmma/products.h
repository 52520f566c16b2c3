// The arithmetic of tensor cores, as measured on compute capability 9.0.
//
// For floats of 32 bits or fewer, the products are exact. They and the accumulator are lined up at
// the largest of their exponents, each is cut off 25 bits below that, and they are added all at
// once. The sum is then rounded toward zero for a float, and to the nearest for a half.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include "../halves/formats.h"
#include "layout.h"
#include "warp_collective.h"

namespace cuda_emu::tiles {

inline constexpr int kKeptBits = 25;
inline constexpr int kLeastCommonExponent = -133;
// Exponents that stay apart from all others, even when two are added.
inline constexpr int kOfZero = -1000;
inline constexpr int kOfNonFinite = 10000;

// The 16-bit floats are classes that name their format.
template <typename T, typename = void>
inline constexpr bool kIsFp16 = false;
template <typename T>
inline constexpr bool kIsFp16<
    T, typename std::enable_if<std::is_same<typename T::Format, halves::Fp16>::value>::type> = true;

template <typename T>
CUDA_EMU_INLINE float to_float(const T& x) {
    if constexpr (std::is_class<T>::value) {
        return T::Format::to_float(x.__x);
    } else {
        return x;
    }
}

// A number below the least normal one of type T has that one's exponent.
template <typename T>
CUDA_EMU_INLINE int exponent_of(double x) {
    constexpr int kLeast = kIsFp16<T> ? -14 : -126;
    const int exponent = static_cast<int>(same_bits<std::uint64_t>(x) >> 52U & 0x7FFU) - 1023;
    if (exponent == 1024) return kOfNonFinite;
    return x == 0 ? kOfZero : exponent < kLeast ? kLeast : exponent;
}

CUDA_EMU_INLINE double power_of_two(int exponent) {
    return same_bits<double>(static_cast<std::uint64_t>(exponent + 1023) << 52U);
}

// What is too large is infinite all the same, and what is too small has no sign.
CUDA_EMU_INLINE float toward_zero(double x) {
    if (__builtin_isnan(x)) return same_bits<float>(0x7FFFFFFFU);
    const double size = __builtin_fabs(x);
    if (size < 0x1p-149) return 0;
    const auto nearest = static_cast<float>(x);
    const bool is_too_far = __builtin_fabsf(nearest) > size && size < 0x1p128;
    return same_bits<float>(same_bits<std::uint32_t>(nearest) - (is_too_far ? 1 : 0));
}

// c plus `count` products, of the pool's elements from `a` and from `b` on.
template <typename C>
CUDA_EMU_INLINE double aligned_sum(const Pool& pool, int a, int b, int count, double c) {
    int largest = exponent_of<C>(c);
    for (int i = 0; i < count; ++i) {
        const int exponent = pool.words[a + i] + pool.words[b + i];
        largest = exponent > largest ? exponent : largest;
    }
    if (largest > kOfNonFinite / 2) {
        for (int i = 0; i < count; ++i) c += pool.values[a + i] * pool.values[b + i];
        return c;
    }
    if (largest < kLeastCommonExponent) largest = kLeastCommonExponent;
    const double scale = power_of_two(kKeptBits - largest);
    auto sum = static_cast<std::int64_t>(c * scale);
    for (int i = 0; i < count; ++i)
        sum += static_cast<std::int64_t>(pool.values[a + i] * pool.values[b + i] * scale);
    return static_cast<double>(sum) * power_of_two(largest - kKeptBits);
}

// One element of the result. A tensor core adds `AtOnce` products.
template <int K, int AtOnce, typename D, typename C>
CUDA_EMU_INLINE D accumulate(const Pool& pool, int a, int b, C c, bool saturates) {
    if constexpr (std::is_same<D, double>::value) {
        for (int i = 0; i < K; ++i) c = __builtin_fma(pool.values[a + i], pool.values[b + i], c);
        return c;
    } else if constexpr (std::is_same<D, int>::value) {
        constexpr std::int64_t kMost = std::numeric_limits<int>::max();
        std::int64_t sum = c;
        for (int i = 0; i < K; ++i) sum += pool.words[a + i] * pool.words[b + i];
        if (saturates) sum = sum > kMost ? kMost : sum < -kMost ? -kMost - 1 : sum;
        return static_cast<int>(sum);
    } else if constexpr (kIsFp16<D> && kIsFp16<C>) {
        const D sum = halves::rounded<D>(aligned_sum<D>(pool, a, b, K, to_float(c)));
        return to_float(sum) == 0 ? halves::from_bits<D>(0) : sum;
    } else {
        float sum = to_float(c);
        for (int k = 0; k < K; k += AtOnce)
            sum = toward_zero(aligned_sum<float>(pool, a + k, b + k, AtOnce, sum));
        if constexpr (kIsFp16<D>) {
            return halves::rounded<D>(sum);
        } else {
            return sum;
        }
    }
}

// Puts a lane's part of A or B in the pool, line after line from `first` on.
template <typename Fragment>
CUDA_EMU_INLINE void contribute(const Fragment& fragment, int own, Pool& pool, int first) {
    using T = typename std::remove_extent<decltype(Fragment::x)>::type;
    constexpr Layout kLayout = Fragment::kLayout;
    for (int i = 0; i < kLayout.elements_of_lane(); ++i) {
        const Place place = kLayout.place_of(own, i);
        const int at = first + place.line * kLayout.length + place.along;
        const T element = fragment.x[i];
        if constexpr (std::is_integral<T>::value) {
            pool.words[at] = +element;
        } else if constexpr (std::is_same<T, double>::value) {
            pool.values[at] = element;
        } else {
            // A tf32 is a float whose last 13 bits are ignored. The other two types have none
            // there.
            pool.values[at] =
                same_bits<float>(same_bits<std::uint32_t>(to_float(element)) & ~0x1FFFU);
            pool.words[at] = exponent_of<T>(pool.values[at]);
        }
    }
}

// The fragments must be the thread's own copies, since no check sees them here.
template <int AtOnce, typename D, typename A, typename B, typename C>
CUDA_EMU_UNCHECKED void multiply(D& d, const A& a, const B& b, const C& c, bool saturates,
                                 const Call& call) {
    constexpr Layout kLayout = D::kLayout;
    constexpr int kDepth = A::kLayout.length;
    constexpr int kStartOfB = A::kLayout.lines * kDepth;
    WarpCollective collective(call);
    Pool& pool = collective.gather();
    const int own = static_cast<int>(lane());
    contribute(a, own, pool, 0);
    contribute(b, own, pool, kStartOfB);
    wait_for_warp(call.site);
    for (int i = 0; i < kLayout.elements_of_lane(); ++i) {
        const Place place = kLayout.place_of(own, i);
        const int row = kLayout.lines_are_rows ? place.line : place.along;
        const int column = kLayout.lines_are_rows ? place.along : place.line;
        d.x[i] = accumulate<kDepth, AtOnce, typename D::element_type>(
            pool, row * kDepth, kStartOfB + column * kDepth, c.x[i], saturates);
    }
    wait_for_warp(call.site);
}

}  // namespace cuda_emu::tiles
