// What a product's descriptors ask for, and which of that cuBLASLt refuses. The statuses are those
// of cuBLASLt 13.1 on compute capability 9.0.
#pragma once

#include <cstdint>
#include <initializer_list>

#include "../gemm.h"
#include "descriptors.h"
#include "elements.h"

namespace cuda_emu::cublas::lt {

// The steps that an epilogue's number is the sum of.
enum Step : std::int64_t {
    kRelu = 2,
    kBias = 4,
    kReluGradient = 8,
    kSumRowsOfD = 16,
    kGelu = 32,
    kGeluGradient = 64,
    kAuxiliary = 128,
    kSumRowsOfA = 256,
    kSumColumnsOfB = 512,

    kAnyRelu = kRelu | kReluGradient,
    kAnyGradient = kReluGradient | kGeluGradient,
    kAnySum = kSumRowsOfD | kSumRowsOfA | kSumColumnsOfB,
};

struct Problem {
    Operation operation;
    Batch a, b, c, d;
    Batch bias;       // or the sums that are its gradient
    Batch auxiliary;  // the inputs of GELU, or for ReLU one bit an element
    Index count;

    CUDA_EMU_INLINE std::int64_t operator[](cublasLtMatmulDescAttributes_t attribute) const {
        return operation.values[attribute];
    }
    void* pointer(cublasLtMatmulDescAttributes_t attribute) const {
        return same_bits<void*>(operation.values[attribute]);
    }
    CUDA_EMU_INLINE bool has(std::int64_t any_of_steps) const {
        return (operation.values[CUBLASLT_MATMUL_DESC_EPILOGUE] & any_of_steps) != 0;
    }
};

inline constexpr cublasStatus_t kNotSupported = CUBLAS_STATUS_NOT_SUPPORTED;

inline Batch read_layout(Call& call, const char* argument, const Layout& layout,
                         std::int64_t operation, Index count) {
    const std::int64_t* values = layout.values;
    const std::int64_t order = values[CUBLASLT_MATRIX_LAYOUT_ORDER];
    const Index rows = values[CUBLASLT_MATRIX_LAYOUT_ROWS];
    const Index columns = values[CUBLASLT_MATRIX_LAYOUT_COLS];
    const bool is_transposed = operation != CUBLAS_OP_N;
    const Batch batch = {
        values[CUBLASLT_MATRIX_LAYOUT_TYPE], is_transposed ? columns : rows,
        is_transposed ? rows : columns,      is_transposed != (order == CUBLASLT_ORDER_ROW),
        values[CUBLASLT_MATRIX_LAYOUT_LD],   values[CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET]};
    call.require_support(batch.type == CUDA_R_32F || batch.type == CUDA_R_64F ||
                             is_half(batch.type) || is_fp8(batch.type),
                         "a matrix that is not of real floating-point numbers");
    call.require_support(order == CUBLASLT_ORDER_COL || order == CUBLASLT_ORDER_ROW,
                         "an order other than CUBLASLT_ORDER_COL and CUBLASLT_ORDER_ROW");
    call.require_support(values[CUBLASLT_MATRIX_LAYOUT_BATCH_MODE] == CUBLASLT_BATCH_MODE_STRIDED,
                         "CUBLASLT_BATCH_MODE_POINTER_ARRAY");
    call.require_support(values[CUBLASLT_MATRIX_LAYOUT_PLANE_OFFSET] == 0,
                         "CUBLASLT_MATRIX_LAYOUT_PLANE_OFFSET");
    call.require_support(batch.leading_dimension >= 0, "a negative leading dimension");
    call.require(rows >= 0 && columns >= 0 && count >= 0, argument, "has a negative size");
    call.require(values[CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT] == count, argument,
                 "has another batch count than Ddesc");
    if (batch.leading_dimension < batch.stored_rows()) {
        call.require(
            false, argument,
            Text("has a leading dimension of %td, and needs at least %td: its matrix is stored %s",
                 batch.leading_dimension, batch.stored_rows(),
                 order == CUBLASLT_ORDER_ROW ? "row by row" : "column by column")
                .letters);
    }
    return batch;
}

inline void check_operation(Call& call, const char* argument, const Problem& problem) {
    for (const auto attribute : {CUBLASLT_MATMUL_DESC_TRANSA, CUBLASLT_MATMUL_DESC_TRANSB}) {
        call.require(problem[attribute] >= CUBLAS_OP_N && problem[attribute] <= CUBLAS_OP_C,
                     argument,
                     "has a TRANSA or TRANSB that is not CUBLAS_OP_N, CUBLAS_OP_T or CUBLAS_OP_C");
    }
    call.require(problem[CUBLASLT_MATMUL_DESC_TRANSC] == CUBLAS_OP_N, argument,
                 "has a TRANSC that is not CUBLAS_OP_N", kNotSupported);
    call.require(problem[CUBLASLT_MATMUL_DESC_FILL_MODE] == CUBLAS_FILL_MODE_FULL, argument,
                 "has a FILL_MODE that is not CUBLAS_FILL_MODE_FULL", kNotSupported);
    switch (problem[CUBLASLT_MATMUL_DESC_EPILOGUE]) {
#define CUDA_EMU_ROW(name, number) case number:
        CUDA_EMU_LT_EPILOGUES(CUDA_EMU_ROW) break;
#undef CUDA_EMU_ROW
        default: call.require(false, argument, "has an unknown epilogue");
    }
    const std::int64_t pointer_mode = problem[CUBLASLT_MATMUL_DESC_POINTER_MODE];
    call.require_support(
        pointer_mode == CUBLASLT_POINTER_MODE_HOST || pointer_mode == CUBLASLT_POINTER_MODE_DEVICE,
        "a CUBLASLT_MATMUL_DESC_POINTER_MODE in which alpha is a vector");
    for (int i = CUBLASLT_MATMUL_DESC_A_SCALE_MODE; i <= CUBLASLT_MATMUL_DESC_D_OUT_SCALE_MODE;
         ++i) {
        call.require_support(problem.operation.values[i] == 0,
                             "a SCALE_MODE other than CUBLASLT_MATMUL_MATRIX_SCALE_SCALAR_32F, or "
                             "a D_OUT_SCALE_POINTER");
    }
}

inline void check_shapes(Call& call, const Problem& problem) {
    const Batch &a = problem.a, &b = problem.b, &c = problem.c, &d = problem.d;
    if (a.columns != b.rows || a.rows != d.rows || b.columns != d.columns) {
        call.require(false, "Ddesc",
                     Text("is %td x %td, which is not the product of %td x %td and %td x %td, the "
                          "shapes of A and B after TRANSA and TRANSB",
                          d.rows, d.columns, a.rows, a.columns, b.rows, b.columns)
                         .letters);
    }
    call.require(c.rows == d.rows && c.columns == d.columns && c.is_by_rows == d.is_by_rows,
                 "Cdesc", "differs from Ddesc in its shape or its order");
    call.require(d.leading_dimension > 0, "Ddesc", "has a leading dimension of 0");
}

inline void check_types(Call& call, const char* argument, const Problem& problem) {
    const Type a = problem.a.type, b = problem.b.type, c = problem.c.type, d = problem.d.type;
    const std::int64_t compute_type = problem[CUBLASLT_MATMUL_DESC_COMPUTE_TYPE];
    call.require(compute_type >= CUBLAS_COMPUTE_16F &&
                     compute_type <= CUBLAS_COMPUTE_64F_EMULATED_FIXEDPOINT,
                 argument, "has an unknown compute type");
    if (call.is_refused()) return;
    const Type number = Arithmetic(static_cast<cublasComputeType_t>(compute_type)).type;
    const bool fits_fp8 = a == b ? a == CUDA_R_8F_E4M3 && number == CUDA_R_32F &&
                                       compute_type != CUBLAS_COMPUTE_32F_PEDANTIC
                                 : is_fp8(b) && compute_type == CUBLAS_COMPUTE_32F;
    const bool fits_factors =
        is_fp8(a) ? fits_fp8 : a == number || (is_half(a) && number == CUDA_R_32F);
    const bool fits_results = !is_fp8(a)  ? c == d && (d == a || d == number)
                              : is_fp8(d) ? is_half(c) && (d == a || d == b)
                                          : c == d && d != CUDA_R_64F;
    call.require(fits_factors && fits_results, "Ddesc",
                 "has a type that does not go with those of Adesc, Bdesc, Cdesc and the arithmetic",
                 kNotSupported);
    call.require(is_fp8(a) || a == b, "Bdesc", "has another type than Adesc");
    call.require(problem[CUBLASLT_MATMUL_DESC_SCALE_TYPE] == number, argument,
                 "has a scale type that does not go with its compute type");

    const auto is_set = [&](cublasLtMatmulDescAttributes_t attribute) {
        return problem[attribute] != 0;
    };
    call.require(is_fp8(a) || !(is_set(CUBLASLT_MATMUL_DESC_A_SCALE_POINTER) ||
                                is_set(CUBLASLT_MATMUL_DESC_B_SCALE_POINTER) ||
                                is_set(CUBLASLT_MATMUL_DESC_C_SCALE_POINTER)),
                 argument, "has a SCALE_POINTER, which needs 8-bit floats in A and B");
    call.require(is_fp8(d) || !(is_set(CUBLASLT_MATMUL_DESC_D_SCALE_POINTER) ||
                                is_set(CUBLASLT_MATMUL_DESC_AMAX_D_POINTER)),
                 argument,
                 "has a D_SCALE_POINTER or AMAX_D_POINTER, which needs 8-bit floats in D");
    call.require(is_fp8(problem.auxiliary.type) ||
                     !(is_set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_SCALE_POINTER) ||
                       is_set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_AMAX_POINTER)),
                 argument,
                 "has an AUX_SCALE_POINTER or AUX_AMAX_POINTER, which needs 8-bit floats in the "
                 "auxiliary matrix");
}

