// The functions that the compiler calls before each load and store. compile.sh asks for
// ThreadSanitizer's calls, and these answer them in its place.
#include <cstdint>
#include <mutex>

#include "../base/messages.h"
#include "../base/settings.h"
#include "accesses.h"
#include "team.h"

#ifndef CUDA_EMU_SANITIZED

namespace cuda_emu {
namespace {

// The compiler leaves the operations of std::atomic to the hooks as well.
template <typename T, typename Change>
T change_atomically(volatile T* address, const Change& change) {
    if constexpr (sizeof(T) > sizeof(std::uint64_t)) {  // for which the compiler needs a library
        static std::mutex mutex;
        const std::lock_guard lock(mutex);
        const T old = *address;
        if (change(old) != old) *address = change(old);
        return old;
    } else {
        T old = __atomic_load_n(address, __ATOMIC_SEQ_CST);
        while (static_cast<T>(change(old)) != old &&
               !__atomic_compare_exchange_n(address, &old, change(old), true, __ATOMIC_SEQ_CST,
                                            __ATOMIC_SEQ_CST)) {
        }
        return old;
    }
}

// Host code is heard after the operation, so that it never sees a flag that the tools have not. A
// kernel has these only to guard its static variables, which are no concern of the tools.
template <typename T, typename Change>
__attribute__((always_inline)) inline T host_atomic(const volatile T* address, AccessKind kind,
                                                    const Change& change) {
    if (running_worker == nullptr) on_access(address, sizeof(T), kind);
    const T old = change_atomically(const_cast<volatile T*>(address), change);
    if (running_worker == nullptr && !stores(kind)) on_access(address, sizeof(T), kind);
    return old;
}

}  // namespace
}  // namespace cuda_emu

using cuda_emu::AccessKind;
using cuda_emu::host_atomic;
using cuda_emu::on_access;

#define HOOK(kind, bytes)                                      \
    void __tsan_##kind##bytes(const void* address) {           \
        on_access<bytes>(address, bytes, AccessKind::kind);    \
    }                                                          \
    void __tsan_unaligned_##kind##bytes(const void* address) { \
        on_access<bytes>(address, bytes, AccessKind::kind);    \
    }
#define HOOKS(kind) HOOK(kind, 1) HOOK(kind, 2) HOOK(kind, 4) HOOK(kind, 8) HOOK(kind, 16)

// What rewriter/inline_windows.h puts in place of a plain hook.
#define OUTSIDE(kind, bytes)                                                           \
    void cuda_emu_outside_##kind##bytes(std::size_t offset, unsigned slot) {           \
        cuda_emu::Window& window = cuda_emu::cuda_emu_inline_windows[slot];            \
        on_access<bytes>(window.address_at(offset), bytes, AccessKind::kind, &window); \
    }
#define OUTSIDES(kind) \
    OUTSIDE(kind, 1) OUTSIDE(kind, 2) OUTSIDE(kind, 4) OUTSIDE(kind, 8) OUTSIDE(kind, 16)

#define ATOMIC_HOOK(T, name, result)                                                        \
    T name(volatile T* address, T value, int /*order*/) {                                   \
        return host_atomic(address, AccessKind::atomic_update,                              \
                           [&]([[maybe_unused]] T old) { return static_cast<T>(result); }); \
    }
#define SWAP_HOOK(T, name)                                                                  \
    int name(volatile T* address, T* expected, T value, int /*order*/, int /*otherwise*/) { \
        const T wanted = *expected;                                                         \
        *expected = host_atomic(address, AccessKind::atomic_choice,                         \
                                [&](T old) { return old == wanted ? value : old; });        \
        return *expected == wanted ? 1 : 0;                                                 \
    }
