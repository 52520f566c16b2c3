// Atomic functions, for the same types as on a GPU.
#pragma once

#include <cstddef>

#include "synchronise.h"

namespace cuda_emu {

// Checks an access as the hooks do, for code that they do not see.
void check_access(const void* address, std::size_t bytes, std::size_t alignment, bool writes);

// No hook runs between the load and the store, so no other thread can either.
template <typename T, typename Change>
__attribute__((no_sanitize("address"), noinline)) T atomically(T* address, T a, T b,
                                                               Change change) {
    check_access(address, sizeof(T), sizeof(T), true);
    const T old = *address;
    const T now = change(old, a, b);
    *address = now;
    if (!(now < old || old < now)) spin();
    return old;
}

// Signed sums wrap, as on a GPU.
template <typename T>
T wrapping_sum(T a, T b) {
    if constexpr (std::is_integral_v<T>) {
        return static_cast<T>(static_cast<unsigned long long>(a) +
                              static_cast<unsigned long long>(b));
    } else {
        return a + b;
    }
}

}  // namespace cuda_emu

#define CUDA_EMU_ATOMIC(name, T, result)                                                     \
    inline T name(T* address, T value) {                                                     \
        return cuda_emu::atomically<T>(                                                      \
            address, value, 0, +[]([[maybe_unused]] T old, T v, T) -> T { return result; }); \
    }                                                                                        \
    inline T name##_block(T* address, T value) { return name(address, value); }              \
    inline T name##_system(T* address, T value) { return name(address, value); }

#define CUDA_EMU_INTEGER_ATOMICS(T)                               \
    CUDA_EMU_ATOMIC(atomicAdd, T, cuda_emu::wrapping_sum(old, v)) \
    CUDA_EMU_ATOMIC(atomicExch, T, v)                             \
    CUDA_EMU_ATOMIC(atomicMin, T, v < old ? v : old)              \
    CUDA_EMU_ATOMIC(atomicMax, T, v > old ? v : old)              \
    CUDA_EMU_ATOMIC(atomicAnd, T, (old & v))                      \
    CUDA_EMU_ATOMIC(atomicOr, T, old | v)                         \
    CUDA_EMU_ATOMIC(atomicXor, T, old ^ v)                        \
    CUDA_EMU_COMPARE_AND_SWAP(T)

#define CUDA_EMU_COMPARE_AND_SWAP(T)                                                        \
    inline T atomicCAS(T* address, T expected, T value) {                                   \
        return cuda_emu::atomically<T>(                                                     \
            address, expected, value, +[](T old, T e, T v) { return old == e ? v : old; }); \
    }                                                                                       \
    inline T atomicCAS_block(T* address, T expected, T value) {                             \
        return atomicCAS(address, expected, value);                                         \
    }                                                                                       \
    inline T atomicCAS_system(T* address, T expected, T value) {                            \
        return atomicCAS(address, expected, value);                                         \
    }

CUDA_EMU_INTEGER_ATOMICS(int)
CUDA_EMU_INTEGER_ATOMICS(unsigned)
CUDA_EMU_INTEGER_ATOMICS(unsigned long long)
CUDA_EMU_COMPARE_AND_SWAP(unsigned short)
CUDA_EMU_ATOMIC(atomicMin, long long, v < old ? v : old)
CUDA_EMU_ATOMIC(atomicMax, long long, v > old ? v : old)
CUDA_EMU_ATOMIC(atomicSub, int,
                static_cast<int>(static_cast<unsigned>(old) - static_cast<unsigned>(v)))
CUDA_EMU_ATOMIC(atomicSub, unsigned, old - v)
CUDA_EMU_ATOMIC(atomicInc, unsigned, old >= v ? 0 : old + 1)
CUDA_EMU_ATOMIC(atomicDec, unsigned, old == 0 || old > v ? v : old - 1)
CUDA_EMU_ATOMIC(atomicAdd, float, old + v)
CUDA_EMU_ATOMIC(atomicAdd, double, old + v)
CUDA_EMU_ATOMIC(atomicExch, float, v)

#undef CUDA_EMU_ATOMIC
#undef CUDA_EMU_INTEGER_ATOMICS
#undef CUDA_EMU_COMPARE_AND_SWAP
