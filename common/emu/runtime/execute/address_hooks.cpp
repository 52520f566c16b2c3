// The hooks of a program that was compiled with AddressSanitizer's calls: under `make sanitize`, or
// by a compiler that is too old to tell volatile accesses from others.
#include "../base/findings.h"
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

#define ADDRESS_HOOKS(bytes)                                               \
    void cuda_emu_hook_load##bytes(const void* address) {                  \
        cuda_emu::on_address(address, bytes, cuda_emu::AccessKind::read);  \
    }                                                                      \
    void cuda_emu_hook_store##bytes(const void* address) {                 \
        cuda_emu::on_address(address, bytes, cuda_emu::AccessKind::write); \
    }

extern "C" {

ADDRESS_HOOKS(1)
ADDRESS_HOOKS(2)
ADDRESS_HOOKS(4)
ADDRESS_HOOKS(8)
ADDRESS_HOOKS(16)
void cuda_emu_hook_loadN(const void* address, std::size_t bytes) {
    cuda_emu::on_address(address, bytes, cuda_emu::AccessKind::read);
}
void cuda_emu_hook_storeN(const void* address, std::size_t bytes) {
    cuda_emu::on_address(address, bytes, cuda_emu::AccessKind::write);
}

void cuda_emu_hook_nothing() {}

// Locals must stay on their thread's stack, and a leak is no mistake of CUDA's.
const char* __asan_default_options() {
    return "detect_stack_use_after_return=0:detect_leaks=0:allow_addr2line=1";
}

// The sanitizer has found a mistake, and is about to describe it.
void __asan_on_error() {
    const cuda_emu::Worker* worker = cuda_emu::running_worker;
    const cuda_emu::HooksOff off;
    const cuda_emu::InsideRuntime inside;
    report_mistake(cuda_emu::kSanitizer,
                   "a sanitizer found a mistake in " +
                       (worker != nullptr ? running_thread_text(*worker) : "host code") + ":",
                   worker != nullptr ? worker->grid->name : nullptr);
}
void __ubsan_on_report() { __asan_on_error(); }
}
