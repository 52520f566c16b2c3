// How the runtime learns the sizes of the host's own buffers. It keeps to C++11.
#pragma once

#include <stddef.h>

extern "C" {

// From allocator.h. `room` is what the allocator has set aside, which is at least `bytes`.
void cuda_emu_add_host_block(const void* block, size_t room, size_t bytes);
void cuda_emu_remove_host_block(const void* block, size_t room);

// From sized_calls.h, for this thread's next call of the API: at most so many bytes follow there.
void cuda_emu_tell_size(void* pointer, size_t bytes);
}
