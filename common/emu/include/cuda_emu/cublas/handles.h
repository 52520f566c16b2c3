// cuBLAS's handles, and their settings.
#pragma once

#include "../api.h"
#include "call.h"

namespace cuda_emu::cublas {

template <typename T>
cublasStatus_t get(Call call, cublasHandle_t handle, T cublasContext::* setting,
                   const char* argument, T* value) {
    call.require(value != nullptr, argument, "is a null pointer");
    if (!call.is_refused()) *value = handle->*setting;
    return call.status();
}

template <typename Mode>
cublasStatus_t set_mode(Call call, cublasHandle_t handle, Mode cublasContext::* setting, Mode mode,
                        unsigned greatest) {
    call.require(static_cast<unsigned>(mode) <= greatest, "mode", "is unknown");
    if (!call.is_refused()) handle->*setting = mode;
    return call.status();
}

}  // namespace cuda_emu::cublas

CUDA_EMU_ENTRY const char* cublasGetStatusName(cublasStatus_t status) {
#define CUDA_EMU_ROW(name, value, text) \
    if (status == value) return "CUBLAS_STATUS_" #name;
    CUDA_EMU_CUBLAS_STATUSES(CUDA_EMU_ROW)
#undef CUDA_EMU_ROW
    return "unrecognized status";
}

CUDA_EMU_ENTRY const char* cublasGetStatusString(cublasStatus_t status) {
#define CUDA_EMU_ROW(name, value, text) \
    if (status == value) return text;
    CUDA_EMU_CUBLAS_STATUSES(CUDA_EMU_ROW)
#undef CUDA_EMU_ROW
    return "unrecognized status";
}

CUDA_EMU_ENTRY cublasStatus_t cublasCreate(cublasHandle_t* handle) {
    if (handle == nullptr) return CUBLAS_STATUS_INVALID_VALUE;
    *handle = cuda_emu::cublas::Contexts::create();
    return CUBLAS_STATUS_SUCCESS;
}

// As in cuBLAS, it waits for the device.
CUDA_EMU_ENTRY cublasStatus_t cublasDestroy(cublasHandle_t handle) {
    if (CUDA_EMU_CUBLAS_CALL.is_refused()) return CUBLAS_STATUS_NOT_INITIALIZED;
    cudaDeviceSynchronize();
    cuda_emu::cublas::Contexts::destroy(handle);
    return CUBLAS_STATUS_SUCCESS;
}

CUDA_EMU_ENTRY cublasStatus_t cublasGetVersion(cublasHandle_t /*handle*/, int* version) {
    if (version == nullptr) return CUBLAS_STATUS_INVALID_VALUE;
    *version = CUBLAS_VERSION;
    return CUBLAS_STATUS_SUCCESS;
}

CUDA_EMU_ENTRY cublasStatus_t cublasGetProperty(libraryPropertyType type, int* value) {
    constexpr int kParts[] = {CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR, CUBLAS_VER_PATCH};
    if (static_cast<unsigned>(type) > PATCH_LEVEL || value == nullptr)
        return CUBLAS_STATUS_INVALID_VALUE;
    *value = kParts[type];
    return CUBLAS_STATUS_SUCCESS;
}

CUDA_EMU_ENTRY size_t cublasGetCudartVersion() { return CUDART_VERSION; }

// The routines here need none.
CUDA_EMU_ENTRY cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void* /*workspace*/,
                                                 size_t /*bytes*/) {
    return CUDA_EMU_CUBLAS_CALL.status();
}

CUDA_EMU_ENTRY cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
    if (CUDA_EMU_CUBLAS_CALL.is_refused()) return CUBLAS_STATUS_NOT_INITIALIZED;
    handle->stream = stream;
    return CUBLAS_STATUS_SUCCESS;
}

CUDA_EMU_ENTRY cublasStatus_t cublasGetStream(cublasHandle_t handle, cudaStream_t* stream) {
    return get(CUDA_EMU_CUBLAS_CALL, handle, &cublasContext::stream, "streamId", stream);
}

#define CUDA_EMU_MODE(Name, Mode, setting, greatest)                                            \
    CUDA_EMU_ENTRY cublasStatus_t cublasSet##Name(cublasHandle_t handle, Mode mode) {           \
        return set_mode(CUDA_EMU_CUBLAS_CALL, handle, &cublasContext::setting, mode, greatest); \
    }                                                                                           \
    CUDA_EMU_ENTRY cublasStatus_t cublasGet##Name(cublasHandle_t handle, Mode* mode) {          \
        return get(CUDA_EMU_CUBLAS_CALL, handle, &cublasContext::setting, "mode", mode);        \
    }
CUDA_EMU_MODE(PointerMode, cublasPointerMode_t, pointer_mode, CUBLAS_POINTER_MODE_DEVICE)
CUDA_EMU_MODE(AtomicsMode, cublasAtomicsMode_t, atomics_mode, CUBLAS_ATOMICS_ALLOWED)
CUDA_EMU_MODE(MathMode, cublasMath_t, math_mode, 31)  // a sum of flags
#undef CUDA_EMU_MODE

CUDA_EMU_CUBLAS_V2(cublasCreate)
CUDA_EMU_CUBLAS_V2(cublasDestroy)
CUDA_EMU_CUBLAS_V2(cublasGetVersion)
CUDA_EMU_CUBLAS_V2(cublasSetWorkspace)
CUDA_EMU_CUBLAS_V2(cublasSetStream)
CUDA_EMU_CUBLAS_V2(cublasGetStream)
CUDA_EMU_CUBLAS_V2(cublasSetPointerMode)
CUDA_EMU_CUBLAS_V2(cublasGetPointerMode)
