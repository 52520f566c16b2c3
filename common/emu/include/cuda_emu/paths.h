// Marks that the rewriter puts on device code's loops and branches. By them the profile tells which
// lanes of a warp come to an access together.
#pragma once

#include "access.h"

namespace cuda_emu {

// nvcc can join the accesses of several turns of a loop that it unrolls.
enum class PathMark : unsigned char { enter_loop, enter_unrolled_loop, turn, leave_loop, branch };

// To the program it is a constant, whose reads need no hook.
#ifdef CUDA_EMU_REWRITING
extern const CUDA_EMU_SMALL_PER_THREAD bool follows_paths;
#else
extern CUDA_EMU_SMALL_PER_THREAD bool follows_paths;
#endif

void hear_mark(PathMark mark);

CUDA_EMU_INLINE void mark_path(PathMark mark) {
    if (__builtin_expect(static_cast<long>(follows_paths), 0) != 0) hear_mark(mark);
}

struct MarkedLoop {
    CUDA_EMU_INLINE explicit MarkedLoop(PathMark entry) { mark_path(entry); }
    MarkedLoop(const MarkedLoop&) = delete;
    MarkedLoop& operator=(const MarkedLoop&) = delete;
    CUDA_EMU_INLINE ~MarkedLoop() { mark_path(PathMark::leave_loop); }
};

}  // namespace cuda_emu
