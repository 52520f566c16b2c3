// The hooks of a program that was compiled with AddressSanitizer's calls: under `make sanitize`, or
// by a compiler that is too old to tell volatile accesses from others.
#include "../base/messages.h"
#include "../base/sanitizers.h"
#include "accesses.h"

namespace cuda_emu {
namespace {

__attribute__((always_inline)) inline void on_address(const void* address, std::size_t bytes,
                                                      AccessKind kind) {
    on_access(address, bytes, kind);
    check_with_sanitizer(address, bytes, stores(kind), __builtin_return_address(0));
}

}  // namespace
}  // namespace cuda_emu

#ifdef __clang__
#define ADDRESS_HOOK(name) cuda_emu_hook_##name
#else
#define ADDRESS_HOOK(name) __asan_##name
#endif

#define ADDRESS_HOOKS(bytes)                                               \
    void ADDRESS_HOOK(load##bytes)(const void* address) {                  \
        cuda_emu::on_address(address, bytes, cuda_emu::AccessKind::read);  \
    }                                                                      \
    void ADDRESS_HOOK(store##bytes)(const void* address) {                 \
        cuda_emu::on_address(address, bytes, cuda_emu::AccessKind::write); \
    }

extern "C" {

ADDRESS_HOOKS(1)
ADDRESS_HOOKS(2)
ADDRESS_HOOKS(4)
ADDRESS_HOOKS(8)
ADDRESS_HOOKS(16)
void ADDRESS_HOOK(loadN)(const void* address, std::size_t bytes) {
    cuda_emu::on_address(address, bytes, cuda_emu::AccessKind::read);
}
void ADDRESS_HOOK(storeN)(const void* address, std::size_t bytes) {
    cuda_emu::on_address(address, bytes, cuda_emu::AccessKind::write);
}

#ifdef CUDA_EMU_SANITIZED

// Locals must stay on their thread's stack, and a leak is no mistake of CUDA's.
const char* __asan_default_options() {
    return "detect_stack_use_after_return=0:detect_leaks=0:allow_addr2line=1";
}

void __asan_on_error() {
    const cuda_emu::Worker* worker = cuda_emu::running_worker;
    const cuda_emu::HooksOff off;
    if (worker != nullptr) cuda_emu::note("error: in " + running_thread_text(*worker) + ":");
}
void __ubsan_on_report() { __asan_on_error(); }

#else

// The rest of what the instrumented code refers to.
void __asan_init() {}
void __asan_handle_no_return() {}
void __asan_before_dynamic_init(const char* /*file*/) {}
void __asan_after_dynamic_init() {}

#endif
}
