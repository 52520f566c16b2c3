// How the lanes of a warp come together for one call of wmma, and what they must agree on.
#pragma once

#include <stdio.h>

#include <cstdint>

#include "../launch.h"
#include "../synchronize.h"

// For code that uses the pool. That lies on another thread's stack, which the checks would refuse.
#define CUDA_EMU_UNCHECKED __attribute__((no_sanitize("address", "thread"), noinline))

namespace cuda_emu::tiles {

inline constexpr unsigned kWholeWarp = 0xFFFFFFFF;

// Where the lanes put their elements for each other. It has room for the largest A and B.
struct Pool {
    static constexpr int kElements = (16 + 8) * 32;

    double values[kElements];
    int words[kElements];
};

struct Call {
    const char* function;
    CallSite site;
    // Of the tile in memory, if there is one.
    const void* address = nullptr;
    unsigned stride = 0;
    bool is_row_major = false;
};

CUDA_EMU_INLINE void wait_for_warp(CallSite site) {
    exchange(Exchange::wait, kWholeWarp, 0, 0, site);
}

template <typename... Values>
[[noreturn]] CUDA_EMU_UNCHECKED void fail(const Call& call, cudaError_t fault, const char* pattern,
                                          Values... values) {
    char what[300];
    snprintf(what, sizeof what, pattern, values...);
    fail_call(call.function, call.site, what, fault);
}

// Each lane makes one, and all use lane 0's. So the lanes must wait for each other again before
// any lets its own go.
struct WarpCollective {
    CUDA_EMU_INLINE explicit WarpCollective(const Call& call) : call(call) {}

    CUDA_EMU_UNCHECKED Pool& gather() {
        const auto present =
            static_cast<unsigned>(exchange(Exchange::ballot, kWholeWarp, 1, 0, call.site));
        if (present != kWholeWarp) {
            fail(call, cudaErrorIllegalInstruction,
                 "with only %d of its warp's 32 lanes. All of them must make the call: give the "
                 "block a multiple of 32 threads, and let none of a warp return before the others",
                 __builtin_popcount(present));
        }
        // NOLINTNEXTLINE(performance-no-int-to-ptr): an address, passed from lane to lane
        WarpCollective& first = *reinterpret_cast<WarpCollective*>(exchange(
            Exchange::shuffle, kWholeWarp, reinterpret_cast<std::uintptr_t>(this), 0, call.site));
        const Call& other = first.call;
        if (call.function != other.function || call.site.line != other.site.line) {
            fail(call, cudaErrorIllegalInstruction,
                 "but lane 0 of its warp called %s on line %d. All 32 lanes must come to the same "
                 "call",
                 other.function, other.site.line);
        }
        if (call.address != other.address || call.stride != other.stride ||
            call.is_row_major != other.is_row_major) {
            fail(call, cudaErrorIllegalInstruction,
                 "with another %s than lane 0 of its warp. A warp moves one tile together, so work "
                 "it out from the warp's number, such as threadIdx.x / 32",
                 call.address != other.address ? "pointer"
                 : call.stride != other.stride ? "leading dimension"
                                               : "layout");
        }
        return first.pool;
    }

    Call call;
    Pool pool;
};

}  // namespace cuda_emu::tiles