inline void read_bias(Call& call, const char* argument, Problem& problem) {
    if (!problem.has(kBias | kAnySum)) return;
    const bool has_fp8 = is_fp8(problem.a.type);
    const Type type = has_fp8 && problem.c.type == CUDA_R_32F ? Type{CUDA_R_16BF} : problem.c.type;
    const Index length = problem.has(kSumColumnsOfB) ? problem.d.columns : problem.d.rows;
    problem.bias = {type,  length, 1,
                    false, length, problem[CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE]};
    const Type given = problem[CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE];
    call.require(
        given == -1 || given == type, argument,
        "has a BIAS_DATA_TYPE that is not C's type, or CUDA_R_16BF where 8-bit floats give floats",
        has_fp8 ? kNotSupported : CUBLAS_STATUS_INVALID_VALUE);
}

inline void read_auxiliary(Call& call, const char* argument, Problem& problem) {
    const Batch &c = problem.c, &d = problem.d;
    const Type given = problem[CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_DATA_TYPE];
    const Type type = given == -1 || problem.has(kAnyRelu) ? c.type : given;
    call.require(
        type == c.type || (type == CUDA_R_8F_E4M3 && d.type == type && c.type == CUDA_R_16F),
        argument, "has an EPILOGUE_AUX_DATA_TYPE that does not go with the types of C and D");
    if (!problem.has(kAuxiliary)) return;

    const Index leading_dimension = problem[CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD];
    const Index stride =
        problem.count > 1 ? problem[CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE] : 0;
    call.require(leading_dimension >= d.rows || d.is_by_rows, argument,
                 "has an EPILOGUE_AUX_LD that is less than the number of D's rows");
    problem.auxiliary = {type, d.rows, d.columns, false, leading_dimension, stride};
    if (problem.has(kAnyRelu)) {
        call.require(leading_dimension % 128 == 0, argument,
                     "has an EPILOGUE_AUX_LD that is no multiple of 128, which ReLU's bits need");
        call.require_support(stride % 8 == 0, "an EPILOGUE_AUX_BATCH_STRIDE that splits a byte");
        problem.auxiliary = {CUDA_R_8U, (d.rows + 7) / 8,      d.columns,
                             false,     leading_dimension / 8, stride / 8};
    }

    // cuBLASLt documents this rule, and does not check it.
    const int multiple = problem.has(kAnyRelu) ? 128 : 8;
    if (call.is_refused() || (leading_dimension % multiple == 0 && stride % multiple == 0)) return;
    call.invocation().note(
        Text("is given an EPILOGUE_AUX_LD or EPILOGUE_AUX_BATCH_STRIDE that is no multiple of %d, "
             "for which a GPU can fail with a misaligned address",
             multiple)
            .letters);
}

