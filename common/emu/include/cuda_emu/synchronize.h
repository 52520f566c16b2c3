// Barriers, and what the lanes of a warp do together.
#pragma once

#include <cstdint>

#include "access.h"
#include "call_site.h"
#include "launch.h"

// It takes a CallSite in parts, which the compiler then has no need to put together in memory.
extern "C" void cuda_emu_barrier(const char* file, int line, int position) noexcept;

namespace cuda_emu {

struct Votes {
    int yes;
    int all;
};
Votes barrier_with_vote(bool vote, CallSite site);

enum class Exchange : unsigned char { wait, ballot, shuffle };

// Waits for the lanes in `mask`. A ballot returns their votes, and a shuffle lane `source`'s value.
std::uint64_t exchange(Exchange kind, unsigned mask, std::uint64_t value, unsigned source,
                       CallSite site) noexcept;

// Lets the warp's other lanes catch up, and returns those that came to this same place.
unsigned converge(CallSite site);

// Makes way for other threads soon, since this one seems to be waiting for them.
void spin();
// The same, at the top of a loop that reads volatile memory.
void begin_poll();

// To a thread it is a constant.
__attribute__((const)) unsigned lane() noexcept;

template <typename T>
T shuffle(unsigned mask, T value, unsigned source, CallSite site) {
    auto* bytes = reinterpret_cast<unsigned char*>(&value);
    for (std::size_t done = 0; done < sizeof(T); done += sizeof(std::uint64_t)) {
        std::uint64_t word = 0;
        const std::size_t count = sizeof(T) - done < sizeof word ? sizeof(T) - done : sizeof word;
        (__builtin_memcpy)(&word, bytes + done, count);
        word = exchange(Exchange::shuffle, mask, word, source, site);
        (__builtin_memcpy)(bytes + done, &word, count);
    }
    return value;
}

// Folds the values of the lanes in `mask`, lowest lane first: total = step(total, value, lane).
template <typename Total, typename T, typename Step>
Total fold_lanes(unsigned mask, T value, Total total, const Step& step, CallSite site) {
    const auto present = static_cast<unsigned>(exchange(Exchange::ballot, mask, 1, 0, site));
    for (unsigned source = 0; source < 32; ++source) {
        if ((present >> source & 1U) != 0)
            total = step(total, shuffle(mask, value, source, site), source);
    }
    return total;
}

// See keep_lanes_in_step in the rewriter.
template <typename T>
T in_step(T value, CallSite site) {
    if (in_kernel()) converge(site);
    return value;
}

// A shuffle works within groups of `width` lanes.
inline unsigned first_of_group(int width) { return lane() & ~static_cast<unsigned>(width - 1); }

}  // namespace cuda_emu

inline void __syncthreads(cuda_emu::CallSite site = {}) {
    cuda_emu_barrier(site.file, site.line, site.position);
}
inline int __syncthreads_count(int vote, cuda_emu::CallSite site = {}) {
    return cuda_emu::barrier_with_vote(vote != 0, site).yes;
}
inline int __syncthreads_or(int vote, cuda_emu::CallSite site = {}) {
    return __syncthreads_count(vote, site) != 0 ? 1 : 0;
}
inline int __syncthreads_and(int vote, cuda_emu::CallSite site = {}) {
    const cuda_emu::Votes votes = cuda_emu::barrier_with_vote(vote != 0, site);
    return votes.yes == votes.all ? 1 : 0;
}

inline void __threadfence() { cuda_emu::fence(true); }
inline void __threadfence_block() { cuda_emu::fence(false); }
inline void __threadfence_system() { cuda_emu::fence(true); }
inline void __nanosleep(unsigned /*nanoseconds*/) { cuda_emu::spin(); }

// Kernels of one stream never overlap here.
inline void cudaGridDependencySynchronize() {}
inline void cudaTriggerProgrammaticLaunchCompletion() {}

inline unsigned __activemask(cuda_emu::CallSite site = {}) { return cuda_emu::converge(site); }
inline void __syncwarp(unsigned mask = 0xFFFFFFFF, cuda_emu::CallSite site = {}) {
    cuda_emu::exchange(cuda_emu::Exchange::wait, mask, 0, 0, site);
}

inline unsigned __ballot_sync(unsigned mask, int vote, cuda_emu::CallSite site = {}) {
    return static_cast<unsigned>(
        cuda_emu::exchange(cuda_emu::Exchange::ballot, mask, vote != 0 ? 1 : 0, 0, site));
}
inline int __any_sync(unsigned mask, int vote, cuda_emu::CallSite site = {}) {
    return __ballot_sync(mask, vote, site) != 0 ? 1 : 0;
}
inline int __all_sync(unsigned mask, int vote, cuda_emu::CallSite site = {}) {
    return 1 - __any_sync(mask, vote == 0 ? 1 : 0, site);
}
inline int __uni_sync(unsigned mask, int vote, cuda_emu::CallSite site = {}) {
    return __all_sync(mask, vote, site) + 1 - __any_sync(mask, vote, site);
}

