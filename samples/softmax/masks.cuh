// What it takes for a masked value, which is -inf, never to make a NaN.
#pragma once

#include <cfloat>

namespace softmax {

// A maximum starts from the lowest finite number. If it started from -inf, it would stay there
// while all values are masked, and -inf - -inf is NaN.
constexpr float kLowest = -FLT_MAX;

// A sum is 0 only where the whole row is masked, and 0 / 0 is NaN too.
__host__ __device__ inline float reciprocal(float sum) { return sum == 0 ? 0 : 1 / sum; }

}  // namespace softmax
