// What a profile holds, whether the emulator or a GPU has counted it. docs/profile.md explains each
// count.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "../arguments.h"

namespace tool::profile {

inline constexpr int kWarpLanes = 32;
inline constexpr int kSectorBytes = 32;
inline constexpr int kBankBytes = 4;
inline constexpr int kBanks = 32;

// In an example's offsets, each allocation starts at a multiple of this.
inline constexpr std::int64_t kAllocationSpacing = std::int64_t{1} << 40;

inline constexpr const char* kNoKernel =
    "The program launched no kernel, so there is nothing to profile.\n";

struct Access {
    const char* name;
    int index;  // in kAccesses, and in every array that has something for each access
    bool is_shared;
    bool is_load;
};

inline constexpr int kAccessCount = 4;
inline constexpr Access kAccesses[kAccessCount] = {{"global_load", 0, false, true},
                                                   {"global_store", 1, false, false},
                                                   {"shared_load", 2, true, true},
                                                   {"shared_store", 3, true, false}};

// A unit is a sector of global memory, or a pass over the banks of shared memory.
struct Traffic {
    double requests = 0;
    double units = 0;
    double least_units = 0;
    double bytes = 0;

    double waste() const { return units - least_units; }
};

struct Counts {
    Traffic traffic[kAccessCount];
    double steps = 0;
    double idle_lanes = 0;
    double absent_lanes = 0;
    double barriers = 0;
    double atomics = 0;
    double contended_atomics = 0;
    double most_atomics_on_one_address = 0;
};

// One request of one warp.
struct Example {
    int bytes = 1;  // for each lane
    double units = 0;
    double least_units = 0;
    bool takes_part[kWarpLanes] = {};
    std::int64_t offsets[kWarpLanes] = {};
};

struct Line {
    std::string file;
    double number = 0;
    Counts counts;
    Example worst[kAccessCount];

    std::string place() const { return formatted("%s:%.0f", file.c_str(), number); }
};

struct Kernel {
    std::string name;
    double launches = 0;
    double failed_launches = 0;
    double estimated_launches = 0;
    double interrupted_launches = 0;
    double blocks = 0;
    double warps = 0;
    int odd_block_threads = 0;
    Counts counts;
    std::vector<Line> lines;
};

struct Profile {
    double bytes_to_device = 0;
    double bytes_to_host = 0;
    std::vector<Kernel> kernels;
    bool is_estimate = false;
    bool is_interrupted = false;
};

}  // namespace tool::profile
