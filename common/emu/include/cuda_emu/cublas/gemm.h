// cuBLAS's products of matrices: in each precision, with types given as arguments, and in batches.
#pragma once

#include <type_traits>

#include "../../cuda_bf16.h"
#include "../../cuda_fp16.h"
#include "call.h"
#include "product.h"

namespace cuda_emu::cublas {

// One argument's matrices, one for each product of the batch.
struct Matrices {
    const void* address;
    int leading_dimension;
    long long stride = 0;
};

// What the forms of gemm differ in, apart from types.
struct Form {
    const char* routine;  // these four are for the line that cuBLAS prints
    int lda_number = 8;
    int ldb_number = 10;
    int ldc_number = 13;
    bool has_arrays = false;  // each address is that of an array of pointers

    static Form with_arrays(const char* routine) { return {routine, 8, 10, 13, true}; }
};

struct Gemm {
    Form form;
    cublasOperation_t transa, transb;
    int m, n, k;
    const void* alpha;
    Matrices a, b;
    const void* beta;
    Matrices c;
    int count = 1;
    cublasGemmAlgo_t algorithm = CUBLAS_GEMM_DEFAULT;

    void check(Call& call) const {
        call.print_refusals_as(form.routine);
        call.require_operation(1, "transa", transa);
        call.require_operation(2, "transb", transb);
        call.require_size(3, "m", m);
        call.require_size(4, "n", n);
        call.require_size(5, "k", k);
        call.require_leading_dimension(form.lda_number, "lda", a.leading_dimension,
                                       transa == CUBLAS_OP_N ? m : k);
        call.require_leading_dimension(form.ldb_number, "ldb", b.leading_dimension,
                                       transb == CUBLAS_OP_N ? k : n);
        call.require_leading_dimension(form.ldc_number, "ldc", c.leading_dimension, m);
        call.require_size(14, "batchCount", count);
        call.require((algorithm >= CUBLAS_GEMM_DEFAULT && algorithm <= CUBLAS_GEMM_ALGO23) ||
                         (algorithm >= CUBLAS_GEMM_DEFAULT_TENSOR_OP &&
                          algorithm <= CUBLAS_GEMM_ALGO15_TENSOR_OP) ||
                         algorithm == CUBLAS_GEMM_AUTOTUNE,
                     18, "algo", "is unknown");
    }

    bool read_array(const char* name, const Matrices& matrices) const {
        return !form.has_arrays ||
               use({name, matrices.address, Flow::input, sizeof(void*), size_of(count)});
    }

    Text name_of(char letter, int index) const {
        if (form.has_arrays) return Text("%carray[%d]", letter, index);
        return count > 1 ? Text("%c (matrix %d of the batch)", letter, index) : Text("%c", letter);
    }

    template <typename T>
    T* address_of(const Matrices& matrices, int index) const {
        if (form.has_arrays) return static_cast<T* const*>(matrices.address)[index];
        return static_cast<T*>(const_cast<void*>(matrices.address)) + index * matrices.stride;
    }
};

// `Number` is the type of alpha and beta. Halves are summed as floats, and rounded once.
template <typename In, typename Out = In, typename Number = Out>
cublasStatus_t gemm(Call call, const Gemm& given) {
    using Sum = typename std::conditional<std::is_same<Number, __half>::value, float, Number>::type;
    given.check(call);
    if (given.m == 0 || given.n == 0 || given.count == 0) return call.status();
    const Scalar<Number> alpha_scalar =
        call.scalar("alpha", static_cast<const Number*>(given.alpha));
    const Scalar<Number> beta_scalar = call.scalar("beta", static_cast<const Number*>(given.beta));
    return call.enqueue([=, invocation = call.invocation()] {
        const auto& [form, transa, transb, m, n, k, alpha_at, a, b, beta_at, c, count, algorithm] =
            given;
        Number alpha{};
        Number beta{};
        bool is_sound = alpha_scalar.read(alpha) && beta_scalar.read(beta) &&
                        given.read_array("Aarray", a) && given.read_array("Barray", b) &&
                        given.read_array("Carray", c);
        for (int i = 0; is_sound && i < count; ++i) {
            is_sound =
                multiply(invocation, static_cast<Sum>(alpha),
                         matrix(given.name_of('A', i).letters, given.address_of<const In>(a, i), m,
                                k, a.leading_dimension, transa),
                         matrix(given.name_of('B', i).letters, given.address_of<const In>(b, i), k,
                                n, b.leading_dimension, transb),
                         static_cast<Sum>(beta),
                         matrix(given.name_of('C', i).letters, given.address_of<Out>(c, i), m, n,
                                c.leading_dimension));
        }
    });
}

// The type in which a product is computed. Those that only allow less precision get all of it.
// Callers may also give that type itself, as they did before cuBLAS 11.
struct Arithmetic {
    Arithmetic(cudaDataType type) : type(type) {}
    Arithmetic(cublasComputeType_t compute_type) {
        switch (compute_type) {
            case CUBLAS_COMPUTE_16F:
            case CUBLAS_COMPUTE_16F_PEDANTIC: type = CUDA_R_16F; break;
            case CUBLAS_COMPUTE_64F:
            case CUBLAS_COMPUTE_64F_PEDANTIC:
            case CUBLAS_COMPUTE_64F_EMULATED_FIXEDPOINT: type = CUDA_R_64F; break;
            case CUBLAS_COMPUTE_32I:
            case CUBLAS_COMPUTE_32I_PEDANTIC: type = CUDA_R_32I; break;
            default: break;
        }
    }

