// What main.cpp calls in scan.cu.
#pragma once

#include <cstddef>
#include <initializer_list>

namespace scan {

void scan_on_cpu(const int* in, int* out, std::size_t count);

// out[i] = in[0] + ... + in[i]. The sums must fit in an int. The arrays are in the device's memory,
// and start at multiples of 128 bytes, as memory from cudaMalloc does.
struct Job {
    const int* in;
    int* out;
    std::size_t count;
    int* scratch;  // of scratch_count(count) elements, with any values
};

// Enough for any step: for a total for every 512 values, one for every 512 of those, and so on, or
// for the look back's notes.
constexpr std::size_t kValuesForScratchElement = 256;
inline std::size_t scratch_count(std::size_t count) {
    return count / kValuesForScratchElement + 64;
}

// Each step does the job, and the call returns before the kernels have finished.
struct Step {
    const char* name;
    void (*launch)(const Job& job);
};

extern const std::initializer_list<Step> kSteps;  // in the order of the lesson

}  // namespace scan
