// Copies that a group's threads share, and that end at some time up to the group's wait for them.
#pragma once

#include "../cooperative_groups.h"

CUDA_EMU_BOTH_SIDES_BEGIN
namespace cooperative_groups::__v1 {

// As on a GPU, only aligned words that go to shared memory are copied in the background.
template <typename Group, typename T>
CUDA_EMU_INLINE void memcpy_async(const Group& group, T* to, const T* from, size_t bytes) {
    char* destination = reinterpret_cast<char*>(to);
    const char* source = reinterpret_cast<const char*>(from);
    const size_t odd_bits =
        reinterpret_cast<uintptr_t>(to) | reinterpret_cast<uintptr_t>(from) | bytes;
    const size_t piece = odd_bits % 16 == 0 ? 16 : odd_bits % 4 == 0 ? 4 : 1;
    const bool is_in_background = piece > 1 && __isShared(to) != 0;
    for (size_t done = group.thread_rank() * piece; done < bytes; done += group.size() * piece) {
        if (is_in_background) {
            __pipeline_memcpy_async(destination + done, source + done, piece);
        } else {
            memcpy(destination + done, source + done, piece);
        }
    }
    __pipeline_commit();
}

// This form counts elements, and copies as many as both sides have.
template <typename Group, typename T>
CUDA_EMU_INLINE void memcpy_async(const Group& group, T* to, size_t room, const T* from,
                                  size_t count) {
    memcpy_async(group, to, from, (count < room ? count : room) * sizeof(T));
}

// For all but the latest `Stage` copies.
template <unsigned Stage, typename Group>
void wait_prior(const Group& group, cuda_emu::CallSite site = {}) {
    __pipeline_wait_prior(Stage);
    group.sync(site);
}

template <typename Group>
void wait(const Group& group, cuda_emu::CallSite site = {}) {
    wait_prior<0>(group, site);
}

}  // namespace cooperative_groups::__v1
CUDA_EMU_BOTH_SIDES_END
