// The size of the table that rewriter/inline_windows.h and the runtime share.
#pragma once

#include <cstddef>

namespace cuda_emu {

inline constexpr std::size_t kInlineKinds = 10;  // loads and stores of five sizes
inline constexpr std::size_t kInlineWindowsOfKind = 128;
inline constexpr std::size_t kInlineWindows = kInlineKinds * kInlineWindowsOfKind;
inline constexpr std::size_t kInlineWindowBytes = 16;

}  // namespace cuda_emu
