// nvcuda::wmma: the 32 lanes of a warp multiply small tiles of matrices together, on tensor cores.
#pragma once

#ifdef __CUDACC__

#include <type_traits>

#include "cuda_bf16.h"
#include "cuda_fp16.h"

CUDA_EMU_BOTH_SIDES_BEGIN

#include "cuda_emu/wmma/layout.h"
#include "cuda_emu/wmma/load_store.h"
#include "cuda_emu/wmma/products.h"

namespace nvcuda::wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;

struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
}
namespace experimental::precision {
struct u4;
struct s4;
struct b1;
}  // namespace experimental::precision

template <typename StreamAccess, int M, int N, int K, typename T, typename Order = void>
class fragment {
    template <typename... Types>
    static constexpr bool kIsOf = (std::is_same<T, Types>::value || ...);
    static constexpr bool kIsAccumulator = std::is_same<StreamAccess, accumulator>::value;
    static constexpr bool kIsUsual =
        K == 16 && ((M == 16 && N == 16) || (M == 32 && N == 8) || (M == 8 && N == 32)) &&
        (kIsAccumulator ? kIsOf<__half, float, int>
                        : kIsOf<__half, __nv_bfloat16, signed char, unsigned char>);
    static constexpr bool kIsTf32 =
        M == 16 && N == 16 && K == 8 && (kIsAccumulator ? kIsOf<float> : kIsOf<precision::tf32>);
    static constexpr bool kIsDouble = M == 8 && N == 8 && K == 4 && kIsOf<double>;
    static constexpr bool kIsExperimental = M == 8 && N == 8 && (K == 32 || K == 128);

    static_assert(!kIsExperimental, "the CPU emulator does not support wmma with 4 bits or fewer");
    static_assert(
        kIsUsual || kIsTf32 || kIsDouble || kIsExperimental,
        "wmma has no such fragment. For half, __nv_bfloat16 and 8-bit integers the shapes "
        "are 16x16x16, 32x8x16 and 8x32x16, for precision::tf32 16x16x8, and for double "
        "8x8x4. An accumulator is of half, float, int or double");
    static_assert(kIsAccumulator ? std::is_void<Order>::value
                                 : std::is_same<Order, row_major>::value ||
                                       std::is_same<Order, col_major>::value,
                  "matrix_a and matrix_b need row_major or col_major, and an accumulator neither");

  public:
    using element_type = T;
    using storage_element_type =
        typename std::conditional<kIsOf<precision::tf32> || kIsExperimental, float, T>::type;

    static constexpr cuda_emu::tiles::Layout kLayout =
        kIsAccumulator ? cuda_emu::tiles::layout_of_accumulator(M, N)
        : std::is_same<StreamAccess, matrix_a>::value
            ? cuda_emu::tiles::layout_of_a(M, K, sizeof(storage_element_type))
            : cuda_emu::tiles::layout_of_b(N, K, sizeof(storage_element_type));

    // An operand of halves repeats its elements until it has 16. Only the first of each counts.
    static constexpr int num_elements =
        kIsOf<__half> && !kIsAccumulator ? 16 : kLayout.elements_of_lane();
    static constexpr int num_storage_elements = num_elements;

    alignas(8) storage_element_type x[num_elements];
};

template <typename StreamAccess, int M, int N, int K, typename T, typename Order>
CUDA_EMU_INLINE void fill_fragment(
    fragment<StreamAccess, M, N, K, T, Order>& f,
    const typename fragment<StreamAccess, M, N, K, T, Order>::storage_element_type& value) {
    const auto copy = value;
    for (auto& element : f.x) element = copy;
}

template <typename StreamAccess, int M, int N, int K, typename T, typename Order>
CUDA_EMU_INLINE typename std::enable_if<!std::is_same<StreamAccess, accumulator>::value>::type
load_matrix_sync(
    fragment<StreamAccess, M, N, K, T, Order>& f,
    const typename fragment<StreamAccess, M, N, K, T, Order>::storage_element_type* memory,
    unsigned ldm, cuda_emu::CallSite site = {}) {
    constexpr bool kIsRowMajor = std::is_same<Order, row_major>::value;
    f = cuda_emu::tiles::load<fragment<StreamAccess, M, N, K, T, Order>>(memory, ldm, kIsRowMajor,
                                                                         site);
}

template <int M, int N, int K, typename T>
CUDA_EMU_INLINE void load_matrix_sync(fragment<accumulator, M, N, K, T>& f,
                                      const typename std::common_type<T>::type* memory,
                                      unsigned ldm, layout_t layout, cuda_emu::CallSite site = {}) {
    f = cuda_emu::tiles::load<fragment<accumulator, M, N, K, T>>(memory, ldm,
                                                                 layout == mem_row_major, site);
}

template <int M, int N, int K, typename T>
CUDA_EMU_INLINE void store_matrix_sync(typename std::common_type<T>::type* memory,
                                       const fragment<accumulator, M, N, K, T>& f, unsigned ldm,
                                       layout_t layout, cuda_emu::CallSite site = {}) {
    cuda_emu::tiles::store(memory, f, ldm, layout == mem_row_major, site);
}

// d = a * b + c. With `satf`, a sum of integers stops at the limits of int.
template <int M, int N, int K, typename D, typename T, typename OrderA, typename OrderB, typename C>
CUDA_EMU_INLINE void mma_sync(fragment<accumulator, M, N, K, D>& d,
                              const fragment<matrix_a, M, N, K, T, OrderA>& a,
                              const fragment<matrix_b, M, N, K, T, OrderB>& b,
                              const fragment<accumulator, M, N, K, C>& c, bool satf = false,
                              cuda_emu::CallSite site = {}) {
    static_assert(std::is_integral<T>::value == std::is_integral<C>::value &&
                      std::is_integral<T>::value == std::is_integral<D>::value,
                  "integers need accumulators of int, and floats cannot have them");
    static_assert(!std::is_same<T, __nv_bfloat16>::value ||
                      (std::is_same<C, float>::value && std::is_same<D, float>::value),
                  "__nv_bfloat16 needs accumulators of float");
    const auto own_a = a;
    const auto own_b = b;
    const auto own_c = c;
    fragment<accumulator, M, N, K, D> own_d;
    constexpr int kAtOnce = K == 8 ? 4 : K;  // tf32 takes two instructions
    cuda_emu::tiles::multiply<kAtOnce>(own_d, own_a, own_b, own_c, satf, {"mma_sync", site});
    d = own_d;
}

inline float __float_to_tf32(float x) { return cuda_emu::rounded_to_tf32(x); }

}  // namespace nvcuda::wmma

CUDA_EMU_BOTH_SIDES_END

#endif
