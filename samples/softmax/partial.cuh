// Joining the results of parts of a row. A sum of exp(value - a) becomes one of exp(value - b) when
// it is multiplied by exp(a - b). So a part can be summed before the row's maximum is known.
#pragma once

#include "across.cuh"

namespace softmax {

__device__ inline Partial no_values() { return {kLowest, 0}; }

// __expf takes two instructions, and is close enough where its result matters.
__device__ inline float sum_below(Partial part, float largest) {
    return part.sum * __expf(part.largest - largest);
}

__device__ inline Partial joined(Partial a, Partial b) {
    const float largest = fmaxf(a.largest, b.largest);
    return {largest, sum_below(a, largest) + sum_below(b, largest)};
}

__device__ inline Partial joined_across_lanes(Partial own, unsigned lanes) {
    const float largest = across_lanes<Largest>(own.largest, lanes);
    return {largest, across_lanes<Sum>(sum_below(own, largest), lanes)};
}

__device__ inline Partial joined_across_row(Partial own) {
    const float largest = across_row<Largest>(own.largest);
    return {largest, across_row<Sum>(sum_below(own, largest))};
}

}  // namespace softmax
