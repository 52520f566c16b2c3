// The functions that the compiler calls before each load and store. nvcc/compiler.h asks for
// ThreadSanitizer's calls, and these answer them in its place.
#include <algorithm>
#include <cstdint>
#include <mutex>

#include "../base/findings.h"
#include "../base/source_lines.h"
#include "function_calls.h"
#include "thread_pool.h"
#include "word_accesses.h"

namespace cuda_emu {
namespace {

// The compiler leaves the operations of std::atomic to the hooks as well.
enum class Operation : std::uint8_t {
    load,
    store,
    swap_if,
    exchange,
    fetch_add,
    fetch_sub,
    fetch_and,
    fetch_or,
    fetch_xor,
    fetch_nand
};

template <typename T>
T result_of(Operation operation, T old, T value, T wanted) {
    switch (operation) {
        case Operation::load: return old;
        case Operation::swap_if: return old == wanted ? value : old;
        case Operation::fetch_add: return old + value;
        case Operation::fetch_sub: return old - value;
        case Operation::fetch_and: return old & value;
        case Operation::fetch_or: return old | value;
        case Operation::fetch_xor: return old ^ value;
        case Operation::fetch_nand: return ~(old & value);
        default: return value;
    }
}

template <typename T>
T change_atomically(volatile T* address, Operation operation, T value, T wanted) {
    if constexpr (sizeof(T) > sizeof(std::uint64_t)) {  // for which the compiler needs a library
        static std::mutex mutex;
        const std::lock_guard lock(mutex);
        const T old = *address;
        if (const T result = result_of(operation, old, value, wanted); result != old)
            *address = result;
        return old;
    } else {
        for (T old = __atomic_load_n(address, __ATOMIC_SEQ_CST);;) {
            const T result = result_of(operation, old, value, wanted);
            if (result == old || __atomic_compare_exchange_n(address, &old, result, true,
                                                             __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
                return old;
        }
    }
}

// Host code is heard after the operation, so that it never sees a flag that the tools have not. A
// kernel has these only to guard its static variables, or inside an atomic that is heard already.
template <typename T>
__attribute__((noinline)) T host_atomic(const void* code, const volatile T* address,
                                        Operation operation, T value = 0, T wanted = 0) {
    const AccessKind kind = operation == Operation::load      ? AccessKind::volatile_read
                            : operation == Operation::store   ? AccessKind::volatile_write
                            : operation == Operation::swap_if ? AccessKind::atomic_choice
                                                              : AccessKind::atomic_update;
    if (running_worker == nullptr) on_access_by(code, address, sizeof(T), kind);
    const T old = change_atomically(const_cast<volatile T*>(address), operation, value, wanted);
    if (running_worker == nullptr && !stores(kind)) on_access_by(code, address, sizeof(T), kind);
    return old;
}

// The layouts are the compilers'.
struct CheckedPlace {
    const char* file;
    std::uint32_t line;
    std::uint32_t column;
};
struct AlignmentCheck {
    CheckedPlace place;
    const void* type;
    unsigned char alignment_bits;
};

void check_alignment(const AlignmentCheck* failed, const void* address) {
    constexpr unsigned char kBitsOfWidestAccess = 4;  // whatever more a type may ask for
    const unsigned bits = std::min(failed->alignment_bits, kBitsOfWidestAccess);
    if (Worker* worker = running_worker)
        require_alignment(*worker, address, std::size_t{1} << bits);
}

}  // namespace
}  // namespace cuda_emu

using cuda_emu::AccessKind;
using cuda_emu::host_atomic;
using cuda_emu::on_access;
using cuda_emu::on_word;
using cuda_emu::Operation;

#define CALLER __builtin_return_address(0)

// The last is what nvcc/rewriter/inline_cache.h puts in place of the first.
#define HOOKS_OF_KIND(kind, bytes)                                                      \
    void __tsan_##kind##bytes(const void* address) {                                    \
        on_word<bytes, AccessKind::kind>(address, CALLER);                              \
    }                                                                                   \
    void __tsan_unaligned_##kind##bytes(const void* address) {                          \
        on_word<bytes, AccessKind::kind>(address, CALLER);                              \
    }                                                                                   \
    void __tsan_volatile_##kind##bytes(const void* address) {                           \
        on_access(address, bytes, AccessKind::volatile_##kind);                         \
    }                                                                                   \
    void __tsan_unaligned_volatile_##kind##bytes(const void* address) {                 \
        on_access(address, bytes, AccessKind::volatile_##kind);                         \
    }                                                                                   \
    void cuda_emu_outside_##kind##bytes(std::size_t offset, unsigned slot) {            \
        cuda_emu::CachedRange& range = cuda_emu::cuda_emu_own_inline_cache[slot];       \
        if (!cuda_emu::record_in_slot<bytes>(range, offset, CALLER))                    \
            on_word<bytes, AccessKind::kind>(range.address_at(offset), CALLER, &range); \
    }
