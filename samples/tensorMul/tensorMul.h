// What main.cpp calls in tensorMul.cu.
#pragma once

#include <cuda_fp16.h>

#include <cstddef>
#include <initializer_list>

namespace tensor_mul {

// Hopper's bulk copies take coordinates of 32 bits, with a sign.
constexpr unsigned kLongestSide = 1U << 30U;

// c (m x n) = a (m x k) times b (k x n), each stored row by row in the device's memory.
struct Product {
    half* a;
    half* b;
    half* c;
    unsigned m;
    unsigned n;
    unsigned k;
};

struct Step {
    const char* name;
    const char* (*why_not)();  // why it cannot run on the current device, or null if it can
    bool (*suits)(const Product& product);
    void (*launch)(const Product& product);  // for a product that suits it
};

extern const std::initializer_list<Step> kSteps;  // in the order of the lesson

constexpr std::size_t padded_side(std::size_t side) { return (side + 15) / 16 * 16; }

// Computes any product, and returns before it has finished. One that does not suit the step goes by
// way of the matrices of `padded`, which has the padded_side of each of its sides.
void multiply(const Step& step, const Product& product, const Product& padded);

}  // namespace tensor_mul
