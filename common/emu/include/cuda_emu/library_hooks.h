// nvcc reads it ahead of every source file. It starts the runtime, and has the assembler send some
// calls there, which works even for those that the compiler or another header makes.
#pragma once

#include "startup.h"

#ifdef CUDA_EMU_SANITIZED
#include <sanitizer/asan_interface.h>
#endif

// A constructor of the runtime's own would not do: on macOS, priorities count only within a file.
__attribute__((constructor(101))) static void cuda_emu_start_first() {
    unsigned flags = 0;
#ifdef CUDA_EMU_TRIAL
    flags |= cuda_emu::kIsTrial;
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
    flags |= cuda_emu::kHasPerThreadDefaultStream;
#endif
#ifdef CUDA_EMU_ADDRESS_HOOKS
    flags |= cuda_emu::kLacksSomeHooks;
#endif
#ifdef CUDA_EMU_SANITIZED
    static const cuda_emu::Sanitizer sanitizer = {
        __sanitizer_print_stack_trace,  __asan_poison_memory_region, __asan_unpoison_memory_region,
        __asan_region_is_poisoned,      __asan_report_error,         __sanitizer_start_switch_fiber,
        __sanitizer_finish_switch_fiber};
    cuda_emu_start(flags, &sanitizer);
#else
    cuda_emu_start(flags, nullptr);
#endif
}

__attribute__((destructor(101))) static void cuda_emu_unload_last() { cuda_emu_unload(); }

#define CUDA_EMU_TEXT(words) #words
#define CUDA_EMU_SYMBOL(prefix, name) CUDA_EMU_TEXT(prefix) #name
#define CUDA_EMU_SEND(name, hook)                                                      \
    __asm__(".set " CUDA_EMU_SYMBOL(__USER_LABEL_PREFIX__, name) ", " CUDA_EMU_SYMBOL( \
        __USER_LABEL_PREFIX__, cuda_emu_hook_##hook))

CUDA_EMU_SEND(memcpy, memcpy);
CUDA_EMU_SEND(memmove, memmove);
CUDA_EMU_SEND(memset, memset);
CUDA_EMU_SEND(memcmp, memcmp);
CUDA_EMU_SEND(frexp, frexp);
CUDA_EMU_SEND(frexpf, frexpf);
CUDA_EMU_SEND(modf, modf);
CUDA_EMU_SEND(modff, modff);
CUDA_EMU_SEND(remquo, remquo);
CUDA_EMU_SEND(remquof, remquof);
#if defined(__clang__) && defined(__linux__)  // g++ makes their stores itself
CUDA_EMU_SEND(sincos, sincos);
CUDA_EMU_SEND(sincosf, sincosf);
#endif
CUDA_EMU_SEND(fread, fread);
CUDA_EMU_SEND(fwrite, fwrite);
CUDA_EMU_SEND(pthread_create, pthread_create);
CUDA_EMU_SEND(sem_post, sem_post);
CUDA_EMU_SEND(_exit, exit);
CUDA_EMU_SEND(_Exit, exit);
#ifdef _WIN32
// A DLL's function is called through a pointer.
CUDA_EMU_SEND(__imp_ExitProcess, exit_pointer);
CUDA_EMU_SEND(__imp_CreateThread, create_thread_pointer);
CUDA_EMU_SEND(__imp_ReleaseSemaphore, release_semaphore_pointer);
CUDA_EMU_SEND(__imp_SetEvent, set_event_pointer);
#endif

#if defined(__CUDACC__) && defined(__linux__)
CUDA_EMU_SEND(__stack_chk_fail, smashed_stack);
#endif

// The runtime cannot have these by their own names, which a sanitizer's library may have too.
#ifndef CUDA_EMU_SANITIZED
CUDA_EMU_SEND(__ubsan_handle_type_mismatch_v1, misaligned);
CUDA_EMU_SEND(__ubsan_handle_float_cast_overflow, cast);
CUDA_EMU_SEND(__ubsan_handle_shift_out_of_bounds, shift);
CUDA_EMU_SEND(__ubsan_handle_alignment_assumption, nothing);
#endif
#if defined(CUDA_EMU_ADDRESS_HOOKS) && !defined(CUDA_EMU_SANITIZED)
CUDA_EMU_SEND(__asan_init, nothing);
CUDA_EMU_SEND(__asan_handle_no_return, nothing);
CUDA_EMU_SEND(__asan_before_dynamic_init, nothing);
CUDA_EMU_SEND(__asan_after_dynamic_init, nothing);
#endif
#if defined(CUDA_EMU_ADDRESS_HOOKS) && !defined(__clang__)
#define CUDA_EMU_SEND_BOTH(bytes)                   \
    CUDA_EMU_SEND(__asan_load##bytes, load##bytes); \
    CUDA_EMU_SEND(__asan_store##bytes, store##bytes)
CUDA_EMU_SEND_BOTH(1);
CUDA_EMU_SEND_BOTH(2);
CUDA_EMU_SEND_BOTH(4);
CUDA_EMU_SEND_BOTH(8);
CUDA_EMU_SEND_BOTH(16);
CUDA_EMU_SEND_BOTH(N);
#undef CUDA_EMU_SEND_BOTH
#endif

#undef CUDA_EMU_SEND
#undef CUDA_EMU_SYMBOL
#undef CUDA_EMU_TEXT

// std::copy and std::fill use these, and for a known size g++ would put code with no hook in their
// place.
#ifndef __clang__
extern "C" void* cuda_emu_hook_memmove(void* to, const void* from, __SIZE_TYPE__ bytes);
extern "C" void* cuda_emu_hook_memset(void* to, int value, __SIZE_TYPE__ bytes);
extern "C" void* cuda_emu_hook_memcpy(void* to, const void* from, __SIZE_TYPE__ bytes);
// A word's copy becomes a load and a store, which have hooks.
__attribute__((always_inline)) inline void* cuda_emu_memcpy(void* to, const void* from,
                                                            __SIZE_TYPE__ bytes) {
    return __builtin_constant_p(bytes) && bytes <= 8 && (bytes & (bytes - 1)) == 0
               ? __builtin_memcpy(to, from, bytes)
               : cuda_emu_hook_memcpy(to, from, bytes);
}
// Our own headers put the name in brackets, where they want no hook.
#define __builtin_memcpy(...) cuda_emu_memcpy(__VA_ARGS__)
#define __builtin_memmove cuda_emu_hook_memmove
#define __builtin_memset cuda_emu_hook_memset
#endif
