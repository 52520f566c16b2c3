// The runtime API.
#pragma once

#include "c_compatibility.h"
#include "hints.h"
#include "types.h"
#include "vectors.h"

CUDA_EMU_C_BEGIN

// Errors
cudaError_t cudaGetLastError(void);
cudaError_t cudaPeekAtLastError(void);
const char* cudaGetErrorName(cudaError_t error);
const char* cudaGetErrorString(cudaError_t error);

// Devices
cudaError_t cudaGetDeviceCount(int* count);
cudaError_t cudaGetDevice(int* device);
cudaError_t cudaSetDevice(int device);
cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* wanted);
// Its struct is laid out in our own way, so code that was built with NVIDIA's headers must not
// link.
#define cudaGetDeviceProperties cudaGetDeviceProperties_emulated
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device);
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device);
cudaError_t cudaDeviceGetPCIBusId(char* text, int length, int device);
cudaError_t cudaDriverGetVersion(int* version);
cudaError_t cudaRuntimeGetVersion(int* version);
cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit);
cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value);
cudaError_t cudaDeviceCanAccessPeer(int* possible, int device, int peer);
cudaError_t cudaDeviceGetP2PAttribute(int* value, cudaDeviceP2PAttr attribute, int device,
                                      int peer);
cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags);
cudaError_t cudaDeviceDisablePeerAccess(int peer);
cudaError_t cudaDeviceSynchronize(void);
cudaError_t cudaDeviceReset(void);
CUDA_EMU_INLINE cudaError_t cudaThreadSynchronize(void) { return cudaDeviceSynchronize(); }
CUDA_EMU_INLINE cudaError_t cudaThreadExit(void) { return cudaDeviceReset(); }
CUDA_EMU_INLINE cudaError_t cudaThreadSetLimit(cudaLimit limit, size_t value) {
    return cudaDeviceSetLimit(limit, value);
}
CUDA_EMU_INLINE cudaError_t cudaThreadGetLimit(size_t* value, cudaLimit limit) {
    return cudaDeviceGetLimit(value, limit);
}

// Allocation
CUDA_EMU_WITH_SITE(cudaMalloc, void** pointer, size_t bytes);
CUDA_EMU_WITH_SITE(cudaMallocManaged, void** pointer, size_t bytes,
                   unsigned flags CUDA_EMU_DEFAULT(cudaMemAttachGlobal));
CUDA_EMU_WITH_SITE(cudaMallocPitch, void** pointer, size_t* pitch, size_t width, size_t height);
CUDA_EMU_WITH_SITE(cudaMallocAsync, void** pointer, size_t bytes, cudaStream_t stream);
CUDA_EMU_WITH_SITE(cudaMallocHost, void** pointer, size_t bytes);
CUDA_EMU_WITH_SITE(cudaHostAlloc, void** pointer, size_t bytes, unsigned flags);
CUDA_EMU_WITH_SITE(cudaHostRegister, void* pointer, size_t bytes, unsigned flags);
cudaError_t cudaHostUnregister(void* pointer);
cudaError_t cudaHostGetDevicePointer(void** device_pointer, void* host_pointer, unsigned flags);
cudaError_t cudaFree(void* pointer);
cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream);
cudaError_t cudaFreeHost(void* pointer);
cudaError_t cudaMemGetInfo(size_t* free_bytes, size_t* total_bytes);
cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer);

// Copies
cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind);
cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream CUDA_EMU_DEFAULT(nullptr));
cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind);
cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream CUDA_EMU_DEFAULT(nullptr));
cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device,
                           size_t bytes);
cudaError_t cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device,
                                size_t bytes, cudaStream_t stream CUDA_EMU_DEFAULT(nullptr));
cudaError_t cudaMemset(void* to, int value, size_t bytes);
cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes,
                            cudaStream_t stream CUDA_EMU_DEFAULT(nullptr));
cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height);
cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream CUDA_EMU_DEFAULT(nullptr));

// Symbols
cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes,
                               size_t offset CUDA_EMU_DEFAULT(0),
                               cudaMemcpyKind kind CUDA_EMU_DEFAULT(cudaMemcpyHostToDevice));
cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes,
                                 size_t offset CUDA_EMU_DEFAULT(0),
                                 cudaMemcpyKind kind CUDA_EMU_DEFAULT(cudaMemcpyDeviceToHost));
cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes,
                                    size_t offset, cudaMemcpyKind kind,
                                    cudaStream_t stream CUDA_EMU_DEFAULT(nullptr));
cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset,
                                      cudaMemcpyKind kind,
                                      cudaStream_t stream CUDA_EMU_DEFAULT(nullptr));
cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol);
cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol);

// Streams and events
cudaError_t cudaStreamCreate(cudaStream_t* stream);
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags);
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority);
cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority);
cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaStreamQuery(cudaStream_t stream);
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event,
                                unsigned flags CUDA_EMU_DEFAULT(0));
cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                                  unsigned flags);
cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data);
cudaError_t cudaEventCreate(cudaEvent_t* event);
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags);
cudaError_t cudaEventDestroy(cudaEvent_t event);
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream CUDA_EMU_DEFAULT(nullptr));
cudaError_t cudaEventSynchronize(cudaEvent_t event);
cudaError_t cudaEventQuery(cudaEvent_t event);
cudaError_t cudaEventElapsedTime(float* elapsed_ms, cudaEvent_t start, cudaEvent_t stop);

// Hints, which change no result.
cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer,
                                     size_t bytes CUDA_EMU_DEFAULT(0),
                                     unsigned flags CUDA_EMU_DEFAULT(cudaMemAttachSingle));
cudaError_t cuda_emu_prefetch_managed(const void* pointer, size_t bytes);
cudaError_t cuda_emu_advise_managed(const void* pointer, size_t bytes, cudaMemoryAdvise advice,
                                    int names_a_gpu);
CUDA_EMU_INLINE cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes,
                                                 cudaMemLocation where, unsigned flags,
                                                 cudaStream_t stream CUDA_EMU_DEFAULT(nullptr)) {
    (void)where, (void)flags, (void)stream;
    return cuda_emu_prefetch_managed(pointer, bytes);
}
CUDA_EMU_INLINE cudaError_t cudaMemAdvise(const void* pointer, size_t bytes,
                                          cudaMemoryAdvise advice, cudaMemLocation where) {
    return cuda_emu_advise_managed(pointer, bytes, advice, where.type == cudaMemLocationTypeDevice);
}

// Gives the next call its line, which C cannot do by a default argument.
void cuda_emu_call_is_at(const char* file, int line);

CUDA_EMU_C_END

#ifdef __cplusplus
#include "api_overloads.h"
#else
#define CUDA_EMU_HERE(call) (cuda_emu_call_is_at(__FILE__, __LINE__), call)
#define cudaMalloc(...) CUDA_EMU_HERE(cudaMalloc(__VA_ARGS__))
#define cudaMallocManaged(...) CUDA_EMU_HERE(cudaMallocManaged(__VA_ARGS__))
#define cudaMallocPitch(...) CUDA_EMU_HERE(cudaMallocPitch(__VA_ARGS__))
#define cudaMallocAsync(...) CUDA_EMU_HERE(cudaMallocAsync(__VA_ARGS__))
#define cudaMallocHost(...) CUDA_EMU_HERE(cudaMallocHost(__VA_ARGS__))
#define cudaHostAlloc(...) CUDA_EMU_HERE(cudaHostAlloc(__VA_ARGS__))
#define cudaHostRegister(...) CUDA_EMU_HERE(cudaHostRegister(__VA_ARGS__))
#endif