// The cases for which cuBLASLt has no kernel.
inline void check_kernels(Call& call, const char* argument, const Problem& problem) {
    const auto require = [&](bool holds, const char* rule) {
        call.require(holds, argument, rule, kNotSupported);
    };
    const Batch &a = problem.a, &b = problem.b, &c = problem.c, &d = problem.d;
    require(
        !d.is_by_rows || !problem.has(kBias | kAuxiliary | kAnySum),
        "has an epilogue with a bias or an auxiliary matrix, which needs D in CUBLASLT_ORDER_COL");
    require(!problem.has(kSumRowsOfA) ||
                (problem[CUBLASLT_MATMUL_DESC_TRANSA] == CUBLAS_OP_N && !a.is_by_rows),
            "has BGRADA, which needs A in CUBLASLT_ORDER_COL and TRANSA to be CUBLAS_OP_N");
    require(!problem.has(kSumColumnsOfB) ||
                (problem[CUBLASLT_MATMUL_DESC_TRANSB] != CUBLAS_OP_N && b.is_by_rows),
            "has BGRADB, which needs B in CUBLASLT_ORDER_COL and TRANSB to be CUBLAS_OP_T");
    if (!is_fp8(a.type)) return;
    require(a.is_by_rows && !b.is_by_rows,
            "needs TRANSA to be CUBLAS_OP_T and TRANSB to be CUBLAS_OP_N for 8-bit floats, or the "
            "reverse for a matrix in CUBLASLT_ORDER_ROW");
    for (const Batch* batch : {&a, &b, &c, &d}) {
        const Index bytes = bytes_in(batch->type);
        require(batch->rows > 0 && batch->columns > 0,
                "has 8-bit floats, for which no matrix may be empty");
        require(
            batch->stored_rows() * bytes % 16 == 0 && batch->leading_dimension * bytes % 16 == 0,
            "has 8-bit floats, for which the stored columns and leading dimensions of all four "
            "matrices must be multiples of 16 bytes");
    }
    const bool is_gelu_with_both =
        problem.has(kGelu) && problem.has(kAuxiliary) && problem.has(kBias);
    require(is_fp8(d.type)
                ? !problem.has(kAnyGradient)
                : d.type != CUDA_R_32F || !(problem.has(kSumRowsOfD) || is_gelu_with_both),
            "has an epilogue that 8-bit floats do not have for this type of D");
}

