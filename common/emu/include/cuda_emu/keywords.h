// CUDA's keywords, which mean different things to each reader of this header.
#pragma once

// The toolkit's include guard. Without it, an old Thrust would take these macros away.
#define __HOST_DEFINES_H__

#if defined(CUDA_EMU_REWRITING)

// They pass through the preprocessor unchanged, for the rewriter to find.
#define __global__ __global__
#define __device__ __device__
#define __host__ __host__
#define __shared__ __shared__
#define __constant__ __constant__
#define __managed__ __managed__

#ifdef __MINGW32__
struct cuda_emu_for_mingw;  // for the rewriter to find too
#endif

#elif defined(__CUDA__)

#include "editor.h"

#else

#define __global__
#define __device__
#define __host__
#define __shared__
#define __constant__
#define __managed__
#define __launch_bounds__(...)

#endif

#ifndef __CUDA__
#define CUDA_EMU_BOTH_SIDES_BEGIN
#define CUDA_EMU_BOTH_SIDES_END
#endif

#define __forceinline__ inline
#define __grid_constant__
#define __align__(bytes) __attribute__((aligned(bytes)))
#define CUDART_CB
#define CUDARTAPI
