// The weights in constant memory, which the host writes and kernels only read. It has a cache of
// its own, which is fastest when all the threads of a warp want the same value, as they do here.
#pragma once

#include "convolution.h"

namespace convolution {

__constant__ float constant_weights[kLargestFilter * kLargestFilter];

}  // namespace convolution
