// What a lesson's table shows under emulation, in place of times: the counts that its steps
// improve.
#pragma once

#include <cstdint>
#include <vector>

#if __has_include(<cuda_emu/counters.h>)
#include <cuda_emu/counters.h>
#endif

namespace starter {

// docs/profile.md explains them.
enum class Counter : std::uint8_t {
    global_requests,
    sectors,
    shared_passes,
    barriers,
    atomics,
    pageable_bytes,
    serial_bytes,
    global_atomics,
    atomic_conflicts,
};

inline const char* name_of(Counter counter) {
    constexpr const char* kNames[] = {"global requests", "sectors",        "shared passes",
                                      "barriers",        "atomics",        "pageable bytes",
                                      "serial bytes",    "global atomics", "atomic conflicts"};
    return kNames[static_cast<int>(counter)];
}

// What the emulator has counted since the last call, by Counter. The first call starts it counting.
inline std::vector<std::uint64_t> take_counts() {
#if __has_include(<cuda_emu/counters.h>)
    const cuda_emu::Counters all = cuda_emu::take_counters();
    return {all.global_loads.requests + all.global_stores.requests,
            all.global_loads.units + all.global_stores.units,
            all.shared_loads.units + all.shared_stores.units,
            all.barriers,
            all.atomics,
            all.pageable_bytes,
            all.bytes_to_device + all.bytes_to_host - all.overlappable_bytes,
            all.global_atomics,
            all.atomic_conflicts};
#else
    return {};
#endif
}

}  // namespace starter
