// Counts how well each instruction of each kernel uses memory and a warp's lanes.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "../../../include/cuda_emu/counters.h"
#include "request_costs.h"
#include "warp_requests.h"

namespace cuda_emu {

inline constexpr Traffic Counters::* kTraffics[] = {
    &Counters::global_loads, &Counters::global_stores, &Counters::shared_loads,
    &Counters::shared_stores};

// The request that wasted most.
struct Example {
    Cost cost;
    std::size_t bytes = 0;
    unsigned lanes = 0;
    std::vector<std::uint64_t> addresses;

    unsigned waste() const { return cost.units - cost.least_units; }
};

// Of an instruction, a line or a kernel.
struct Counts {
    Counters counters;
    Example examples[std::size(kTraffics)];
    std::uint64_t most_atomics_on_one_address = 0;  // of global memory, in one launch

    bool is_that_of_several_blocks = false;

    void add(const Counts& other, std::uint64_t times = 1);
};

// Of blocks that are no multiple of 32, the size that left most lanes absent in one launch.
struct OddBlock {
    unsigned threads = 0;
    std::uint64_t absent_lanes = 0;

    void keep_worse(const OddBlock& other) {
        if (other.absent_lanes > absent_lanes) *this = other;
    }
};

// Of some blocks, or of all the launches of a kernel.
struct CodeCounts {
    std::vector<std::pair<const void*, Counts>> instructions;
    std::unordered_map<const void*, std::size_t> places;            // in that list, by code
    std::map<std::pair<const char*, int>, std::uint64_t> barriers;  // by file and line

    Counts& at(const void* code);
    void add(const CodeCounts& other, std::uint64_t times);
};

// Of one launch, apart from all others.
struct LaunchCounts {
    CodeCounts code;
    Counters totals;
    bool is_estimate = false;
};

struct KernelProfile {
    const char* name = "";
    const char* mangled_body = nullptr;
    std::uint64_t launches = 0;
    std::uint64_t failed_launches = 0;
    std::uint64_t estimated_launches = 0;
    std::uint64_t interrupted_launches = 0;
    std::uint64_t blocks = 0;
    std::uint64_t warps = 0;
    OddBlock odd_block;
    CodeCounts code;
};

// All the kernels of one name, such as a header's in two files.
struct NamedKernel {
    std::string name;
    KernelProfile sums;
    std::map<std::pair<std::string, std::uint64_t>, Counts> lines;

    void add(const KernelProfile& kernel);
    std::string text() const;
};

class Profile {
  public:
    void begin_kernel(const Grid& grid);
    void resume_kernel(const Grid& grid) { kernel_ = &kernels_[by_body_[grid.body]]; }
    // The blocks that have run since the last call count as this many times themselves.
    void weigh_blocks(std::uint64_t times);
    // It may come early too, for a kernel that goes on later. Returns what it has counted since.
    LaunchCounts end_kernel(bool has_failed);
    // In place of begin_kernel and end_kernel.
    void repeat(const Grid& grid, const LaunchCounts& counts);
    void end_command() { kernel_ = nullptr; }
    // For the kernel that has not ended, if there is one.
    void interrupt();
    void barrier(const CallSite& site);
    void add_transfer(const Access& source, const Access& destination, const StreamWork& work);

    Counters take_recent() { return std::exchange(recent_, {}); }

    // The JSON of CUDA_EMU_PROFILE.
    std::string text();
    // Makes the counts so far independent of the program's code being in memory.
    void look_up_names();

    Requests requests{[this](std::vector<Request>& all, unsigned lanes) { count(all, lanes); }};

  private:
    void count(std::vector<Request>& all, unsigned warp_lanes);
    void add_to_kernel(const LaunchCounts& counts);
    void count_atomic(const Request& request, Counts& counts);
    void count_piece(const Request& request, const Piece& piece, Counts& counts);

    std::vector<NamedKernel> named_;
    std::vector<KernelProfile> kernels_;  // in the order of their first launches
    std::unordered_map<void (*)(const void*), std::size_t> by_body_;
    KernelProfile* kernel_ = nullptr;  // that runs
    LaunchCounts launch_;
    LaunchCounts unweighed_;
    std::uint64_t weighings_ = 0;
    std::uint64_t blocks_weighed_ = 0;  // as what they stand for
    struct AtomicAddress {
        std::uint64_t count = 0;
        std::uint64_t first_weighing = 0;
    };
    std::unordered_map<std::uint64_t, AtomicAddress> atomics_by_address_;
    bool is_interrupted_ = false;
    std::vector<Piece> pieces_;
    Counters copies_;
    Counters recent_;
};

// Of all that the program has run so far.
Profile& program_profile();

}  // namespace cuda_emu
