// cuBLASLt's descriptors, their attributes, and the choices for those.
#pragma once

#include <stdint.h>

#include "../types.h"

// Each row has an attribute's name, number, size in bytes and first value.
// clang-format off
#define CUDA_EMU_LT_LAYOUT(X)                               \
    X(CUBLASLT_MATRIX_LAYOUT_TYPE, 0, 4, 0)                 \
    X(CUBLASLT_MATRIX_LAYOUT_ORDER, 1, 4, 0)                \
    X(CUBLASLT_MATRIX_LAYOUT_ROWS, 2, 8, 0)                 \
    X(CUBLASLT_MATRIX_LAYOUT_COLS, 3, 8, 0)                 \
    X(CUBLASLT_MATRIX_LAYOUT_LD, 4, 8, 0)                   \
    X(CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, 5, 4, 1)          \
    X(CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, 6, 8, 0) \
    X(CUBLASLT_MATRIX_LAYOUT_PLANE_OFFSET, 7, 8, 0)         \
    X(CUBLASLT_MATRIX_LAYOUT_BATCH_MODE, 8, 4, 0)
#define CUDA_EMU_LT_MATMUL(X)                                      \
    X(CUBLASLT_MATMUL_DESC_COMPUTE_TYPE, 0, 4, 0)                  \
    X(CUBLASLT_MATMUL_DESC_SCALE_TYPE, 1, 4, 0)                    \
    X(CUBLASLT_MATMUL_DESC_POINTER_MODE, 2, 4, 0)                  \
    X(CUBLASLT_MATMUL_DESC_TRANSA, 3, 4, 0)                        \
    X(CUBLASLT_MATMUL_DESC_TRANSB, 4, 4, 0)                        \
    X(CUBLASLT_MATMUL_DESC_TRANSC, 5, 4, 0)                        \
    X(CUBLASLT_MATMUL_DESC_FILL_MODE, 6, 4, CUBLAS_FILL_MODE_FULL) \
    X(CUBLASLT_MATMUL_DESC_EPILOGUE, 7, 4, CUBLASLT_EPILOGUE_DEFAULT) \
    X(CUBLASLT_MATMUL_DESC_BIAS_POINTER, 8, 8, 0)                  \
    X(CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE, 10, 8, 0)            \
    X(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, 11, 8, 0)         \
    X(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, 12, 8, 0)              \
    X(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE, 13, 8, 0)    \
    X(CUBLASLT_MATMUL_DESC_ALPHA_VECTOR_BATCH_STRIDE, 14, 8, 0)    \
    X(CUBLASLT_MATMUL_DESC_SM_COUNT_TARGET, 15, 4, 0)              \
    X(CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, 17, 8, 0)              \
    X(CUBLASLT_MATMUL_DESC_B_SCALE_POINTER, 18, 8, 0)              \
    X(CUBLASLT_MATMUL_DESC_C_SCALE_POINTER, 19, 8, 0)              \
    X(CUBLASLT_MATMUL_DESC_D_SCALE_POINTER, 20, 8, 0)              \
    X(CUBLASLT_MATMUL_DESC_AMAX_D_POINTER, 21, 8, 0)               \
    X(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_DATA_TYPE, 22, 4, -1)      \
    X(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_SCALE_POINTER, 23, 8, 0)   \
    X(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_AMAX_POINTER, 24, 8, 0)    \
    X(CUBLASLT_MATMUL_DESC_FAST_ACCUM, 25, 1, 0)                   \
    X(CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE, 26, 4, -1)              \
    X(CUBLASLT_MATMUL_DESC_A_SCALE_MODE, 31, 4, 0)                 \
    X(CUBLASLT_MATMUL_DESC_B_SCALE_MODE, 32, 4, 0)                 \
    X(CUBLASLT_MATMUL_DESC_C_SCALE_MODE, 33, 4, 0)                 \
    X(CUBLASLT_MATMUL_DESC_D_SCALE_MODE, 34, 4, 0)                 \
    X(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_SCALE_MODE, 35, 4, 0)      \
    X(CUBLASLT_MATMUL_DESC_D_OUT_SCALE_POINTER, 36, 8, 0)          \
    X(CUBLASLT_MATMUL_DESC_D_OUT_SCALE_MODE, 37, 4, 0)
#define CUDA_EMU_LT_PREFERENCE(X)                            \
    X(CUBLASLT_MATMUL_PREF_SEARCH_MODE, 0, 4, 0)             \
    X(CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, 1, 8, 0)     \
    X(CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK, 3, 4, 7)   \
    X(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, 5, 4, 256) \
    X(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES, 6, 4, 256) \
    X(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, 7, 4, 256) \
    X(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES, 8, 4, 256) \
    X(CUBLASLT_MATMUL_PREF_MAX_WAVES_COUNT, 9, 4, 0)         \
    X(CUBLASLT_MATMUL_PREF_IMPL_MASK, 12, 8, -1)
// clang-format on

