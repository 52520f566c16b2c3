// The size of the table that rewriter/inline_cache.h and the runtime share.
#pragma once

#include <cstddef>

namespace cuda_emu {

inline constexpr std::size_t kInlineKinds = 10;  // loads and stores of five sizes
inline constexpr std::size_t kInlineCacheSlotsOfKind = 128;
inline constexpr std::size_t kInlineCacheSlots = kInlineKinds * kInlineCacheSlotsOfKind;
inline constexpr std::size_t kInlineCacheSlotBytes = 32;

}  // namespace cuda_emu
