#include "host_buffers.h"

#include <algorithm>
#include <cstdint>

#include "../../include/cuda_emu/host_memory.h"
#include "../memory/host_blocks.h"
#include "call.h"

namespace cuda_emu {
namespace {

// The two ends of a copy.
thread_local Span told_ends[2];

// SIZE_MAX if that is not known.
std::size_t bytes_from(const void* pointer) {
    const Span block = host_block_at(pointer).span;
    std::size_t bytes = block.bytes > 0 ? block.bytes - block.offset_of(pointer) : SIZE_MAX;
    for (const Span& end : told_ends) {
        if (end.begin == pointer) bytes = std::min(bytes, end.bytes);
    }
    return bytes;
}

}  // namespace

void require_host_bytes(const std::string& role, const void* pointer, std::size_t bytes,
                        std::size_t slack_bytes) {
    const std::size_t left = bytes_from(pointer);
    if (bytes <= left || bytes - left <= slack_bytes) return;
    refuse_access(role + format(" is too small for %zu bytes: the host's buffer ends after %zu. "
                                "Check both sizes: malloc and CUDA count bytes, not elements",
                                bytes, left));
}

void forget_told_sizes() { told_ends[0] = told_ends[1] = {}; }

}  // namespace cuda_emu

void cuda_emu_tell_size(void* pointer, size_t bytes) {
    using namespace cuda_emu;
    const InsideRuntime inside;
    told_ends[1] = told_ends[0];
    told_ends[0] = span_of(pointer, bytes);
}
