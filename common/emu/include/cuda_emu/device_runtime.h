// The runtime API as kernels have it. The rewriter sends device code's calls here by name. Outside
// a kernel each does what the host's function does.
#pragma once

#include "api.h"
#include "device_library.h"

#define cudaStreamTailLaunch (reinterpret_cast<cudaStream_t>(3))
#define cudaStreamFireAndForget (reinterpret_cast<cudaStream_t>(4))

namespace cuda_emu {

bool in_kernel();

// Each acts for the running thread of a kernel, which has a last error of its own.
namespace device_runtime {

cudaError_t last_error(bool resets);
cudaError_t record(cudaError_t error);
cudaError_t current_device(int& device);
cudaError_t device_count(int& count);
cudaError_t attribute(int& value, cudaDeviceAttr which, int device);

// Of a stream or an event.
void* new_handle();
cudaError_t destroy_handle(const void* handle);
cudaError_t use_event(cudaEvent_t event, cudaStream_t stream, bool waits, CallSite site);

// It fills if there is no source.
cudaError_t transfer(void* to, const void* from, int value, size_t bytes, cudaStream_t stream,
                     CallSite site);

// The checks must see the store of a result, so it is made here and not in the runtime.
template <typename Ask>
CUDA_EMU_INLINE cudaError_t answer(int* result, const Ask& ask) {
    int value = 0;
    const cudaError_t status = result != nullptr ? ask(value) : record(cudaErrorInvalidValue);
    if (status == cudaSuccess) *result = value;
    return status;
}

template <typename Handle>
CUDA_EMU_INLINE cudaError_t create(Handle* handle, bool has_right_flags) {
    if (handle == nullptr || !has_right_flags) return record(cudaErrorInvalidValue);
    *handle = static_cast<Handle>(new_handle());
    return cudaSuccess;
}

}  // namespace device_runtime
}  // namespace cuda_emu

#define CUDA_EMU_CALL(name, parameters, arguments, ...)                \
    CUDA_EMU_INLINE cudaError_t cuda_emu_##name parameters {           \
        using namespace cuda_emu::device_runtime;                      \
        return cuda_emu::in_kernel() ? (__VA_ARGS__) : name arguments; \
    }

// clang-format off
CUDA_EMU_CALL(cudaGetLastError, (), (), last_error(true))
CUDA_EMU_CALL(cudaPeekAtLastError, (), (), last_error(false))
CUDA_EMU_CALL(cudaGetDevice, (int* device), (device), answer(device, current_device))
CUDA_EMU_CALL(cudaGetDeviceCount, (int* count), (count), answer(count, device_count))
CUDA_EMU_CALL(cudaDeviceGetAttribute, (int* value, cudaDeviceAttr which, int device),
              (value, which, device),
              answer(value, [=](int& found) { return attribute(found, which, device); }))
CUDA_EMU_CALL(cudaStreamCreateWithFlags, (cudaStream_t* stream, unsigned flags), (stream, flags),
              create(stream, flags <= cudaStreamNonBlocking))
CUDA_EMU_CALL(cudaEventCreateWithFlags, (cudaEvent_t* event, unsigned flags), (event, flags),
              create(event, flags == cudaEventDisableTiming))
CUDA_EMU_CALL(cudaStreamDestroy, (cudaStream_t stream), (stream), destroy_handle(stream))
CUDA_EMU_CALL(cudaEventDestroy, (cudaEvent_t event), (event), destroy_handle(event))
CUDA_EMU_CALL(cudaEventRecord,
              (cudaEvent_t event, cudaStream_t stream = nullptr, cuda_emu::CallSite site = {}),
              (event, stream), use_event(event, stream, false, site))
CUDA_EMU_CALL(cudaStreamWaitEvent,
              (cudaStream_t stream, cudaEvent_t event, unsigned flags = 0, cuda_emu::CallSite site = {}),
              (stream, event, flags), use_event(event, stream, true, site))
CUDA_EMU_CALL(cudaMemsetAsync,
              (void* to, int value, size_t bytes, cudaStream_t stream = nullptr,
               cuda_emu::CallSite site = {}),
              (to, value, bytes, stream), transfer(to, nullptr, value, bytes, stream, site))
CUDA_EMU_CALL(cudaMemcpyAsync,
              (void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
               cudaStream_t stream = nullptr, cuda_emu::CallSite site = {}),
              (to, from, bytes, kind, stream),
              from != nullptr && kind >= cudaMemcpyDeviceToDevice
                  ? transfer(to, from, 0, bytes, stream, site) : record(cudaErrorInvalidValue))
CUDA_EMU_CALL(cudaFree, (void* pointer), (pointer), cuda_emu_free(pointer), cudaSuccess)
template <typename T>
CUDA_EMU_CALL(cudaMalloc, (T** pointer, size_t bytes, cuda_emu::CallSite site = {}),
              (pointer, bytes, site),
              (*pointer = static_cast<T*>(cuda_emu_malloc(bytes))) != nullptr
                  ? cudaSuccess : record(cudaErrorMemoryAllocation))
// clang-format on
#undef CUDA_EMU_CALL
