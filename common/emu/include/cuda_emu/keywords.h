// CUDA's keywords, which mean different things to each reader of this header.
#pragma once

#if defined(CUDA_EMU_REWRITING)

// They pass through the preprocessor unchanged, for the rewriter to find.
#define __global__ __global__
#define __device__ __device__
#define __host__ __host__
#define __shared__ __shared__
#define __constant__ __constant__
#define __managed__ __managed__

#else

#ifdef __CUDA__
// An editor's clang, parsing in CUDA mode, needs to know a kernel when it sees a launch. Every
// other function may be called from either side, as it may here.
#define __global__ __attribute__((global))
#pragma clang force_cuda_host_device begin
#else
#define __global__
#endif
#define __device__
#define __host__
#define __shared__
#define __constant__
#define __managed__
#define __launch_bounds__(...)

#endif

#define __forceinline__ inline
#define __grid_constant__
#define __align__(bytes) __attribute__((aligned(bytes)))
#define CUDART_CB
#define CUDARTAPI
