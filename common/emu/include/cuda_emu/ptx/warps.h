// What the lanes of a warp do together, and the special registers.
#pragma once

#include "../synchronize.h"
#include "memory.h"

namespace cuda_emu::ptx {

using cuda_emu::exit_thread;

// `limits` holds the last lane that may be read, and above that which bits number a segment. The
// second result says whether the source was within them.
template <typename M>
CUDA_EMU_INLINE Vector<u32, 2> shuffle_lanes(u32 value, u32 given, u32 limits, u32 mask,
                                             CallSite site) {
    const u32 own = lane();
    const u32 step = given % 32;
    const u32 segment_bits = (limits >> 8U) % 32;
    const u32 limit = (own & segment_bits) | (limits % 32 & ~segment_bits);
    const u32 source = M::has("up")     ? own - step
                       : M::has("down") ? own + step
                       : M::has("bfly") ? own ^ step
                                        : (own & segment_bits) | (step & ~segment_bits);
    const bool is_within = M::has("up") ? own >= step + limit : source <= limit;
    return {{shuffle(mask, value, is_within ? source : own, site), is_within ? 1U : 0U}};
}

template <typename T>
CUDA_EMU_INLINE Vector<u32, 2> match_all(T value, u32 mask, CallSite site) {
    int are_same = 0;
    const u32 lanes = __match_all_sync(mask, value, &are_same, site);
    return {{lanes, as<u32>(are_same)}};
}

// The chosen lane, and whether that is this one.
CUDA_EMU_INLINE Vector<u32, 2> elect(u32 mask, CallSite site) {
    const auto chosen = static_cast<u32>(__builtin_ctz(__ballot_sync(mask, 1, site)));
    return {{chosen, chosen == lane() ? 1U : 0U}};
}

CUDA_EMU_INLINE u32 warp_number() {
    return (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) / 32;
}

// Blocks are dealt to the multiprocessors in turn.
CUDA_EMU_INLINE u32 multiprocessor_count() {
    int count = 1;
    cuda_emu_cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, 0);
    return as<u32>(count);
}
CUDA_EMU_INLINE u32 multiprocessor_number() {
    return (blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z)) %
           multiprocessor_count();
}

}  // namespace cuda_emu::ptx
