// The functions of cuBLASLt.
#pragma once

#include "../handles.h"
#include "matmul.h"

// A program may cast a handle of cuBLAS to one of cuBLASLt, so here they are the same.
#define CUDA_EMU_LT_CALL \
    (::cuda_emu::cublas::Call(CUDA_EMU_INVOCATION, reinterpret_cast<cublasHandle_t>(handle)))

CUDA_EMU_ENTRY cublasStatus_t cublasLtCreate(cublasLtHandle_t* handle) {
    if (handle == nullptr) return CUBLAS_STATUS_INVALID_VALUE;
    *handle = reinterpret_cast<cublasLtHandle_t>(cuda_emu::cublas::Contexts::create());
    return CUBLAS_STATUS_SUCCESS;
}

// As in cuBLASLt, it waits for the device.
CUDA_EMU_ENTRY cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle) {
    if (CUDA_EMU_LT_CALL.is_refused()) return CUBLAS_STATUS_NOT_INITIALIZED;
    return cublasDestroy(reinterpret_cast<cublasHandle_t>(handle));
}

CUDA_EMU_ENTRY const char* cublasLtGetStatusName(cublasStatus_t status) {
    return cublasGetStatusName(status);
}
CUDA_EMU_ENTRY const char* cublasLtGetStatusString(cublasStatus_t status) {
    return cublasGetStatusString(status);
}
CUDA_EMU_ENTRY size_t cublasLtGetVersion() { return CUBLAS_VERSION; }
CUDA_EMU_ENTRY size_t cublasLtGetCudartVersion() { return cublasGetCudartVersion(); }
CUDA_EMU_ENTRY cublasStatus_t cublasLtGetProperty(libraryPropertyType type, int* value) {
    return cublasGetProperty(type, value);
}

#define CUDA_EMU_CALL (::cuda_emu::cublas::Call(CUDA_EMU_INVOCATION))
#define CUDA_EMU_DESCRIPTOR(Name, Attribute, argument)                                             \
    CUDA_EMU_ENTRY cublasStatus_t Name##Destroy(Name##_t descriptor) {                             \
        return cuda_emu::cublas::lt::destroy(CUDA_EMU_CALL, argument, descriptor);                 \
    }                                                                                              \
    CUDA_EMU_ENTRY cublasStatus_t Name##SetAttribute(Name##_t descriptor, Attribute attribute,     \
                                                     const void* value, size_t bytes) {            \
        return cuda_emu::cublas::lt::set_attribute(CUDA_EMU_CALL, argument, descriptor, attribute, \
                                                   value, bytes);                                  \
    }                                                                                              \
    CUDA_EMU_ENTRY cublasStatus_t Name##GetAttribute(Name##_t descriptor, Attribute attribute,     \
                                                     void* value, size_t bytes, size_t* written) { \
        return cuda_emu::cublas::lt::get_attribute(CUDA_EMU_CALL, argument, descriptor, attribute, \
                                                   value, bytes, written);                         \
    }
CUDA_EMU_DESCRIPTOR(cublasLtMatrixLayout, cublasLtMatrixLayoutAttribute_t, "matLayout")
CUDA_EMU_DESCRIPTOR(cublasLtMatmulDesc, cublasLtMatmulDescAttributes_t, "matmulDesc")
CUDA_EMU_DESCRIPTOR(cublasLtMatmulPreference, cublasLtMatmulPreferenceAttributes_t, "pref")
#undef CUDA_EMU_DESCRIPTOR
#undef CUDA_EMU_CALL

#define CUDA_EMU_MAKERS(Verb, make, pointer)                                                       \
    CUDA_EMU_ENTRY cublasStatus_t cublasLtMatrixLayout##Verb(                                      \
        cublasLtMatrixLayout_t pointer layout, cudaDataType type, uint64_t rows, uint64_t columns, \
        int64_t ld) {                                                                              \
        return cuda_emu::cublas::lt::make(layout,                                                  \
                                          {type, CUBLASLT_ORDER_COL, static_cast<int64_t>(rows),   \
                                           static_cast<int64_t>(columns), ld});                    \
    }                                                                                              \
    CUDA_EMU_ENTRY cublasStatus_t cublasLtMatmulDesc##Verb(cublasLtMatmulDesc_t pointer operation, \
                                                           cublasComputeType_t compute_type,       \
                                                           cudaDataType scale_type) {              \
        return cuda_emu::cublas::lt::make(operation, {compute_type, scale_type});                  \
    }                                                                                              \
    CUDA_EMU_ENTRY cublasStatus_t cublasLtMatmulPreference##Verb(                                  \
        cublasLtMatmulPreference_t pointer preference) {                                           \
        return cuda_emu::cublas::lt::make(preference, {});                                         \
    }
CUDA_EMU_MAKERS(Create, create, *)
CUDA_EMU_MAKERS(Init, initialize, )
#undef CUDA_EMU_MAKERS

// There is one algorithm. It meets every preference, and needs no workspace.
CUDA_EMU_ENTRY cublasStatus_t cublasLtMatmulAlgoGetHeuristic(
    cublasLtHandle_t handle, cublasLtMatmulDesc_t operation, cublasLtMatrixLayout_t a_layout,
    cublasLtMatrixLayout_t b_layout, cublasLtMatrixLayout_t c_layout,
    cublasLtMatrixLayout_t d_layout, cublasLtMatmulPreference_t preference, int wanted,
    cublasLtMatmulHeuristicResult_t results[], int* found) {
    namespace lt = cuda_emu::cublas::lt;
    cuda_emu::cublas::Call call = CUDA_EMU_LT_CALL;
    lt::require_alive(call, "preference", preference);
    call.require(wanted > 0, "requestedAlgoCount", "must be at least 1");
    call.require(results != nullptr, "heuristicResultsArray", "is a null pointer");
    call.require(found != nullptr, "returnAlgoCount", "is a null pointer");
    lt::read_problem(call, "operationDesc", operation, a_layout, b_layout, c_layout, d_layout);
    if (found != nullptr) *found = call.is_refused() ? 0 : 1;
    for (int i = 0; i < wanted && !call.is_refused(); ++i)
        results[i] = {{}, 0, i == 0 ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_SUPPORTED, 1, {}};
    return call.status();
}

CUDA_EMU_ENTRY cublasStatus_t cublasLtMatmul(
    cublasLtHandle_t handle, cublasLtMatmulDesc_t operation, const void* alpha, const void* a,
    cublasLtMatrixLayout_t a_layout, const void* b, cublasLtMatrixLayout_t b_layout,
    const void* beta, const void* c, cublasLtMatrixLayout_t c_layout, void* d,
    cublasLtMatrixLayout_t d_layout, const cublasLtMatmulAlgo_t* /*algorithm*/, void* /*workspace*/,
    size_t /*workspace_bytes*/, cudaStream_t stream) {
    namespace lt = cuda_emu::cublas::lt;
    cuda_emu::cublas::Call call = CUDA_EMU_LT_CALL;
    const lt::Problem problem =
        lt::read_problem(call, "computeDesc", operation, a_layout, b_layout, c_layout, d_layout);
    return lt::start(call, {call.invocation(), problem, a, b, c, d}, alpha, beta, stream);
}

#undef CUDA_EMU_LT_CALL
