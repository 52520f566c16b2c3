// Every header of the toolkit's Thrust starts by including one of this name, and gets this first.
// It keeps the CUDA back end out, and then cuda_emu/thrust_system.h takes its place.
#pragma once
#pragma GCC system_header

#undef THRUST_DEVICE_SYSTEM
#define THRUST_DEVICE_SYSTEM THRUST_DEVICE_SYSTEM_CPP
#include_next <thrust/detail/config/config.h>

#include <cuda/std/type_traits>
#include <nv/target>

#include "../../../cuda_emu/thrust_system.h"