#define ATOMIC_HOOKS(T, bits)                                                               \
    T __tsan_atomic##bits##_load(const volatile T* address, int /*order*/) {                \
        return host_atomic(address, AccessKind::volatile_read, [](T old) { return old; });  \
    }                                                                                       \
    void __tsan_atomic##bits##_store(volatile T* address, T value, int /*order*/) {         \
        host_atomic(address, AccessKind::volatile_write, [&](T /*old*/) { return value; }); \
    }                                                                                       \
    T __tsan_atomic##bits##_compare_exchange_val(volatile T* address, T wanted, T value,    \
                                                 int /*order*/, int /*otherwise*/) {        \
        return host_atomic(address, AccessKind::atomic_choice,                              \
                           [&](T old) { return old == wanted ? value : old; });             \
    }                                                                                       \
    SWAP_HOOK(T, __tsan_atomic##bits##_compare_exchange_strong)                             \
    SWAP_HOOK(T, __tsan_atomic##bits##_compare_exchange_weak)                               \
    ATOMIC_HOOK(T, __tsan_atomic##bits##_exchange, value)                                   \
    ATOMIC_HOOK(T, __tsan_atomic##bits##_fetch_add, old + value)                            \
    ATOMIC_HOOK(T, __tsan_atomic##bits##_fetch_sub, old - value)                            \
    ATOMIC_HOOK(T, __tsan_atomic##bits##_fetch_and, (old & value))                          \
    ATOMIC_HOOK(T, __tsan_atomic##bits##_fetch_or, old | value)                             \
    ATOMIC_HOOK(T, __tsan_atomic##bits##_fetch_xor, old ^ value)                            \
    ATOMIC_HOOK(T, __tsan_atomic##bits##_fetch_nand, ~(old & value))

extern "C" {

void __tsan_init() { cuda_emu::sees_every_access = true; }

HOOKS(read)
HOOKS(write)
OUTSIDES(read)
OUTSIDES(write)
HOOKS(volatile_read)
HOOKS(volatile_write)
void __tsan_read_range(const void* address, std::size_t bytes) {
    on_access(address, bytes, AccessKind::read);
}
void __tsan_write_range(const void* address, std::size_t bytes) {
    on_access(address, bytes, AccessKind::write);
}
void __tsan_vptr_read(const void* address) { on_access(address, sizeof(void*), AccessKind::read); }
void __tsan_vptr_update(const void* address, const void* /*table*/) {
    on_access(address, sizeof(void*), AccessKind::write);
}

ATOMIC_HOOKS(std::uint8_t, 8)
ATOMIC_HOOKS(std::uint16_t, 16)
ATOMIC_HOOKS(std::uint32_t, 32)
ATOMIC_HOOKS(std::uint64_t, 64)
ATOMIC_HOOKS(__uint128_t, 128)
void __tsan_atomic_thread_fence(int /*order*/) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
void __tsan_atomic_signal_fence(int /*order*/) {}

// These answer two of UBSan's checks. The layouts are the compilers'.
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

void __ubsan_handle_type_mismatch_v1(const AlignmentCheck* failed, const void* address) {
    if (cuda_emu::Worker* worker = cuda_emu::running_worker)
        cuda_emu::require_alignment(*worker, address, std::size_t{1} << failed->alignment_bits);
}
void __ubsan_handle_alignment_assumption() {}

// Only a note, since a rotation by 0 shifts by the whole width and comes out the same either way.
void __ubsan_handle_shift_out_of_bounds(const CheckedPlace* place) {
    thread_local const CheckedPlace* last = nullptr;
    cuda_emu::Worker* worker = cuda_emu::running_worker;
    if (worker == nullptr || std::exchange(last, place) == place) return;
    const cuda_emu::HooksOff off;
    cuda_emu::await_earlier_blocks(*worker);
    cuda_emu::note_once(cuda_emu::format(
        "note: kernel '%s' shifts a number by its whole width or more, or by less than 0, at "
        "%s:%u. "
        "C++ leaves that undefined: a GPU shifts every bit out, and a CPU does not, so the results "
        "may differ. Test the count first, or shift a wider type.",
        worker->grid->name, place->file, place->line));
}
}

#endif
