// Loads, stores, atomics, fences and asynchronous copies. They are made of the same accesses as
// their C++ kin, so they have the same checks and counts.
#pragma once

#include "../address_spaces.h"
#include "../atomics.h"
#include "../device_library.h"
#include "floats.h"

namespace cuda_emu::ptx {

// Each block is a cluster of its own.
template <typename M>
inline constexpr bool kIsForBlock = M::has("cta cluster");

template <typename M>
CUDA_EMU_INLINE void order_memory() {
    fence(!kIsForBlock<M>);
}

// To the checks, every atomic read acquires what a fence before the store has released.
template <typename M>
CUDA_EMU_INLINE void release_if_asked() {
    if constexpr (M::has("release acq_rel")) order_memory<M>();
}

// Processors move an aligned vector of 16 bytes whole too.
template <typename Word>
__attribute__((no_sanitize("address", "thread"), noinline)) Word
move_atomically(void* address, Word value, AccessKind kind, bool block_scope) {
    using Whole [[gnu::vector_size(sizeof(Word))]] = unsigned char;
    begin_atomic(address, sizeof(Word), kind, __builtin_return_address(0));
    __atomic_thread_fence(__ATOMIC_RELEASE);
    if (kind == AccessKind::atomic_store) {
        *static_cast<volatile Whole*>(address) = same_bits<Whole>(value);
    } else {
        value = same_bits<Word, Whole>(*static_cast<volatile Whole*>(address));
    }
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    end_atomic(block_scope);
    return value;
}

// A vector moves in one access.
template <typename M, typename T>
CUDA_EMU_INLINE T load(void* address) {
    using Word = Bits<sizeof(T)>;
    if constexpr (M::has("relaxed acquire")) {
        return as<T>(move_atomically<Word>(address, 0, AccessKind::atomic_load, kIsForBlock<M>));
    } else if constexpr (M::has("volatile cv")) {
        return as<T>(Word{*static_cast<const volatile Word*>(address)});
    } else {
        return as<T>(__ldg(static_cast<const Word*>(address)));
    }
}

template <typename M, typename T>
CUDA_EMU_INLINE void store(void* address, T value) {
    using Word = Bits<sizeof(T)>;
    release_if_asked<M>();
    if constexpr (M::has("relaxed release")) {
        move_atomically(address, as<Word>(value), AccessKind::atomic_store, kIsForBlock<M>);
    } else if constexpr (M::has("volatile")) {
        *static_cast<volatile Word*>(address) = as<Word>(value);
    } else {
        __stwb(static_cast<Word*>(address), as<Word>(value));
    }
}

#define CUDA_EMU_SCOPED(name, ...) (kIsForBlock<M> ? name##_block(__VA_ARGS__) : name(__VA_ARGS__))

template <typename M, typename T>
CUDA_EMU_INLINE T atomic_sum(T* address, T value) {
    if constexpr (sizeof(T) > sizeof(u32) && kIsVector<T>) {  // each word is atomic by itself
        for (unsigned i = 0; i < std::extent<decltype(T::x)>::value; ++i)
            value.x[i] = atomic_sum<M>(address->x + i, value.x[i]);
        return value;
    } else if constexpr (std::is_class<T>::value) {
        using Word = Bits<sizeof(T)>;
        const auto sum = [](Word a, Word b, Word /*unused*/) {
            return as<Word>(float_add<Modifiers<>>(as<T>(a), as<T>(b)));
        };
        return as<T>(atomically<Word>(reinterpret_cast<Word*>(address), as<Word>(value), 0, +sum,
                                      AccessKind::atomic_update, kIsForBlock<M>));
    } else if constexpr (std::is_same<T, s64>::value) {
        return as<T>(atomic_sum<M>(reinterpret_cast<u64*>(address), as<u64>(value)));
    } else {
        return CUDA_EMU_SCOPED(atomicAdd, address, value);
    }
}

template <typename M, typename T>
CUDA_EMU_INLINE T atomic(void* untyped, T value) {
    T* const address = static_cast<T*>(untyped);
    release_if_asked<M>();
    if constexpr (M::has("add")) return atomic_sum<M>(address, value);
    if constexpr (M::has("inc")) return CUDA_EMU_SCOPED(atomicInc, address, value);
    if constexpr (M::has("dec")) return CUDA_EMU_SCOPED(atomicDec, address, value);
    if constexpr (M::has("min")) return CUDA_EMU_SCOPED(atomicMin, address, value);
    if constexpr (M::has("max")) return CUDA_EMU_SCOPED(atomicMax, address, value);
    if constexpr (M::has("and")) return CUDA_EMU_SCOPED(atomicAnd, address, value);
    if constexpr (M::has("or")) return CUDA_EMU_SCOPED(atomicOr, address, value);
    if constexpr (M::has("xor")) return CUDA_EMU_SCOPED(atomicXor, address, value);
    if constexpr (M::has("exch")) return CUDA_EMU_SCOPED(atomicExch, address, value);
}

template <typename M, typename T>
CUDA_EMU_INLINE T swap_if_equal(void* address, T expected, T value) {
    release_if_asked<M>();
    return CUDA_EMU_SCOPED(atomicCAS, static_cast<T*>(address), expected, value);
}

#undef CUDA_EMU_SCOPED

// The last operand is how many bytes the source has, or a predicate that says that it has none.
template <typename Source = u32>
CUDA_EMU_INLINE void begin_copy(void* to, void* from, u32 bytes, Source source = ~0U) {
    const u32 given = std::is_same<Source, pred>::value ? (source ? 0 : bytes)
                      : as<u32>(source) == ~0U          ? bytes
                                                        : as<u32>(source);
    __pipeline_memcpy_async(to, from, bytes, bytes - given);
}

CUDA_EMU_INLINE void end_all_copies() {
    __pipeline_commit();
    __pipeline_wait_prior(0);
}

}  // namespace cuda_emu::ptx
