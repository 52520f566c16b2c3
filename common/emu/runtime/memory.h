// The map of all memory that a device can reach.
//
// Each allocation has its own pages, between wide margins that nothing may touch. Device memory is
// closed, its pages forbidden, except during a call that uses it, so host code that touches it
// faults. Freed memory stays on the map for a while, so that its use can be named.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "../include/cuda_emu/launch.h"

namespace cuda_emu {

// Every bit set: a NaN, or -1.
inline constexpr int kPoison = 0xFF;

struct Span {
    char* begin = nullptr;
    std::size_t bytes = 0;

    // Wraps to a huge number for an address before the start.
    std::size_t offset_of(const void* address) const {
        return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(begin);
    }
    bool holds(const void* address, std::size_t count = 1) const {
        return offset_of(address) < bytes && count <= bytes - offset_of(address);
    }
};

inline Span span_of(const volatile void* address, std::size_t bytes) {
    return {static_cast<char*>(const_cast<void*>(address)), bytes};
}

struct Region {
    Span span;
    Span mapping;  // with the margins; empty for memory that the program owns
    Space space = Space::device;
    int device = 0;
    std::string name;  // "the __device__ variable 'x'", "the cudaMalloc at main.cu:12"
    bool freed = false;
    bool open = false;
    bool poisoned = false;

    // A variable has one address for host and devices alike. Its host copy keeps the first value,
    // as under nvcc, and a device's own value is put in place while it is open.
    bool is_variable = false;
    bool read_only = false;
    bool address_known = false;  // from cudaGetSymbolAddress
    std::string first_value;
    std::vector<std::string> values;  // by device

    bool host_may_touch() const { return space == Space::managed || space == Space::pinned; }
};

// The region whose memory or margins hold the address, or null.
Region* find_region(const void* address);

// Null if there is no room.
Region* allocate(Space space, std::size_t bytes, std::string name);
Region& adopt(Space space, Span span, std::string name);
void release(Region& region);
void release_all(int device);

void open(Region& region);
void open_variables();
void close_regions();

// "12 bytes past the end of the cudaMalloc at main.cu:12 (4000 bytes)"
std::string place_text(const void* address, const Span& span, const std::string& name);

}  // namespace cuda_emu
