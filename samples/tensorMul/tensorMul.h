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

// What a step needs the sides to be multiples of.
struct Multiples {
    unsigned m;
    unsigned n_and_k;
};

struct Step {
    const char* name;
    const char* (*why_not)();  // why it cannot run on the current device, or null if it can
    Multiples needs;
    void (*launch)(const Product& product);  // for a product with such sides
};

extern const std::initializer_list<Step> kSteps;  // in the order of the lesson

// The elements of the padded copies that the step needs for a product, which is 0 if its sides
// suit.
std::size_t padding_count(const Step& step, std::size_t m, std::size_t n, std::size_t k);

// Computes any product, and returns before it has finished. `padding` is device memory with room
// for the padding_count.
void multiply(const Step& step, const Product& product, half* padding);

}  // namespace tensor_mul