    cudaDataType type = CUDA_R_32F;
};

struct Types {
    cudaDataType a, b, c;
    Arithmetic arithmetic;

    bool are(cudaDataType in, cudaDataType out, cudaDataType number) const {
        return a == in && b == in && c == out && arithmetic.type == number;
    }
};

inline cublasStatus_t gemm_of_types(Call call, const Types& types, const Gemm& given) {
    using Byte = signed char;
    if (types.are(CUDA_R_16F, CUDA_R_16F, CUDA_R_16F)) return gemm<__half>(call, given);
    if (types.are(CUDA_R_32F, CUDA_R_32F, CUDA_R_32F)) return gemm<float>(call, given);
    if (types.are(CUDA_R_64F, CUDA_R_64F, CUDA_R_64F)) return gemm<double>(call, given);
    if (types.are(CUDA_R_16F, CUDA_R_32F, CUDA_R_32F)) return gemm<__half, float>(call, given);
    if (types.are(CUDA_R_16F, CUDA_R_16F, CUDA_R_32F))
        return gemm<__half, __half, float>(call, given);
    if (types.are(CUDA_R_16BF, CUDA_R_32F, CUDA_R_32F))
        return gemm<__nv_bfloat16, float>(call, given);
    if (types.are(CUDA_R_16BF, CUDA_R_16BF, CUDA_R_32F))
        return gemm<__nv_bfloat16, __nv_bfloat16, float>(call, given);
    if (types.are(CUDA_R_8I, CUDA_R_32F, CUDA_R_32F)) return gemm<Byte, float>(call, given);
    if (types.are(CUDA_R_8I, CUDA_R_32I, CUDA_R_32I)) {
        call.require(given.a.leading_dimension % 4 == 0 && given.b.leading_dimension % 4 == 0,
                     "lda or ldb", "is no multiple of 4, which integers need",
                     CUBLAS_STATUS_NOT_SUPPORTED);
        return gemm<Byte, int>(call, given);
    }
    call.require_support(types.c != CUDA_C_32F && types.c != CUDA_C_64F, "complex numbers");
    call.require(false, "Ctype", "does not go with Atype, Btype and the type of the arithmetic",
                 CUBLAS_STATUS_NOT_SUPPORTED);
    return call.status();
}

}  // namespace cuda_emu::cublas

#ifdef CUDA_EMU_FOR_C
#define CUDA_EMU_COMPUTE_TYPE cublasComputeType_t
#else
#define CUDA_EMU_COMPUTE_TYPE cuda_emu::cublas::Arithmetic
#endif
#define CUDA_EMU_SHAPE \
    cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n, int k

