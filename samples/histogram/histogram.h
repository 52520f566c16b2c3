// What main.cpp calls in histogram.cu.
#pragma once

#include <cstddef>
#include <initializer_list>

namespace histogram {

using Byte = unsigned char;
using Count = unsigned long long;  // one value can occur more than 2^32 times

constexpr unsigned kBins = 256;  // one for each value of a byte

void count_on_cpu(const Byte* bytes, std::size_t size, Count* bins);

// Each step sets bins[v] to the number of bytes that equal v. Both arrays are in the device's
// memory, and the call returns before the kernel has finished.
struct Step {
    const char* name;
    void (*launch)(const Byte* bytes, std::size_t size, Count* bins);
};

extern const std::initializer_list<Step> kSteps;  // in the order of the lesson

}  // namespace histogram
