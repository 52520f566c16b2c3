// D = epilogue(alpha * A * B + beta * C), as work in a stream. The sums are cuBLAS's own, in floats
// or doubles. The epilogue is computed in doubles.
#pragma once

#include "../product.h"
#include "problem.h"

namespace cuda_emu::cublas::lt {

// cuBLASLt's GELU is the approximation x * (1 + tanh(kGeluSlope * (x + kGeluCubic * x^3))) / 2.
inline constexpr double kGeluSlope = 0.7978845608028654;  // the square root of 2 / pi
inline constexpr double kGeluCubic = 0.044715;

CUDA_EMU_INLINE double gelu_tanh(double x) {
    return __builtin_tanh(kGeluSlope * (x + kGeluCubic * x * x * x));
}
CUDA_EMU_INLINE double gelu(double x) { return x * (1 + gelu_tanh(x)) / 2; }
CUDA_EMU_INLINE double gelu_derivative(double x) {
    const double t = gelu_tanh(x);
    return (1 + t + x * (1 - t * t) * kGeluSlope * (1 + 3 * kGeluCubic * x * x)) / 2;
}

// What all the products of a batch share. The scales of A, B and C are part of alpha and beta.
struct Scalars {
    double alpha = 0, beta = 0;
    double d_scale = 1, auxiliary_scale = 1;
    double d_greatest = 0, auxiliary_greatest = 0;  // in magnitude, before the scale
};

// Makes an element of D from its sum.
struct Epilogue {
    const Problem& problem;
    Scalars& scalars;
    Elements c, d, bias, auxiliary;
    double* row_sums;

    CUDA_EMU_UNHOOKED void operator()(Index row, Index column, double sum) const {
        double x = scalars.alpha * sum;
        if (scalars.beta != 0) x += scalars.beta * c(row, column);
        if (problem.has(kBias)) x += bias(row);
        if (problem.has(kAnyRelu)) x = after_relu(row, column, x);
        if (problem.has(kGelu | kGeluGradient)) x = after_gelu(row, column, x);
        if (problem.has(kSumRowsOfD)) row_sums[row] += x;
        if (__builtin_fabs(x) > scalars.d_greatest) scalars.d_greatest = __builtin_fabs(x);
        d.set(row, column, x * scalars.d_scale);
    }

    CUDA_EMU_UNHOOKED double after_relu(Index row, Index column, double x) const {
        if (problem.has(kAuxiliary)) {
            auto& bits = element_at<unsigned char>(auxiliary.first_bytes(row / 8, column));
            const unsigned bit = 1U << row % 8;
            if (problem.has(kReluGradient)) return (bits & bit) != 0 ? x : 0;
            // A column's rows come in order, so a byte's first row can clear it.
            bits = static_cast<unsigned char>((bit == 1 ? 0 : bits) | (x >= 0 ? bit : 0));
        }
        return x < 0 ? 0 : x;
    }

    CUDA_EMU_UNHOOKED double after_gelu(Index row, Index column, double x) const {
        if (problem.has(kGeluGradient)) return x * gelu_derivative(auxiliary(row, column));
        if (problem.has(kAuxiliary)) {
            auxiliary.set(row, column, x * scalars.auxiliary_scale);
            if (__builtin_fabs(x) > scalars.auxiliary_greatest)
                scalars.auxiliary_greatest = __builtin_fabs(x);
        }
        return gelu(x);
    }
};

CUDA_EMU_UNHOOKED inline void add_rows(const Elements& matrix, double* sums) {
    for (Index column = 0; column < matrix.columns; ++column)
        for (Index row = 0; row < matrix.rows; ++row) sums[row] += matrix(row, column);
}

// Each function that gives false has named a mistake, as use() does.
struct Matmul {
    Invocation invocation;
    Problem problem;
    const void *a, *b, *c, *d;

    void run(double alpha, double beta) const {
        Scalars scalars = {alpha, beta};
        bool is_sound =
            scale("A_SCALE_POINTER", CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, scalars.alpha) &&
            scale("B_SCALE_POINTER", CUBLASLT_MATMUL_DESC_B_SCALE_POINTER, scalars.alpha) &&
            scale("C_SCALE_POINTER", CUBLASLT_MATMUL_DESC_C_SCALE_POINTER, scalars.beta) &&
            scale("D_SCALE_POINTER", CUBLASLT_MATMUL_DESC_D_SCALE_POINTER, scalars.d_scale) &&
            scale("EPILOGUE_AUX_SCALE_POINTER", CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_SCALE_POINTER,
                  scalars.auxiliary_scale);
        for (Index i = 0; is_sound && i < problem.count; ++i) is_sound = multiply(i, scalars);
        if (is_sound &&
            give("AMAX_D_POINTER", CUBLASLT_MATMUL_DESC_AMAX_D_POINTER, scalars.d_greatest))
            give("EPILOGUE_AUX_AMAX_POINTER", CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_AMAX_POINTER,
                 scalars.auxiliary_greatest);
    }

    bool scale(const char* name, cublasLtMatmulDescAttributes_t attribute, double& x) const {
        float factor = 1;
        const bool is_sound =
            Scalar<float>{name, static_cast<const float*>(problem.pointer(attribute)), 1}.read(
                factor);
        x *= factor;
        return is_sound;
    }

