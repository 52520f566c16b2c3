#include "fiber.h"

#include <cstdint>

#include "../base/messages.h"
#include "../base/system.h"
#include "worker.h"

#ifdef __APPLE__
#define ASSEMBLY_FUNCTION(name) ".text\n.p2align 4\n.globl _" #name "\n_" #name ":\n"
#else
#define ASSEMBLY_FUNCTION(name) ".text\n.p2align 4\n.globl " #name "\n" #name ":\n"
#endif

// Where a new fiber's first switch returns to. It jumps to the entry with a null return address,
// which ends a debugger's backtrace.
extern "C" void cuda_emu_begin();

#if defined(__x86_64__)

// It ends in a jump, since the processor expects a return to go back to the same call.
constexpr int kFrameWords = 7;
constexpr int kEntryWord = 4;  // rbx
constexpr int kFramePointerWord = 5;
constexpr int kReturnWord = 6;
asm(ASSEMBLY_FUNCTION(cuda_emu_switch) R"(
    push %rbp
    push %rbx
    push %r12
    push %r13
    push %r14
    push %r15
    mov %rsp, (%rdi)
    mov %rsi, %rsp
    pop %r15
    pop %r14
    pop %r13
    pop %r12
    pop %rbx
    pop %rbp
    pop %rax
    jmp *%rax
)" ASSEMBLY_FUNCTION(cuda_emu_begin) R"(
    push $0
    jmp *%rbx
)");

#elif defined(__aarch64__)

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
#error "the CPU emulator runs on x86-64 and AArch64 only"
#endif

namespace cuda_emu {
namespace {

constexpr std::size_t kGuardBytes = std::size_t{128} << 10U;

Fiber make_fiber() {
    // An odd number of pages, or the stacks would fight over the same few entries of the TLB.
    const Span memory = map_pages(kGuardBytes + kStackBytes + page_bytes(), true);
    if (memory.bytes == 0 || !set_accessible({memory.begin, kGuardBytes}, false)) {
        stop(
            "the system has no memory left for a thread's stack: use smaller blocks, or raise "
            "`ulimit -v`");
    }
    return {memory.begin + kGuardBytes};
}

}  // namespace

Fiber Fibers::start(void (*entry)()) {
    const HooksOff off;
    if (spare_.empty()) spare_.push_back(make_fiber());
    const auto [stack, left_at] = spare_.back();
    spare_.pop_back();
    if (left_at != nullptr) permit(left_at, kStackBytes - span_of(stack, 0).offset_of(left_at));
    // Stacks that all began at the same place in a page would fight over the same cache sets.
    char* top = stack + kStackBytes - reinterpret_cast<std::uintptr_t>(stack) / 4096 % 64 * 320;
    using Word = void (*)();
    Word* frame = reinterpret_cast<Word*>(top) - kFrameWords;
    frame[kEntryWord] = entry;
    frame[kReturnWord] = cuda_emu_begin;
    frame[kFramePointerWord] = nullptr;
    return {stack, static_cast<void*>(frame)};
}

}  // namespace cuda_emu