#define HOOKS(bytes) HOOKS_OF_KIND(read, bytes) HOOKS_OF_KIND(write, bytes)

#define ATOMIC_HOOK(T, bits, name)                                                \
    T __tsan_atomic##bits##_##name(volatile T* address, T value, int /*order*/) { \
        return host_atomic(CALLER, address, Operation::name, value);              \
    }
#define SWAP_HOOK(T, name)                                                                  \
    int name(volatile T* address, T* expected, T value, int /*order*/, int /*otherwise*/) { \
        const T wanted = *expected;                                                         \
        *expected = host_atomic(CALLER, address, Operation::swap_if, value, wanted);        \
        return *expected == wanted ? 1 : 0;                                                 \
    }
#define ATOMIC_HOOKS(T, bits)                                                            \
    T __tsan_atomic##bits##_load(const volatile T* address, int /*order*/) {             \
        return host_atomic(CALLER, address, Operation::load);                            \
    }                                                                                    \
    void __tsan_atomic##bits##_store(volatile T* address, T value, int /*order*/) {      \
        host_atomic(CALLER, address, Operation::store, value);                           \
    }                                                                                    \
    T __tsan_atomic##bits##_compare_exchange_val(volatile T* address, T wanted, T value, \
                                                 int /*order*/, int /*otherwise*/) {     \
        return host_atomic(CALLER, address, Operation::swap_if, value, wanted);          \
    }                                                                                    \
    SWAP_HOOK(T, __tsan_atomic##bits##_compare_exchange_strong)                          \
    SWAP_HOOK(T, __tsan_atomic##bits##_compare_exchange_weak)                            \
    ATOMIC_HOOK(T, bits, exchange)                                                       \
    ATOMIC_HOOK(T, bits, fetch_add)                                                      \
    ATOMIC_HOOK(T, bits, fetch_sub)                                                      \
    ATOMIC_HOOK(T, bits, fetch_and)                                                      \
    ATOMIC_HOOK(T, bits, fetch_or)                                                       \
    ATOMIC_HOOK(T, bits, fetch_xor)                                                      \
    ATOMIC_HOOK(T, bits, fetch_nand)

extern "C" {

void __tsan_init() {}

HOOKS(1)
HOOKS(2)
HOOKS(4)
HOOKS(8)
HOOKS(16)
void __tsan_read_range(const void* address, std::size_t bytes) {
    on_access(address, bytes, AccessKind::read);
}
void __tsan_write_range(const void* address, std::size_t bytes) {
    on_access(address, bytes, AccessKind::write);
}
void __tsan_vptr_read(const void* address) { on_access(address, sizeof(void*), AccessKind::read); }
void __tsan_vptr_update(const void* address, const void* table) {
    if (cuda_emu::running_worker != nullptr) cuda_emu::note_device_table(table);
    on_access(address, sizeof(void*), AccessKind::write);
}

ATOMIC_HOOKS(std::uint8_t, 8)
ATOMIC_HOOKS(std::uint16_t, 16)
ATOMIC_HOOKS(std::uint32_t, 32)
ATOMIC_HOOKS(std::uint64_t, 64)
ATOMIC_HOOKS(__uint128_t, 128)
void __tsan_atomic_thread_fence(int /*order*/) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
void __tsan_atomic_signal_fence(int /*order*/) {}

// cuda_emu/library_hooks.h sends this check of UBSan's here.
void cuda_emu_hook_misaligned(const void* failed, const void* address) {
    using namespace cuda_emu;
    keeping_floats<check_alignment>(static_cast<const AlignmentCheck*>(failed), address);
}
}
