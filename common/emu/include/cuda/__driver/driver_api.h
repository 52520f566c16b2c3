// From CUDA 13.1 on, libcu++ loads the driver here. The emulator has none, and answers only what
// cuda::mdspan asks about a pointer.
#pragma once
#pragma GCC system_header

#include <cuda_runtime.h>

#include <cuda/std/detail/__config>

enum CUmemorytype { CU_MEMORYTYPE_HOST = 1, CU_MEMORYTYPE_DEVICE };
enum CUpointer_attribute {
    CU_POINTER_ATTRIBUTE_MEMORY_TYPE = 2,
    CU_POINTER_ATTRIBUTE_IS_MANAGED = 8
};

_CCCL_BEGIN_NAMESPACE_CUDA_DRIVER

template <CUpointer_attribute Attribute, typename Answer>
cudaError_t __pointerGetAttributeNoThrow(Answer& answer, const void* pointer) {
    cudaPointerAttributes attributes = {};
    cudaPointerGetAttributes(&attributes, pointer);
    if constexpr (Attribute == CU_POINTER_ATTRIBUTE_IS_MANAGED) {
        answer = attributes.type == cudaMemoryTypeManaged;
    } else {
        answer = attributes.type == cudaMemoryTypeHost ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
    }
    return attributes.type == cudaMemoryTypeUnregistered ? cudaErrorInvalidValue : cudaSuccess;
}

_CCCL_END_NAMESPACE_CUDA_DRIVER