// An epilogue's number is a sum of steps, which problem.h names.
// clang-format off
#define CUDA_EMU_LT_EPILOGUES(X)                                             \
    X(DEFAULT, 1) X(RELU, 2) X(BIAS, 4) X(RELU_BIAS, 6)                      \
    X(GELU, 32) X(GELU_BIAS, 36) X(RELU_AUX, 130) X(RELU_AUX_BIAS, 134)      \
    X(DRELU, 136) X(DRELU_BGRAD, 152) X(GELU_AUX, 160) X(GELU_AUX_BIAS, 164) \
    X(DGELU, 192) X(DGELU_BGRAD, 208) X(BGRADA, 256) X(BGRADB, 512)
// clang-format on

CUDA_EMU_C_BEGIN

// clang-format off
#define CUDA_EMU_ROW(name, number, bytes, first) name = number,
typedef enum CUDA_EMU_OF_INT { CUDA_EMU_LT_LAYOUT(CUDA_EMU_ROW) } cublasLtMatrixLayoutAttribute_t;
typedef enum CUDA_EMU_OF_INT { CUDA_EMU_LT_MATMUL(CUDA_EMU_ROW) } cublasLtMatmulDescAttributes_t;
typedef enum CUDA_EMU_OF_INT { CUDA_EMU_LT_PREFERENCE(CUDA_EMU_ROW) } cublasLtMatmulPreferenceAttributes_t;
#undef CUDA_EMU_ROW
#define CUDA_EMU_ROW(name, number) CUBLASLT_EPILOGUE_##name = number,
typedef enum { CUDA_EMU_LT_EPILOGUES(CUDA_EMU_ROW) } cublasLtEpilogue_t;
#undef CUDA_EMU_ROW
// clang-format on

typedef enum {
    CUBLASLT_ORDER_COL,
    CUBLASLT_ORDER_ROW,
    CUBLASLT_ORDER_COL32,
    CUBLASLT_ORDER_COL4_4R2_8C,
    CUBLASLT_ORDER_COL32_2R_4R4
} cublasLtOrder_t;
typedef enum { CUBLASLT_BATCH_MODE_STRIDED, CUBLASLT_BATCH_MODE_POINTER_ARRAY } cublasLtBatchMode_t;
typedef enum {
    CUBLASLT_POINTER_MODE_HOST,
    CUBLASLT_POINTER_MODE_DEVICE,
    CUBLASLT_POINTER_MODE_DEVICE_VECTOR,
    CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_ZERO,
    CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST
} cublasLtPointerMode_t;
typedef enum {
    CUBLASLT_MATMUL_MATRIX_SCALE_SCALAR_32F,
    CUBLASLT_MATMUL_MATRIX_SCALE_VEC16_UE4M3,
    CUBLASLT_MATMUL_MATRIX_SCALE_VEC32_UE8M0,
    CUBLASLT_MATMUL_MATRIX_SCALE_OUTER_VEC_32F,
    CUBLASLT_MATMUL_MATRIX_SCALE_VEC128_32F,
    CUBLASLT_MATMUL_MATRIX_SCALE_BLK128x128_32F,
    CUBLASLT_MATMUL_MATRIX_SCALE_END
} cublasLtMatmulMatrixScale_t;
typedef enum {
    CUBLASLT_REDUCTION_SCHEME_NONE = 0,
    CUBLASLT_REDUCTION_SCHEME_INPLACE = 1,
    CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE = 2,
    CUBLASLT_REDUCTION_SCHEME_OUTPUT_TYPE = 4,
    CUBLASLT_REDUCTION_SCHEME_MASK = 7
} cublasLtReductionScheme_t;
typedef enum {
    CUBLASLT_SEARCH_BEST_FIT,
    CUBLASLT_SEARCH_LIMITED_BY_ALGO_ID
} cublasLtMatmulSearch_t;

typedef struct cublasLtContext* cublasLtHandle_t;

// A program may keep one in its own memory. An attribute's number is its place among the values.
#define CUDA_EMU_DESCRIPTOR(Name, last) \
    typedef struct Name##Opaque_t {     \
        uint64_t state;                 \
        int64_t values[last + 1];       \
    } Name##Opaque_t;                   \
    typedef Name##Opaque_t* Name##_t;
CUDA_EMU_DESCRIPTOR(cublasLtMatrixLayout, CUBLASLT_MATRIX_LAYOUT_BATCH_MODE)
CUDA_EMU_DESCRIPTOR(cublasLtMatmulDesc, CUBLASLT_MATMUL_DESC_D_OUT_SCALE_MODE)
CUDA_EMU_DESCRIPTOR(cublasLtMatmulPreference, CUBLASLT_MATMUL_PREF_IMPL_MASK)
#undef CUDA_EMU_DESCRIPTOR

typedef struct cublasLtMatmulAlgo_t {
    uint64_t data[8];
} cublasLtMatmulAlgo_t;

typedef struct cublasLtMatmulHeuristicResult_t {
    cublasLtMatmulAlgo_t algo;
    size_t workspaceSize;
    cublasStatus_t state;
    float wavesCount;
    int reserved[4];
} cublasLtMatmulHeuristicResult_t;

CUDA_EMU_C_END
