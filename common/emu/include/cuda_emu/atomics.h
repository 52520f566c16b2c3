// Atomic functions, for the same types as on a GPU.
#pragma once

#include <type_traits>

#include "access.h"
#include "address_spaces.h"
#include "vectors.h"

namespace cuda_emu {

template <typename T, typename Change>
__attribute__((no_sanitize("address", "thread"), noinline)) T
atomically(T* address, T a, T b, Change change, AccessKind kind, bool block_scope) {
    const bool is_alone = begin_atomic(address, sizeof(T), kind, __builtin_return_address(0));
    T old;
    __atomic_load(address, &old, __ATOMIC_SEQ_CST);
    for (;;) {
        T wanted = change(old, a, b);
        if (is_alone) {
            __atomic_store(address, &wanted, __ATOMIC_RELAXED);
            break;
        }
        if ((std::is_integral<T>::value && wanted == old) ||
            __atomic_compare_exchange(address, &old, &wanted, true, __ATOMIC_SEQ_CST,
                                      __ATOMIC_SEQ_CST))
            break;
    }
    end_atomic(block_scope);
    return old;
}

// Signed sums wrap, as on a GPU.
template <typename T>
T wrapping_sum(T a, T b) {
    if constexpr (std::is_integral<T>::value) {
        return static_cast<T>(static_cast<unsigned long long>(a) +
                              static_cast<unsigned long long>(b));
    } else {
        return a + b;
    }
}

inline float flushed(float x) {
    return __builtin_fabsf(x) < __FLT_MIN__ ? __builtin_copysignf(0, x) : x;
}

// In global memory a GPU takes denormal numbers for 0. Only a tiny `value` can let that show.
CUDA_EMU_INLINE float add_atomically(float* address, float value, bool block_scope) {
    const auto plain = +[](float old, float v, float) { return old + v; };
    const auto flushing =
        +[](float old, float v, float) { return flushed(flushed(old) + flushed(v)); };
    const bool flushes = __builtin_fabsf(value) < 0x1p-100F && __isShared(address) == 0;
    return atomically<float>(address, value, 0, flushes ? flushing : plain,
                             AccessKind::atomic_update, block_scope);
}

// As on a GPU, each element is atomic by itself.
CUDA_EMU_INLINE float2 add_atomically(float2* address, float2 value, bool block_scope) {
    return {add_atomically(&address->x, value.x, block_scope),
            add_atomically(&address->y, value.y, block_scope)};
}
CUDA_EMU_INLINE float4 add_atomically(float4* address, float4 value, bool block_scope) {
    return {add_atomically(&address->x, value.x, block_scope),
            add_atomically(&address->y, value.y, block_scope),
            add_atomically(&address->z, value.z, block_scope),
            add_atomically(&address->w, value.w, block_scope)};
}

}  // namespace cuda_emu

#define CUDA_EMU_SCOPES(DEFINE, name, ...) \
    DEFINE(name, false, __VA_ARGS__)       \
    DEFINE(name##_block, true, __VA_ARGS__) DEFINE(name##_system, false, __VA_ARGS__)

#define CUDA_EMU_OPERATION(name, block_scope, T, kind, result)                              \
    CUDA_EMU_INLINE T name(T* address, T value) {                                           \
        return cuda_emu::atomically<T>(                                                     \
            address, value, 0, +[]([[maybe_unused]] T old, T v, T) -> T { return result; }, \
            cuda_emu::AccessKind::atomic_##kind, block_scope);                              \
    }
#define CUDA_EMU_ATOMIC(...) CUDA_EMU_SCOPES(CUDA_EMU_OPERATION, __VA_ARGS__)

#define CUDA_EMU_SWAP(name, block_scope, T)                                                \
    CUDA_EMU_INLINE T name(T* address, T expected, T value) {                              \
        return cuda_emu::atomically<T>(                                                    \
            address, expected, value, +[](T old, T e, T v) { return old == e ? v : old; }, \
            cuda_emu::AccessKind::atomic_choice, block_scope);                             \
    }

#define CUDA_EMU_SUM(name, block_scope, T)                            \
    CUDA_EMU_INLINE T name(T* address, T value) {                     \
        return cuda_emu::add_atomically(address, value, block_scope); \
    }

#define CUDA_EMU_LIMITS_AND_BITS(T)                          \
    CUDA_EMU_ATOMIC(atomicMin, T, choice, v < old ? v : old) \
    CUDA_EMU_ATOMIC(atomicMax, T, choice, v > old ? v : old) \
    CUDA_EMU_ATOMIC(atomicAnd, T, choice, (old & v))         \
    CUDA_EMU_ATOMIC(atomicOr, T, choice, old | v)            \
    CUDA_EMU_ATOMIC(atomicXor, T, update, old ^ v)

#define CUDA_EMU_INTEGER_ATOMICS(T)                                       \
    CUDA_EMU_ATOMIC(atomicAdd, T, update, cuda_emu::wrapping_sum(old, v)) \
    CUDA_EMU_ATOMIC(atomicExch, T, exchange, v)                           \
    CUDA_EMU_LIMITS_AND_BITS(T)                                           \
    CUDA_EMU_SCOPES(CUDA_EMU_SWAP, atomicCAS, T)

CUDA_EMU_INTEGER_ATOMICS(int)
CUDA_EMU_INTEGER_ATOMICS(unsigned)
CUDA_EMU_INTEGER_ATOMICS(unsigned long long)
CUDA_EMU_SCOPES(CUDA_EMU_SWAP, atomicCAS, unsigned short)
CUDA_EMU_LIMITS_AND_BITS(long long)
CUDA_EMU_ATOMIC(atomicSub, int, update,
                static_cast<int>(static_cast<unsigned>(old) - static_cast<unsigned>(v)))
CUDA_EMU_ATOMIC(atomicSub, unsigned, update, old - v)
CUDA_EMU_ATOMIC(atomicInc, unsigned, update, old >= v ? 0 : old + 1)
CUDA_EMU_ATOMIC(atomicDec, unsigned, update, old == 0 || old > v ? v : old - 1)
CUDA_EMU_SCOPES(CUDA_EMU_SUM, atomicAdd, float)
CUDA_EMU_SCOPES(CUDA_EMU_SUM, atomicAdd, float2)
CUDA_EMU_SCOPES(CUDA_EMU_SUM, atomicAdd, float4)
CUDA_EMU_ATOMIC(atomicAdd, double, update, old + v)
CUDA_EMU_ATOMIC(atomicExch, float, exchange, v)

#undef CUDA_EMU_SCOPES
#undef CUDA_EMU_OPERATION
#undef CUDA_EMU_ATOMIC
#undef CUDA_EMU_SWAP
#undef CUDA_EMU_SUM
#undef CUDA_EMU_LIMITS_AND_BITS
#undef CUDA_EMU_INTEGER_ATOMICS