#define CUDA_EMU_FOR_PRECISION(T, S)                                                              \
    CUDA_EMU_ENTRY cublasStatus_t cublas##S##gemm(CUDA_EMU_SHAPE, const T* alpha, const T* a,     \
                                                  int lda, const T* b, int ldb, const T* beta,    \
                                                  T* c, int ldc) {                                \
        return cuda_emu::cublas::gemm<T>(                                                         \
            CUDA_EMU_CUBLAS_CALL,                                                                 \
            {{#S "GEMM "}, transa, transb, m, n, k, alpha, {a, lda}, {b, ldb}, beta, {c, ldc}});  \
    }                                                                                             \
    CUDA_EMU_ENTRY cublasStatus_t cublas##S##gemmBatched(                                         \
        CUDA_EMU_SHAPE, const T* alpha, const T* const a[], int lda, const T* const b[], int ldb, \
        const T* beta, T* const c[], int ldc, int count) {                                        \
        return cuda_emu::cublas::gemm<T>(CUDA_EMU_CUBLAS_CALL,                                    \
                                         {cuda_emu::cublas::Form::with_arrays(#S "gemmBatched"),  \
                                          transa,                                                 \
                                          transb,                                                 \
                                          m,                                                      \
                                          n,                                                      \
                                          k,                                                      \
                                          alpha,                                                  \
                                          {a, lda},                                               \
                                          {b, ldb},                                               \
                                          beta,                                                   \
                                          {c, ldc},                                               \
                                          count});                                                \
    }                                                                                             \
    CUDA_EMU_ENTRY cublasStatus_t cublas##S##gemmStridedBatched(                                  \
        CUDA_EMU_SHAPE, const T* alpha, const T* a, int lda, long long stride_a, const T* b,      \
        int ldb, long long stride_b, const T* beta, T* c, int ldc, long long stride_c,            \
        int count) {                                                                              \
        return cuda_emu::cublas::gemm<T>(CUDA_EMU_CUBLAS_CALL, {{#S "gemmStridedBatched"},        \
                                                                transa,                           \
                                                                transb,                           \
                                                                m,                                \
                                                                n,                                \
                                                                k,                                \
                                                                alpha,                            \
                                                                {a, lda, stride_a},               \
                                                                {b, ldb, stride_b},               \
                                                                beta,                             \
                                                                {c, ldc, stride_c},               \
                                                                count});                          \
    }
CUDA_EMU_FOR_PRECISION(float, S)
CUDA_EMU_FOR_PRECISION(double, D)
CUDA_EMU_FOR_PRECISION(__half, H)
#undef CUDA_EMU_FOR_PRECISION

CUDA_EMU_CUBLAS_V2(cublasSgemm)
CUDA_EMU_CUBLAS_V2(cublasDgemm)

CUDA_EMU_ENTRY cublasStatus_t cublasSgemmEx(CUDA_EMU_SHAPE, const float* alpha, const void* a,
                                            cudaDataType a_type, int lda, const void* b,
                                            cudaDataType b_type, int ldb, const float* beta,
                                            void* c, cudaDataType c_type, int ldc) {
    return gemm_of_types(
        CUDA_EMU_CUBLAS_CALL, {a_type, b_type, c_type, CUDA_R_32F},
        {{"SGEMM_EX "}, transa, transb, m, n, k, alpha, {a, lda}, {b, ldb}, beta, {c, ldc}});
}

CUDA_EMU_ENTRY cublasStatus_t cublasGemmEx(CUDA_EMU_SHAPE, const void* alpha, const void* a,
                                           cudaDataType a_type, int lda, const void* b,
                                           cudaDataType b_type, int ldb, const void* beta, void* c,
                                           cudaDataType c_type, int ldc,
                                           CUDA_EMU_COMPUTE_TYPE compute_type,
                                           cublasGemmAlgo_t algorithm) {
    return gemm_of_types(CUDA_EMU_CUBLAS_CALL, {a_type, b_type, c_type, compute_type},
                         {{"GEMM_EX ", 9, 12, 16},
                          transa,
                          transb,
                          m,
                          n,
                          k,
                          alpha,
                          {a, lda},
                          {b, ldb},
                          beta,
                          {c, ldc},
                          1,
                          algorithm});
}

CUDA_EMU_ENTRY cublasStatus_t cublasGemmBatchedEx(CUDA_EMU_SHAPE, const void* alpha,
                                                  const void* const a[], cudaDataType a_type,
                                                  int lda, const void* const b[],
                                                  cudaDataType b_type, int ldb, const void* beta,
                                                  void* const c[], cudaDataType c_type, int ldc,
                                                  int count, CUDA_EMU_COMPUTE_TYPE compute_type,
                                                  cublasGemmAlgo_t algorithm) {
    return gemm_of_types(CUDA_EMU_CUBLAS_CALL, {a_type, b_type, c_type, compute_type},
                         {{"GEMM_EX ", 9, 12, 16, true},
                          transa,
                          transb,
                          m,
                          n,
                          k,
                          alpha,
                          {a, lda},
                          {b, ldb},
                          beta,
                          {c, ldc},
                          count,
                          algorithm});
}

CUDA_EMU_ENTRY cublasStatus_t cublasGemmStridedBatchedEx(
    CUDA_EMU_SHAPE, const void* alpha, const void* a, cudaDataType a_type, int lda,
    long long stride_a, const void* b, cudaDataType b_type, int ldb, long long stride_b,
    const void* beta, void* c, cudaDataType c_type, int ldc, long long stride_c, int count,
    CUDA_EMU_COMPUTE_TYPE compute_type, cublasGemmAlgo_t algorithm) {
    return gemm_of_types(CUDA_EMU_CUBLAS_CALL, {a_type, b_type, c_type, compute_type},
                         {{"GEMM_EX ", 9, 13, 18},
                          transa,
                          transb,
                          m,
                          n,
                          k,
                          alpha,
                          {a, lda, stride_a},
                          {b, ldb, stride_b},
                          beta,
                          {c, ldc, stride_c},
                          count,
                          algorithm});
}

#undef CUDA_EMU_SHAPE
#undef CUDA_EMU_COMPUTE_TYPE
