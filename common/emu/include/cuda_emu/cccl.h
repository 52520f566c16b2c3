// What Thrust, CUB and libcu++ expect to find. nvcc reads it ahead of them.
#pragma once

#include <stddef.h>
#include <time.h>

#ifdef __CUDACC__

#include "ptx.h"

// For cuda::annotated_ptr. A hint to the cache changes no result.
inline void* __nv_associate_access_property(const void* pointer, unsigned long long /*property*/) {
    return const_cast<void*>(pointer);
}

// For a device algorithm of CUB's that a kernel calls.
[[noreturn]] inline void* cudaGetParameterBuffer(size_t /*alignment*/, size_t /*bytes*/) {
    cuda_emu::refuse_to_run("the CPU emulator does not support CUB's device algorithms in a kernel",
                            {});
}
inline cudaError_t cudaLaunchDevice(void* /*kernel*/, void* /*arguments*/, dim3 /*grid*/,
                                    dim3 /*block*/, unsigned /*shared_bytes*/,
                                    cudaStream_t /*stream*/) {
    return cudaErrorNotSupported;
}

#endif

// MinGW lacks these, which libcu++ names and never needs.
#ifdef _WIN32
extern "C" void* aligned_alloc(size_t alignment, size_t bytes);
#ifndef TIME_UTC
#define TIME_UTC 1
extern "C" int timespec_get(timespec* time, int base);
#endif
#endif

// On a Mac it is a macro, and in libcu++ a function's name.
#undef __block