    bool give(const char* name, cublasLtMatmulDescAttributes_t attribute, double x) const {
        auto* address = static_cast<float*>(problem.pointer(attribute));
        if (address == nullptr) return true;
        if (!vector(name, address, 1, 1).write()) return false;
        *address = static_cast<float>(x);
        return true;
    }

    bool multiply(Index index, Scalars& scalars) const {
        const auto name_of = [&](const char* name) {
            return problem.count > 1 ? Text("%s (matrix %td of the batch)", name, index)
                                     : Text("%s", name);
        };
        const Text names[] = {name_of("A"),
                              name_of("B"),
                              name_of("C"),
                              name_of("D"),
                              name_of("BIAS_POINTER"),
                              name_of("EPILOGUE_AUX_POINTER")};
        const Elements left = problem.a.at(names[0].letters, a, index);
        const Elements right = problem.b.at(names[1].letters, b, index);
        Epilogue epilogue = {
            problem,
            scalars,
            problem.c.at(names[2].letters, c, index),
            problem.d.at(names[3].letters, d, index),
            problem.bias.at(names[4].letters, problem.pointer(CUBLASLT_MATMUL_DESC_BIAS_POINTER),
                            index),
            problem.auxiliary.at(names[5].letters,
                                 problem.pointer(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER), index),
            nullptr};
        const Index depth = scalars.alpha == 0 ? 0 : left.columns;
        if (!use_operands(left, right, depth, epilogue)) return false;

        const Index sum_count = problem.has(kAnySum) ? problem.bias.rows : 0;
        epilogue.row_sums = new double[size_of(sum_count)]();
        if (problem.has(kSumRowsOfA)) add_rows(left, epilogue.row_sums);
        if (problem.has(kSumColumnsOfB)) add_rows(right.transposed(), epilogue.row_sums);
        if (left.type == CUDA_R_64F) {
            sum_products<double>(left, right, depth, epilogue);
        } else {
            sum_products<float>(left, right, depth, epilogue);
        }
        for (Index i = 0; i < sum_count; ++i) epilogue.bias.set(i, 0, epilogue.row_sums[i]);
        delete[] epilogue.row_sums;
        return true;
    }

    bool use_operands(const Elements& left, const Elements& right, Index depth,
                      const Epilogue& epilogue) const {
        const auto use_if = [](bool is_used, const Elements& operand, Flow flow) {
            return !is_used || operand.first_bytes.use_as(flow);
        };
        const bool adds_c = epilogue.scalars.beta != 0;
        const bool is_sound =
            use_if(depth > 0 || problem.has(kSumRowsOfA), left, Flow::input) &&
            use_if(depth > 0 || problem.has(kSumColumnsOfB), right, Flow::input) &&
            use_if(problem.has(kBias), epilogue.bias, Flow::input) &&
            use_if(problem.has(kAnyGradient), epilogue.auxiliary, Flow::input) &&
            use_if(adds_c && c != d, epilogue.c, Flow::input) &&
            use_if(true, epilogue.d, adds_c && c == d ? Flow::input_and_output : Flow::output) &&
            use_if(problem.has(kAnySum), epilogue.bias, Flow::output) &&
            use_if(problem.has(kAuxiliary) && !problem.has(kAnyGradient), epilogue.auxiliary,
                   Flow::output);
        if (is_sound && depth > 0)
            check_apart(invocation, left.memory(), right.memory(), epilogue.d.memory());
        return is_sound;
    }
};

// `Number` is the type of alpha and beta.
template <typename Number>
cublasStatus_t enqueue(Call& call, const Matmul& matmul, const void* alpha_at,
                       const void* beta_at) {
    const Scalar<Number> alpha_scalar = call.scalar("alpha", static_cast<const Number*>(alpha_at));
    const Scalar<Number> beta_scalar = call.scalar("beta", static_cast<const Number*>(beta_at));
    return call.enqueue([=] {
        using Wide =
            typename std::conditional<std::is_same<Number, __half>::value, float, Number>::type;
        Number alpha{};
        Number beta{};
        if (alpha_scalar.read(alpha) && beta_scalar.read(beta))
            matmul.run(static_cast<Wide>(alpha), static_cast<Wide>(beta));
    });
}

inline cublasStatus_t start(Call& call, const Matmul& matmul, const void* alpha, const void* beta,
                            cudaStream_t stream) {
    const Problem& problem = matmul.problem;
    const Batch &c = problem.c, &d = problem.d;
    call.require(
        matmul.c != matmul.d || (c.type == d.type && c.leading_dimension == d.leading_dimension &&
                                 (problem.count == 1 || c.stride == d.stride)),
        "Cdesc", "differs from Ddesc, though C and D are the same memory");
    call.require(d.rows > 0 && d.columns > 0 && problem.count > 0, "Ddesc", "has no elements",
                 CUBLAS_STATUS_EXECUTION_FAILED);
    if (call.is_refused()) return call.status();
    call.set_stream_and_pointer_mode(
        stream, static_cast<cublasPointerMode_t>(problem[CUBLASLT_MATMUL_DESC_POINTER_MODE]));
    switch (problem[CUBLASLT_MATMUL_DESC_SCALE_TYPE]) {
        case CUDA_R_16F: return enqueue<__half>(call, matmul, alpha, beta);
        case CUDA_R_64F: return enqueue<double>(call, matmul, alpha, beta);
        default: return enqueue<float>(call, matmul, alpha, beta);
    }
}

}  // namespace cuda_emu::cublas::lt
