// The program counts on some hooks to keep floating-point registers that a call on Linux may
// change: see nvcc/rewriter/hook_models.h. The shortcuts of those hooks have no use for such
// registers, and all else that they do goes through here.
#pragma once

namespace cuda_emu {

// Windows' convention has the compiler save them.
template <auto Function, typename... Arguments>
#ifdef __x86_64__
__attribute__((ms_abi))
#endif
__attribute__((noinline)) void keeping_floats(Arguments... arguments) {
    Function(arguments...);
}

}  // namespace cuda_emu
