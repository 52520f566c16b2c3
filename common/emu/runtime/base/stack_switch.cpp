#include "stack_switch.h"

#include <cstdint>

// Stacks begin at multiples of kSpacingBytes.
#ifdef _WIN32
#include "windows/stacks.h"
constexpr std::size_t kSpacingBytes = 65536;
#else
constexpr std::size_t kSpacingBytes = 4096;
#endif

#ifdef __APPLE__
#define ASSEMBLY_FUNCTION(name) ".text\n.p2align 4\n.globl _" #name "\n_" #name ":\n"
#else
#define ASSEMBLY_FUNCTION(name) ".text\n.p2align 4\n.globl " #name "\n" #name ":\n"
#endif

#if defined(_WIN64) && defined(__x86_64__)

// A call must keep more registers here. And the thread's record, at %gs, holds the bounds of its
// stack, by which Windows grows it and unwinds it.
constexpr int kFrameWords = 33;
constexpr int kFloorWord = 20;
constexpr int kLimitWord = 21;
constexpr int kBaseWord = 22;
constexpr int kHandlersWord = 23;
constexpr int kEntryWord = 30;  // rbx
constexpr int kFramePointerWord = 31;
constexpr int kReturnWord = 32;
asm(ASSEMBLY_FUNCTION(cuda_emu_switch) R"(
    .irp register, rbp, rbx, rdi, rsi, r12, r13, r14, r15
    push %\register
    .endr
    .irp offset, 0, 8, 16, 0x1478
    pushq %gs:\offset
    .endr
    sub $160, %rsp
    .irp number, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    movups %xmm\number, (\number - 6) * 16(%rsp)
    .endr
    mov %rsp, (%rcx)
    mov %rdx, %rsp
    mov %r8, %rax
    .irp number, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    movups (\number - 6) * 16(%rsp), %xmm\number
    .endr
    add $160, %rsp
    .irp offset, 0x1478, 16, 8, 0
    popq %gs:\offset
    .endr
    .irp register, r15, r14, r13, r12, rsi, rdi, rbx, rbp, rcx
    pop %\register
    .endr
    jmp *%rcx
)" ASSEMBLY_FUNCTION(cuda_emu_begin) R"(
    sub $32, %rsp
    push $0
    jmp *%rbx
)");

#elif defined(__x86_64__)

// It ends in a jump, since the processor expects a return to go back to the same call. A barrier
// keeps two floating-point registers too: see nvcc/rewriter/hook_models.h.
constexpr int kFrameWords = 11;
constexpr int kEntryWord = 8;  // rbx
constexpr int kFramePointerWord = 9;
constexpr int kReturnWord = 10;
asm(ASSEMBLY_FUNCTION(cuda_emu_switch) R"(
    push %rbp
    push %rbx
    push %r12
    push %r13
    push %r14
    push %r15
    sub $32, %rsp
    movups %xmm14, (%rsp)
    movups %xmm15, 16(%rsp)
    mov %rsp, (%rdi)
    movups (%rsi), %xmm14
    movups 16(%rsi), %xmm15
    lea 32(%rsi), %rsp
    pop %r15
    pop %r14
    pop %r13
    pop %r12
    pop %rbx
    pop %rbp
    pop %rcx
    mov %rdx, %rax
    jmp *%rcx
)" ASSEMBLY_FUNCTION(cuda_emu_begin) R"(
    push $0
    jmp *%rbx
)");

#elif defined(__aarch64__) && !defined(_WIN32)

constexpr int kFrameWords = 20;
constexpr int kEntryWord = 0;  // x19
constexpr int kFramePointerWord = 10;
constexpr int kReturnWord = 11;  // x30
asm(ASSEMBLY_FUNCTION(cuda_emu_switch) R"(
    stp x19, x20, [sp, #-160]!
    stp x21, x22, [sp, #16]
    stp x23, x24, [sp, #32]
    stp x25, x26, [sp, #48]
    stp x27, x28, [sp, #64]
    stp x29, x30, [sp, #80]
    stp d8, d9, [sp, #96]
    stp d10, d11, [sp, #112]
    stp d12, d13, [sp, #128]
    stp d14, d15, [sp, #144]
    mov x9, sp
    str x9, [x0]
    mov sp, x1
    mov x0, x2
    ldp x21, x22, [sp, #16]
    ldp x23, x24, [sp, #32]
    ldp x25, x26, [sp, #48]
    ldp x27, x28, [sp, #64]
    ldp x29, x30, [sp, #80]
    ldp d8, d9, [sp, #96]
    ldp d10, d11, [sp, #112]
    ldp d12, d13, [sp, #128]
    ldp d14, d15, [sp, #144]
    ldp x19, x20, [sp], #160
    ret
)" ASSEMBLY_FUNCTION(cuda_emu_begin) R"(
    mov x30, xzr
    mov x16, x19
    br x16
)");

#else
#error "the CPU emulator runs on x86-64, and on AArch64 under Linux or macOS"
#endif

namespace cuda_emu {

void* prepare_stack(const Span& stack, void (*entry)(), [[maybe_unused]] void* left_at) {
    // Stacks that all began at the same place in a page would fight over the same cache sets.
    const auto place = reinterpret_cast<std::uintptr_t>(stack.begin) / kSpacingBytes % 64 * 320;
    auto* frame = reinterpret_cast<std::uintptr_t*>(stack.end() - place) - kFrameWords;
    const auto word = [](auto* address) { return reinterpret_cast<std::uintptr_t>(address); };
#ifdef _WIN32
    frame[kFloorWord] = word(stack.begin);
    frame[kLimitWord] = left_at != nullptr ? static_cast<std::uintptr_t*>(left_at)[kLimitWord]
                                           : word(first_limit_of(stack));
    frame[kBaseWord] = word(stack.end());
    frame[kHandlersWord] = UINTPTR_MAX;  // there are none
#endif
    frame[kEntryWord] = word(entry);
    frame[kReturnWord] = word(cuda_emu_begin);
    frame[kFramePointerWord] = 0;
    return frame;
}

}  // namespace cuda_emu
