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

    void add(const Counts& other);
};

// Of blocks that are no multiple of 32, the size that left most lanes absent in one launch.
struct OddBlock {
    unsigned threads = 0;
    std::uint64_t absent_lanes = 0;

    void keep_worse(const OddBlock& other) {
        if (other.absent_lanes > absent_lanes) *this = other;
    }
};

struct KernelProfile {
    const char* name = "";
    const char* mangled_body = nullptr;
    std::uint64_t launches = 0;
    std::uint64_t failed_launches = 0;
    std::uint64_t blocks = 0;
    std::uint64_t warps = 0;
    OddBlock odd_block;
    std::vector<std::pair<const void*, Counts>> instructions;
    std::unordered_map<const void*, std::size_t> places;            // in that list, by code
    std::map<std::pair<const char*, int>, std::uint64_t> barriers;  // by file and line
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
    void end_kernel(bool has_failed);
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
    void count_atomic(const Request& request, Counts& counts);
    void count_piece(const Request& request, const Piece& piece, Counts& counts);

    std::vector<NamedKernel> named_;
    std::vector<KernelProfile> kernels_;  // in the order of their first launches
    std::unordered_map<void (*)(const void*), std::size_t> by_body_;
    KernelProfile* kernel_ = nullptr;
    std::unordered_map<std::uint64_t, std::uint64_t> atomics_by_address_;
    std::vector<Piece> pieces_;
    Counters copies_;
    Counters recent_;
};

// Of all that the program has run so far.
Profile& program_profile();

}  // namespace cuda_emu
