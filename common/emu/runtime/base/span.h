// A range of addresses.
#pragma once

#include <cstddef>
#include <cstdint>

namespace cuda_emu {

struct Span {
    char* begin = nullptr;
    std::size_t bytes = 0;

    char* end() const { return begin + bytes; }

    // Wraps to a huge number for an address before the start.
    std::size_t offset_of(const void* address) const {
        return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(begin);
    }
    bool holds(const void* address, std::size_t count = 1) const {
        return offset_of(address) < bytes && count <= bytes - offset_of(address);
    }
    bool overlaps(const Span& other) const { return holds(other.begin) || other.holds(begin); }
};

inline Span span_of(const volatile void* address, std::size_t bytes) {
    return {static_cast<char*>(const_cast<void*>(address)), bytes};
}

constexpr std::size_t round_up(std::size_t bytes, std::size_t unit) {
    return (bytes + unit - 1) / unit * unit;
}

}  // namespace cuda_emu
