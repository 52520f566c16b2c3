// Marks that the rewriter puts on device code's loops and branches. By them the profile tells which
// lanes of a warp come to an access together.
#pragma once

#include "access.h"

extern "C" void cuda_emu_record_mark(unsigned char mark) noexcept;

namespace cuda_emu {

// nvcc can join the accesses of several iterations of a loop that it unrolls.
enum class ControlFlowMark : unsigned char {
    enter_loop,
    enter_unrolled_loop,
    iteration,
    leave_loop,
    branch
};

// To the program it is a constant, whose reads need no hook.
#ifdef CUDA_EMU_REWRITING
extern const CUDA_EMU_SMALL_PER_THREAD bool traces_control_flow;
#else
extern CUDA_EMU_SMALL_PER_THREAD bool traces_control_flow;
#endif

CUDA_EMU_INLINE void mark_control_flow(ControlFlowMark mark) {
    if (__builtin_expect(static_cast<long>(traces_control_flow), 0) != 0)
        cuda_emu_record_mark(static_cast<unsigned char>(mark));
}

struct MarkedLoop {
    CUDA_EMU_INLINE explicit MarkedLoop(ControlFlowMark entry) { mark_control_flow(entry); }
    MarkedLoop(const MarkedLoop&) = delete;
    MarkedLoop& operator=(const MarkedLoop&) = delete;
    CUDA_EMU_INLINE ~MarkedLoop() { mark_control_flow(ControlFlowMark::leave_loop); }
};

}  // namespace cuda_emu
