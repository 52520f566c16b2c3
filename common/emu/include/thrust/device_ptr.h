// Programs count on getting thrust::system_error from the CUDA back end, with no container.
#pragma once
#pragma GCC system_header

#include_next <thrust/device_ptr.h>
#include <thrust/system/cuda/error.h>
#include <thrust/system_error.h>
