// The inline cache for host code, so that a long loop, such as a reference product, needs no call
// for each access. Only the first thread gets one: any thread may have to flush it, and another's
// table could be gone by then.
#pragma once

#include <cstddef>

#include "range_cache.h"

namespace cuda_emu {

// A flush costs more than a short run of accesses gains, so a range is cached only now and then.
// The number is a prime, so that it is not always the same instruction of a loop.
inline constexpr unsigned kHostAccessesPerFill = 1021;
inline thread_local unsigned host_accesses_before_fill = kHostAccessesPerFill;

// Looks at the access, and then the cached range becomes all that is harmless around the address.
void access_and_cache_host_range(const void* address, std::size_t bytes, const void* code,
                                 AccessKind kind, CachedRange& range);

}  // namespace cuda_emu
