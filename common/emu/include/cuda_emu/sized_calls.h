// The compiler often knows how large a buffer is, as for an array on the stack or a static one.
// These are inlined in place of the calls that take one, to tell the runtime. Such a function's
// address is still that of the runtime's own.
#pragma once

#include "api.h"
#include "host_memory.h"

#ifdef __has_builtin
#if __has_builtin(__builtin_dynamic_object_size)
#define CUDA_EMU_OBJECT_SIZE __builtin_dynamic_object_size
#endif
#endif
#ifndef CUDA_EMU_OBJECT_SIZE
#define CUDA_EMU_OBJECT_SIZE __builtin_object_size
#endif

namespace cuda_emu {
CUDA_EMU_INLINE void tell_size(const void* pointer) {
    // To the end of the whole variable, since one row of a matrix may stand for all of them.
    const size_t bytes = CUDA_EMU_OBJECT_SIZE(pointer, 0);
    // g++ would take a const pointer for a read, and warn of an array that has no value yet.
    if (bytes != ~size_t{0}) cuda_emu_tell_size(const_cast<void*>(pointer), bytes);
}
}  // namespace cuda_emu

// A plain call of its own name would be inlined again.
#define CUDA_EMU_SIZED(name, parameters, first, second, ...)                               \
    extern __attribute__((always_inline, gnu_inline)) inline cudaError_t name parameters { \
        cuda_emu::tell_size(first);                                                        \
        cuda_emu::tell_size(second);                                                       \
        cudaError_t(*volatile of_runtime) parameters = name;                               \
        return of_runtime(__VA_ARGS__);                                                    \
    }

// clang-format off
CUDA_EMU_SIZED(cudaMemcpy, (void* to, const void* from, size_t bytes, cudaMemcpyKind kind),
               to, from, to, from, bytes, kind)
CUDA_EMU_SIZED(cudaMemcpyAsync,
               (void* to, const void* from, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream),
               to, from, to, from, bytes, kind, stream)
CUDA_EMU_SIZED(cudaMemcpy2D,
               (void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                size_t height, cudaMemcpyKind kind),
               to, from, to, to_pitch, from, from_pitch, width, height, kind)
CUDA_EMU_SIZED(cudaMemcpy2DAsync,
               (void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                size_t height, cudaMemcpyKind kind, cudaStream_t stream),
               to, from, to, to_pitch, from, from_pitch, width, height, kind, stream)
CUDA_EMU_SIZED(cudaMemcpyToSymbol,
               (const void* to, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind),
               to, from, to, from, bytes, offset, kind)
CUDA_EMU_SIZED(cudaMemcpyFromSymbol,
               (void* to, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind),
               to, from, to, from, bytes, offset, kind)
CUDA_EMU_SIZED(cudaMemcpyToSymbolAsync,
               (const void* to, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind,
                cudaStream_t stream),
               to, from, to, from, bytes, offset, kind, stream)
CUDA_EMU_SIZED(cudaMemcpyFromSymbolAsync,
               (void* to, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind,
                cudaStream_t stream),
               to, from, to, from, bytes, offset, kind, stream)
CUDA_EMU_SIZED(cudaHostRegister,
               (void* pointer, size_t bytes, unsigned flags, cuda_emu::CallSite site),
               pointer, pointer, pointer, bytes, flags, site)
// clang-format on

#undef CUDA_EMU_SIZED
#undef CUDA_EMU_OBJECT_SIZE