// The unary plus widens bool, char and short, as the toolkit's overloads do.
template <typename T>
auto __shfl_sync(unsigned mask, T value, int source, int width = 32, cuda_emu::CallSite site = {}) {
    return cuda_emu::shuffle(
        mask, +value, cuda_emu::first_of_group(width) + static_cast<unsigned>(source & (width - 1)),
        site);
}
template <typename T>
auto __shfl_up_sync(unsigned mask, T value, unsigned delta, int width = 32,
                    cuda_emu::CallSite site = {}) {
    const unsigned lane = cuda_emu::lane();
    return cuda_emu::shuffle(
        mask, +value,
        lane - cuda_emu::first_of_group(width) >= delta % 32 ? lane - delta % 32 : lane, site);
}
template <typename T>
auto __shfl_down_sync(unsigned mask, T value, unsigned delta, int width = 32,
                      cuda_emu::CallSite site = {}) {
    const unsigned source = cuda_emu::lane() + delta % 32;
    const unsigned end = cuda_emu::first_of_group(width) + static_cast<unsigned>(width);
    return cuda_emu::shuffle(mask, +value, source < end ? source : cuda_emu::lane(), site);
}
template <typename T>
auto __shfl_xor_sync(unsigned mask, T value, int flip, int width = 32,
                     cuda_emu::CallSite site = {}) {
    const unsigned source = cuda_emu::lane() ^ (static_cast<unsigned>(flip) % 32);
    const unsigned end = cuda_emu::first_of_group(width) + static_cast<unsigned>(width);
    return cuda_emu::shuffle(mask, +value, source < end ? source : cuda_emu::lane(), site);
}

// The forms from before Volta, which work on the lanes that get there together. As templates, they
// give way to a program's own functions of these names.
#define CUDA_EMU_OLD_VOTE(name)                             \
    template <typename = void>                              \
    auto name(int vote, cuda_emu::CallSite site = {}) {     \
        return name##_sync(__activemask(site), vote, site); \
    }
namespace cuda_emu {
// Since an argument needs converting to this, a program's own function of the same name wins.
template <typename T>
struct Converted {
    Converted(T given) : value(given) {}
    T value;
};
}  // namespace cuda_emu
#define CUDA_EMU_OLD_SHUFFLE(name, Lane)                                        \
    template <typename T>                                                       \
    auto name(T value, cuda_emu::Converted<Lane> lane, int width = 32,          \
              cuda_emu::CallSite site = {}) {                                   \
        return name##_sync(__activemask(site), value, lane.value, width, site); \
    }
CUDA_EMU_OLD_VOTE(__ballot)
CUDA_EMU_OLD_VOTE(__any)
CUDA_EMU_OLD_VOTE(__all)
CUDA_EMU_OLD_SHUFFLE(__shfl, int)
CUDA_EMU_OLD_SHUFFLE(__shfl_up, unsigned)
CUDA_EMU_OLD_SHUFFLE(__shfl_down, unsigned)
CUDA_EMU_OLD_SHUFFLE(__shfl_xor, int)
#undef CUDA_EMU_OLD_VOTE
#undef CUDA_EMU_OLD_SHUFFLE

template <typename T>
unsigned __match_any_sync(unsigned mask, T value, cuda_emu::CallSite site = {}) {
    const auto add = [value](unsigned same, T other, unsigned lane) {
        return __builtin_memcmp(&other, &value, sizeof value) == 0 ? same | 1U << lane : same;
    };
    return cuda_emu::fold_lanes(mask, value, 0U, add, site);
}
template <typename T>
unsigned __match_all_sync(unsigned mask, T value, int* all_same, cuda_emu::CallSite site = {}) {
    const unsigned same = __match_any_sync(mask, value, site);
    *all_same = same == __ballot_sync(mask, 1, site) ? 1 : 0;
    return *all_same != 0 ? mask : 0;
}

#define CUDA_EMU_REDUCE(name, T, start, step)                                                   \
    inline T __reduce_##name##_sync(unsigned mask, T value, cuda_emu::CallSite site = {}) {     \
        return cuda_emu::fold_lanes<T>(                                                         \
            mask, value, start, [](T a, T b, unsigned) { return static_cast<T>(step); }, site); \
    }
CUDA_EMU_REDUCE(add, int, 0, static_cast<unsigned>(a) + static_cast<unsigned>(b))
CUDA_EMU_REDUCE(add, unsigned, 0, a + b)
CUDA_EMU_REDUCE(min, int, value, b < a ? b : a)
CUDA_EMU_REDUCE(min, unsigned, value, b < a ? b : a)
CUDA_EMU_REDUCE(max, int, value, b > a ? b : a)
CUDA_EMU_REDUCE(max, unsigned, value, b > a ? b : a)
CUDA_EMU_REDUCE(and, unsigned, value, (a & b))
CUDA_EMU_REDUCE(or, unsigned, 0, a | b)
CUDA_EMU_REDUCE(xor, unsigned, 0, a ^ b)
#undef CUDA_EMU_REDUCE
