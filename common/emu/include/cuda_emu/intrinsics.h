// Integer and bit intrinsics, and loads and stores with cache hints.
#pragma once

#include <type_traits>

#include "access.h"
#include "casts.h"
#include "simd_intrinsics.h"

namespace cuda_emu {

inline long long low_24_bits(int x) {
    return static_cast<int>(static_cast<unsigned>(x) << 8U) / 256;
}

}  // namespace cuda_emu

inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __ffsll(long long x) { return __builtin_ffsll(x); }
inline int __clz(int x) { return x == 0 ? 32 : __builtin_clz(static_cast<unsigned>(x)); }
inline int __clzll(long long x) {
    return x == 0 ? 64 : __builtin_clzll(static_cast<unsigned long long>(x));
}
inline unsigned long long __brevll(unsigned long long x) {
    unsigned long long reversed = 0;
    for (unsigned bit = 0; bit < 64; ++bit) reversed = reversed << 1U | (x >> bit & 1U);
    return reversed;
}
inline unsigned __brev(unsigned x) { return static_cast<unsigned>(__brevll(x) >> 32U); }
// The position of the set bit that is `offset` such bits on from `base`, which counts as the first.
inline unsigned __fns(unsigned mask, unsigned base, int offset) {
    if (offset == 0) return (mask >> base % 32 & 1U) != 0 ? base : ~0U;
    const int step = offset > 0 ? 1 : -1;
    for (unsigned bit = base; bit < 32; bit += static_cast<unsigned>(step)) {
        if ((mask >> bit & 1U) == 0) continue;
        offset -= step;
        if (offset == 0) return bit;
    }
    return ~0U;
}
inline unsigned __byte_perm(unsigned x, unsigned y, unsigned selector) {
    const unsigned long long bytes = static_cast<unsigned long long>(y) << 32U | x;
    unsigned result = 0;
    for (unsigned i = 0; i < 4; ++i)
        result |= static_cast<unsigned>(bytes >> 8 * (selector >> 4 * i & 7U) & 0xFFU) << 8 * i;
    return result;
}
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
    return static_cast<unsigned>((static_cast<unsigned long long>(high) << 32U | low) >>
                                 shift % 32);
}
inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
    return static_cast<unsigned>(
        (static_cast<unsigned long long>(high) << 32U | low) << shift % 32 >> 32U);
}
inline unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
    return shift < 32 ? __funnelshift_r(low, high, shift) : high;
}
inline unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
    return shift < 32 ? __funnelshift_l(low, high, shift) : low;
}

inline int __mul24(int a, int b) {
    return static_cast<int>(cuda_emu::low_24_bits(a) * cuda_emu::low_24_bits(b));
}
inline unsigned __umul24(unsigned a, unsigned b) { return (a & 0xFFFFFFU) * (b & 0xFFFFFFU); }
inline int __mulhi(int a, int b) { return static_cast<int>(static_cast<long long>(a) * b >> 32); }
inline unsigned __umulhi(unsigned a, unsigned b) {
    return static_cast<unsigned>(static_cast<unsigned long long>(a) * b >> 32U);
}
inline long long __mul64hi(long long a, long long b) {
    return static_cast<long long>(static_cast<__int128_t>(a) * b >> 64);
}
inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
    return static_cast<unsigned long long>(static_cast<__uint128_t>(a) * b >> 64U);
}
inline int __hadd(int a, int b) { return static_cast<int>((static_cast<long long>(a) + b) >> 1); }
inline int __rhadd(int a, int b) {
    return static_cast<int>((static_cast<long long>(a) + b + 1) >> 1);
}
inline unsigned __uhadd(unsigned a, unsigned b) {
    return static_cast<unsigned>((0ULL + a + b) / 2);
}
inline unsigned __urhadd(unsigned a, unsigned b) {
    return static_cast<unsigned>((1ULL + a + b) / 2);
}
inline unsigned __usad(unsigned a, unsigned b, unsigned sum) {
    return (a > b ? a - b : b - a) + sum;
}
inline unsigned __sad(int a, int b, unsigned sum) {
    return __usad(static_cast<unsigned>(a) ^ 0x80000000U, static_cast<unsigned>(b) ^ 0x80000000U,
                  sum);
}

inline int __float_as_int(float x) { return cuda_emu::same_bits<int>(x); }
inline unsigned __float_as_uint(float x) { return cuda_emu::same_bits<unsigned>(x); }
inline float __int_as_float(int x) { return cuda_emu::same_bits<float>(x); }
inline float __uint_as_float(unsigned x) { return cuda_emu::same_bits<float>(x); }
inline long long __double_as_longlong(double x) { return cuda_emu::same_bits<long long>(x); }
inline double __longlong_as_double(long long x) { return cuda_emu::same_bits<double>(x); }
inline int __double2hiint(double x) { return static_cast<int>(__double_as_longlong(x) >> 32); }
inline int __double2loint(double x) { return static_cast<int>(__double_as_longlong(x)); }
inline double __hiloint2double(int high, int low) {
    return cuda_emu::same_bits<double>(static_cast<unsigned long long>(high) << 32U |
                                       static_cast<unsigned>(low));
}

// A promise to the optimiser, which clang knows and g++ does not.
#ifndef __clang__
#define __builtin_assume(condition) static_cast<void>(sizeof(condition))
#endif

#define CUDA_EMU_LOAD(name)                    \
    template <typename T>                      \
    CUDA_EMU_INLINE T name(const T* address) { \
        return *address;                       \
    }
#define CUDA_EMU_STORE(name)                                                          \
    template <typename T>                                                             \
    CUDA_EMU_INLINE void name(T* address, typename std::common_type<T>::type value) { \
        *address = value;                                                             \
    }
CUDA_EMU_LOAD(__ldg)
CUDA_EMU_LOAD(__ldca)
CUDA_EMU_LOAD(__ldcg)
CUDA_EMU_LOAD(__ldcs)
CUDA_EMU_LOAD(__ldlu)
CUDA_EMU_STORE(__stwb)
CUDA_EMU_STORE(__stcg)
CUDA_EMU_STORE(__stcs)
CUDA_EMU_STORE(__stwt)
#undef CUDA_EMU_LOAD
#undef CUDA_EMU_STORE

// This one fetches anew every time, as a volatile load does.
template <typename T>
CUDA_EMU_INLINE T __ldcv(const T* address) {
    using Loaded =
        typename std::conditional<std::is_scalar<T>::value, const volatile T, const T>::type;
    return *static_cast<Loaded*>(address);
}
