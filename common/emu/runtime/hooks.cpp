// The functions that the compiler calls before each load and store of a .cu file. compile.sh asks
// for AddressSanitizer's calls, and these answer them.
#include <cstdint>
#include <cstring>

#include "../include/cuda_emu/atomics.h"
#include "access.h"
#include "block.h"
#include "messages.h"

namespace cuda_emu {
namespace {

__attribute__((always_inline)) inline void check_in_kernel(const void* address, std::size_t bytes,
                                                           bool writes) {
    if (slice.stack.holds(address)) return;
    slice.trail += reinterpret_cast<std::uintptr_t>(address);
    if (--slice.accesses_left <= 0) end_slice();
    for (unsigned i = 0; i < owned.count; ++i) {
        if (owned.spans[i].holds(address, bytes)) return;
    }
    judge_access(address, bytes, writes);
}

__attribute__((always_inline)) inline void check(const void* address, std::size_t bytes,
                                                 bool writes) {
    if (running_kernel && bytes > 0) check_in_kernel(address, bytes, writes);
    check_with_sanitizer(address, bytes, writes, __builtin_return_address(0));
}

}  // namespace

void check_access(const void* address, std::size_t bytes, std::size_t alignment, bool writes) {
    if (running_kernel && (reinterpret_cast<std::uintptr_t>(address) & (alignment - 1)) != 0)
        fail_misaligned(address, alignment);
    check(address, bytes, writes);
}

}  // namespace cuda_emu

using cuda_emu::check;

#ifdef __clang__
#define HOOK(name) cuda_emu_hook_##name
#else
#define HOOK(name) __asan_##name
#endif

#define HOOKS_FOR(bytes)                                                          \
    void HOOK(load##bytes)(const void* address) { check(address, bytes, false); } \
    void HOOK(store##bytes)(const void* address) { check(address, bytes, true); }

extern "C" {

HOOKS_FOR(1)
HOOKS_FOR(2)
HOOKS_FOR(4)
HOOKS_FOR(8)
HOOKS_FOR(16)
void HOOK(loadN)(const void* address, std::size_t bytes) { check(address, bytes, false); }
void HOOK(storeN)(const void* address, std::size_t bytes) { check(address, bytes, true); }

void* cuda_emu_hook_memmove(void* to, const void* from, std::size_t bytes) {
    check(from, bytes, false);
    check(to, bytes, true);
    return std::memmove(to, from, bytes);
}
void* cuda_emu_hook_memcpy(void* to, const void* from, std::size_t bytes) {
    return cuda_emu_hook_memmove(to, from, bytes);
}
void* cuda_emu_hook_memset(void* to, int value, std::size_t bytes) {
    check(to, bytes, true);
    return std::memset(to, value, bytes);
}

#ifdef CUDA_EMU_SANITIZED

// Locals must stay on their thread's stack, and a leak is no mistake of CUDA's.
const char* __asan_default_options() {
    return "detect_stack_use_after_return=0:detect_leaks=0:allow_addr2line=1";
}

void __asan_on_error() {
    const bool in_kernel = cuda_emu::running_kernel;
    const cuda_emu::HostWork work;
    if (in_kernel) cuda_emu::note("error: in " + cuda_emu::running_thread_text() + ":");
}
void __ubsan_on_report() { __asan_on_error(); }

#else

// The rest of what the instrumented code refers to.
void __asan_init() {}
void __asan_handle_no_return() {}
void __asan_before_dynamic_init(const char* /*file*/) {}
void __asan_after_dynamic_init() {}

// The layout is the compilers'.
struct AlignmentCheck {
    const char* file;
    std::uint32_t line;
    std::uint32_t column;
    const void* type;
    unsigned char alignment_bits;
};
void __ubsan_handle_type_mismatch_v1(const AlignmentCheck* failed, const void* address) {
    if (cuda_emu::running_kernel)
        cuda_emu::fail_misaligned(address, std::size_t{1} << failed->alignment_bits);
}
void __ubsan_handle_alignment_assumption() {}

#endif
}
