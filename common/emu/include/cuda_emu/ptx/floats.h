// Instructions on floats of every size and on pairs of them, and the comparisons of all types.
#pragma once

#include "../atomics.h"
#include "../fast_math.h"
#include "../rounding.h"
#include "integers.h"

namespace cuda_emu::ptx {

template <typename M>
inline constexpr Rounding kRounding = M::has("rz rzi")   ? Rounding::rz
                                      : M::has("rm rmi") ? Rounding::rd
                                      : M::has("rp rpi") ? Rounding::ru
                                                         : Rounding::rn;

// .ftz takes a denormal number for 0.
template <typename M, typename T>
CUDA_EMU_INLINE T flushed_by(T x) {
    if constexpr (!M::has("ftz")) {
        return x;
    } else if constexpr (std::is_class<T>::value) {
        return (x.__x & T::Format::kInfinity) != 0 ? x : as<T>(x.__x & halves::kSign);
    } else {
        return std::fabs(x) < std::numeric_limits<T>::min() ? std::copysign(T{0}, x) : x;
    }
}

template <typename M, typename T>
CUDA_EMU_INLINE double number(T x) {
    if constexpr (std::is_class<T>::value) {
        return halves::value_of(flushed_by<M>(x));
    } else {
        return flushed_by<M>(x);
    }
}

// Rounds, and applies the modifiers that limit a result. A NaN keeps its bits, by which the checks
// follow an uninitialized value.
template <typename M, typename T>
CUDA_EMU_INLINE T result_of(double x) {
    if constexpr (M::has("sat")) x = halves::within_0_and_1(x);
    if constexpr (M::has("relu")) x = halves::not_below_0(x);
    if constexpr (std::is_class<T>::value) {
        return flushed_by<M>(halves::rounded<T, kRounding<M>>(x));
    } else {
        return flushed_by<M>(narrowed<T, double>(kRounding<M>, x));
    }
}

// The function gets doubles. For a pair it is called twice.
template <typename M, typename Function, typename T, typename... More>
CUDA_EMU_INLINE T apply(Function function, T a, More... more) {
    if constexpr (kIsVector<T>) {
        return {{ptx::apply<M>(function, a.x[0], more.x[0]...),
                 ptx::apply<M>(function, a.x[1], more.x[1]...)}};
    } else {
        return result_of<M, T>(function(number<M>(a), number<M>(more)...));
    }
}

// A double holds the result for 16-bit floats well enough to round it again.
template <typename M, Arithmetic Operation, typename T>
CUDA_EMU_INLINE T compute(T a, T b, T c) {
    using Real = typename std::conditional<std::is_same<T, f32>::value, float, double>::type;
    const auto function = [](double wide_x, double wide_y, double wide_z) -> double {
        const auto x = static_cast<Real>(wide_x);
        const auto y = static_cast<Real>(wide_y);
        const auto z = static_cast<Real>(wide_z);
        if (kRounding<M> != Rounding::rn) return directed(kRounding<M>, Operation, x, y, z);
        switch (Operation) {
            case Arithmetic::add: return unfused(x) + unfused(y);
            case Arithmetic::multiply: return unfused(x * y);
            case Arithmetic::divide: return x / y;
            case Arithmetic::square_root: return std::sqrt(x);
            default:
                return std::is_class<T>::value ? halves::sticky_sum(x * y, z) : std::fma(x, y, z);
        }
    };
    return ptx::apply<M>(function, a, b, c);
}

#define CUDA_EMU_OF_1(name, result)                                         \
    template <typename M, typename T>                                       \
    CUDA_EMU_INLINE T name(T a) {                                           \
        return ptx::apply<M>([](double x) -> double { return result; }, a); \
    }
CUDA_EMU_OF_1(float_negated, -x)
CUDA_EMU_OF_1(float_magnitude, std::fabs(x))
CUDA_EMU_OF_1(reciprocal_root, 1 / std::sqrt(x))
CUDA_EMU_OF_1(sine, __sinf(static_cast<float>(x)))
CUDA_EMU_OF_1(cosine, __cosf(static_cast<float>(x)))
CUDA_EMU_OF_1(logarithm, std::log2(x))
CUDA_EMU_OF_1(power_of_2, std::exp2(x))
CUDA_EMU_OF_1(hyperbolic_tangent, std::tanh(x))
#undef CUDA_EMU_OF_1

template <typename M, typename T>
CUDA_EMU_INLINE T float_add(T a, T b) {
    return compute<M, Arithmetic::add>(a, b, b);
}
template <typename M, typename T>
CUDA_EMU_INLINE T float_subtract(T a, T b) {
    return float_add<M>(a, float_negated<Modifiers<>>(b));
}
template <typename M, typename T>
CUDA_EMU_INLINE T float_multiply(T a, T b) {
    return compute<M, Arithmetic::multiply>(a, b, b);
}
template <typename M, typename T>
CUDA_EMU_INLINE T float_multiply_add(T a, T b, T c) {
    return compute<M, Arithmetic::multiply_add>(a, b, c);
}
template <typename M, typename T>
CUDA_EMU_INLINE T float_quotient(T a, T b) {
    return compute<M, Arithmetic::divide>(a, b, b);
}
template <typename M>
CUDA_EMU_INLINE f32 approximate_quotient(f32 a, f32 b) {
    return result_of<M, f32>(__fdividef(flushed_by<M>(a), flushed_by<M>(b)));
}
template <typename M, typename T>
CUDA_EMU_INLINE T square_root(T a) {
    return compute<M, Arithmetic::square_root>(a, a, a);
}

template <typename M, bool IsGreatest, typename T>
CUDA_EMU_INLINE T float_limit(T a, T b) {
    const auto function = [](double x, double y) {
        if (M::has("NaN") && __builtin_isunordered(x, y)) return x + y;
        return IsGreatest ? halves::larger(x, y) : halves::smaller(x, y);
    };
    return ptx::apply<M>(function, a, b);
}

template <typename T>
CUDA_EMU_INLINE T with_sign_of(T sign, T size) {
    return std::copysign(size, sign);
}

template <typename M, typename T>
CUDA_EMU_INLINE pred is_of_class(T a) {
    const int kind = std::fpclassify(a);
    if (kind == FP_NAN) return M::has("notanumber");
    if (kind == FP_INFINITE) return M::has("infinite number");
    return kind == FP_SUBNORMAL ? M::has("subnormal finite number")
                                : M::has("normal finite number");
}

// A comparison is a mask of those for which it holds.
enum Outcome : unsigned char { kLess = 1, kEqual = 2, kGreater = 4, kUnordered = 8 };

// Gives the comparison and its opposite, each combined with `other`.
template <typename M, typename T>
CUDA_EMU_INLINE Vector<pred, 2> compare(unsigned outcomes, T a, T b, pred other = true) {
    const auto outcome = [](auto x, auto y) {
        return x < y ? kLess : x > y ? kGreater : x == y ? kEqual : kUnordered;
    };
    const auto combined = [other](pred holds) {
        if constexpr (M::has("or")) return either(holds, other);
        return M::has("xor") ? differing(holds, other) : both(holds, other);
    };
    pred holds = false;
    if constexpr (kIsInteger<T>) {
        holds = (outcome(a, b) & outcomes) != 0;
    } else {
        holds = (outcome(number<M>(a), number<M>(b)) & outcomes) != 0;
    }
    return {{combined(holds), combined(!holds)}};
}

template <typename M, typename Result, typename T>
CUDA_EMU_INLINE Result compare_to_number(unsigned outcomes, T a, T b, pred other = true) {
    const pred holds = compare<M>(outcomes, a, b, other).x[0];
    return holds ? static_cast<Result>(kIsInteger<Result> ? -1 : 1) : 0;
}

template <typename M, typename T, typename Sign>
CUDA_EMU_INLINE T select_by_sign(T a, T b, Sign c) {
    return select(a, b, compare<M>(kEqual | kGreater, c, Sign{0}).x[0]);
}

}  // namespace cuda_emu::ptx
