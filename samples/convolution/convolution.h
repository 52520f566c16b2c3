// What main.cpp calls in convolution.cu.
#pragma once

#include <initializer_list>

namespace convolution {

constexpr int kLargestFilter = 15;
constexpr int kLongestSide = 1 << 30;  // of an image, so that a coordinate fits in an int

// Each pixel of `out` becomes the weighted sum of the square of `filter` x `filter` pixels around
// it in `in`. Pixels outside the image count as 0. Images and weights are stored row by row.
struct Job {
    const float* in;
    float* out;
    int width;
    int height;
    int filter;  // odd, and at most kLargestFilter
};

void convolve_on_cpu(const Job& job, const float* weights);

// Copies the weights from the host, for all later launches.
void set_weights(const float* weights, int filter);

// The images are in the device's memory, and start at multiples of 16 bytes, as cudaMalloc's do.
// The call returns before the kernel has finished.
struct Step {
    const char* name;
    void (*launch)(const Job& job);
};

extern const std::initializer_list<Step> kSteps;  // in the order of the lesson

}  // namespace convolution
