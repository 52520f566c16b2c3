// Turns a generator's bits into uniform and normal numbers, for kernels and for the host's calls.
//
// Whatever touches a state is inlined. The checks then see a kernel's use of it, at the kernel's
// own line, and a state in a local variable costs no hook.
#pragma once

#include <type_traits>

#include "mrg32k3a.h"
#include "philox.h"
#include "xorwow.h"

namespace cuda_emu::curand {

template <typename T>
using Pair = typename std::conditional<std::is_same<T, float>::value, float2, double2>::type;

template <typename State>
CUDA_EMU_INLINE void start(State* state, unsigned long long value, unsigned long long subsequence,
                           unsigned long long offset) {
    seed(state, value);
    skip_subsequences(state, subsequence);
    skip(state, offset);
    state->boxmuller_flag = 0;
    state->boxmuller_flag_double = 0;
    state->boxmuller_extra = 0;
    state->boxmuller_extra_double = 0;
}

// Above 0, and at most 1. A double takes 53 bits from two numbers.
template <typename T, typename State>
CUDA_EMU_INLINE T uniform(State* state) {
    if constexpr (std::is_same<State, curandStateMRG32k3a>::value) {
        return static_cast<T>(mrg::step(state) * 2.3283065498378288e-10);
    } else if constexpr (std::is_same<T, float>::value) {
        return static_cast<float>(next(state)) * 0x1p-32F + 0x1p-33F;
    } else {
        const unsigned long long low = next(state);
        const unsigned long long high = next(state);
        return static_cast<double>(low ^ high << 21U) * 0x1p-53 + 0x1p-54;
    }
}

// The Box-Muller transform makes two normal numbers of two uniform ones.
template <typename T, typename State>
CUDA_EMU_INLINE Pair<T> normal_pair(State* state) {
    const double radius = __builtin_sqrt(-2 * __builtin_log(uniform<T>(state)));
    const double angle = 6.283185307179586 * uniform<T>(state);
    return {static_cast<T>(radius * __builtin_sin(angle)),
            static_cast<T>(radius * __builtin_cos(angle))};
}

// A state keeps the second number of a pair for the next call, if that is of the same kind.
enum Spare : int { kNone, kForNormal, kForLogNormal };

template <typename T, typename State>
CUDA_EMU_INLINE T normal(State* state, Spare wanted, int& kept, T& spare) {
    kept = kept == wanted ? kNone : wanted;
    if (kept == kNone) return spare;
    const Pair<T> pair = normal_pair<T>(state);
    spare = pair.y;
    return pair.x;
}

template <typename T>
CUDA_EMU_INLINE T log_normal(T normal, T mean, T deviation) {
    return static_cast<T>(__builtin_exp(mean + deviation * normal));
}

template <typename T, typename State>
CUDA_EMU_INLINE Pair<T> log_normal_pair(State* state, T mean, T deviation) {
    const Pair<T> pair = normal_pair<T>(state);
    return {log_normal(pair.x, mean, deviation), log_normal(pair.y, mean, deviation)};
}

}  // namespace cuda_emu::curand