// The result means nothing if the call is refused. `argument` is the name of the operation.
inline Problem read_problem(Call& call, const char* argument, const Operation* operation,
                            const Layout* a, const Layout* b, const Layout* c, const Layout* d) {
    Problem problem = {};
    require_alive(call, argument, operation);
    require_alive(call, "Adesc", a);
    require_alive(call, "Bdesc", b);
    require_alive(call, "Cdesc", c);
    require_alive(call, "Ddesc", d);
    if (call.is_refused()) return problem;
    problem.operation = *operation;
    problem.count = d->values[CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT];
    check_operation(call, argument, problem);
    problem.a = read_layout(call, "Adesc", *a, problem[CUBLASLT_MATMUL_DESC_TRANSA], problem.count);
    problem.b = read_layout(call, "Bdesc", *b, problem[CUBLASLT_MATMUL_DESC_TRANSB], problem.count);
    problem.c = read_layout(call, "Cdesc", *c, CUBLAS_OP_N, problem.count);
    problem.d = read_layout(call, "Ddesc", *d, CUBLAS_OP_N, problem.count);
    check_shapes(call, problem);
    read_auxiliary(call, argument, problem);
    check_types(call, argument, problem);
    read_bias(call, argument, problem);
    check_kernels(call, argument, problem);
    return problem;
}

}  // namespace cuda_emu::cublas::lt
