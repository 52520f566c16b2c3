// What main.cpp calls in softmax.cu.
#pragma once

#include <cstddef>
#include <initializer_list>

namespace softmax {

// What some of a row's values come to: the largest, and the sum of exp(value - largest).
struct Partial {
    float largest;
    float sum;
};

// Each row of `out` becomes exp(in), divided by the sum of that over the row. A value of -inf is
// masked and gives 0, even where the whole row is masked. Both are stored row by row.
struct Job {
    const float* in;
    float* out;
    std::size_t rows;
    std::size_t columns;
    Partial* scratch;  // scratch_count of them, which the CPU does not need
};

std::size_t scratch_count(std::size_t rows, std::size_t columns);

void softmax_on_cpu(const Job& job);

// The arrays are in the device's memory, and start at multiples of 16 bytes, as cudaMalloc's do.
// The call returns before the kernels have finished.
struct Step {
    const char* name;
    void (*launch)(const Job& job);
    const char* (*why_not)() = nullptr;  // if it may not run everywhere: why not here, or null
};

extern const std::initializer_list<Step> kSteps;  // in the order of the lesson

}  // namespace softmax
