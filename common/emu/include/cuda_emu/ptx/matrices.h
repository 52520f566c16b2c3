// ldmatrix, stmatrix, movmatrix and mma.sync. The lanes meet, and the tensor cores compute, as for
// nvcuda::wmma.
#pragma once

#include "../wmma/products.h"
#include "conversions.h"
#include "memory.h"

namespace cuda_emu::ptx {

// A matrix has 8 rows of 8 elements, of 16 bits each. Four lanes share a row, and hold a pair each.
inline constexpr int kSide = 8;
using Row = Vector<u16, kSide>;

// Where a lane's element stands among the pool's words.
CUDA_EMU_INLINE int place_in_pool(int matrix, int element, bool is_transposed) {
    const tiles::Place place =
        tiles::layout_of_accumulator(kSide, kSide).place_of(static_cast<int>(lane()), element);
    return matrix * kSide * kSide +
           (is_transposed ? place.along * kSide + place.line : place.line * kSide + place.along);
}

CUDA_EMU_UNCHECKED inline void put_pair(tiles::Pool& pool, int matrix, bool is_transposed,
                                        u32 pair) {
    for (int i = 0; i < 2; ++i)
        pool.words[place_in_pool(matrix, i, is_transposed)] = as<u16>(pair >> 16 * i);
}
CUDA_EMU_UNCHECKED inline u32 take_pair(const tiles::Pool& pool, int matrix, bool is_transposed) {
    return packed<u32>(pool.words[place_in_pool(matrix, 0, is_transposed)],
                       pool.words[place_in_pool(matrix, 1, is_transposed)]);
}
CUDA_EMU_UNCHECKED inline void put_row(tiles::Pool& pool, Row row) {
    for (int i = 0; i < kSide; ++i) pool.words[lane() * kSide + i] = row.x[i];
}
CUDA_EMU_UNCHECKED inline Row take_row(const tiles::Pool& pool) {
    Row row = {};
    for (int i = 0; i < kSide; ++i) row.x[i] = as<u16>(pool.words[lane() * kSide + i]);
    return row;
}

template <bool IsShared>
CUDA_EMU_INLINE void* row_at(u64 address, CallSite site) {
    return IsShared ? __cvta_shared_to_generic(address, site) : __cvta_global_to_generic(address);
}

// Each of the first lanes gives the address of one row, and here it moves that row too. So the
// profile sees a GPU's passes: one for each matrix, unless its rows meet in a bank.
template <typename M, bool IsShared, int Count>
CUDA_EMU_INLINE Vector<u32, Count> load_matrices(u64 address, CallSite site) {
    tiles::WarpCollective collective({"ldmatrix", site});
    tiles::Pool& pool = collective.gather();
    tiles::wait_for_warp(site);
    if (lane() < Count * kSide) put_row(pool, load<M, Row>(row_at<IsShared>(address, site)));
    tiles::wait_for_warp(site);
    Vector<u32, Count> pairs = {};
    for (int i = 0; i < Count; ++i) pairs.x[i] = take_pair(pool, i, M::has("trans"));
    tiles::wait_for_warp(site);
    return pairs;
}

template <typename M, bool IsShared, int Count>
CUDA_EMU_INLINE void store_matrices(u64 address, Vector<u32, Count> pairs, CallSite site) {
    tiles::WarpCollective collective({"stmatrix", site});
    tiles::Pool& pool = collective.gather();
    for (int i = 0; i < Count; ++i) put_pair(pool, i, M::has("trans"), pairs.x[i]);
    tiles::wait_for_warp(site);
    if (lane() < Count * kSide) store<M>(row_at<IsShared>(address, site), take_row(pool));
    tiles::wait_for_warp(site);
}

CUDA_EMU_INLINE u32 transpose_matrix(u32 pair, CallSite site) {
    tiles::WarpCollective collective({"movmatrix", site});
    tiles::Pool& pool = collective.gather();
    put_pair(pool, 0, false, pair);
    tiles::wait_for_warp(site);
    pair = take_pair(pool, 0, true);
    tiles::wait_for_warp(site);
    return pair;
}

enum class Role : unsigned char { a, b, accumulator };

// A lane's elements, in the form that tiles::multiply takes. 8-bit floats go as halves.
template <Role Use, int M, int N, int K, typename T>
struct Fragment {
    using element_type = typename std::conditional<kIsQuarter<T>, f16, T>::type;
    static constexpr tiles::Layout kLayout = Use == Role::a   ? tiles::layout_of_a(M, K, sizeof(T))
                                             : Use == Role::b ? tiles::layout_of_b(N, K, sizeof(T))
                                                              : tiles::layout_of_accumulator(M, N);
    static constexpr int kElements = kLayout.elements_of_lane();
    using Register = Bits<sizeof(T) == sizeof(f64) ? sizeof(f64) : sizeof(u32)>;
    using Registers = Vector<Register, static_cast<int>(kElements * sizeof(T) / sizeof(Register))>;

    template <int Count>
    CUDA_EMU_INLINE static Fragment from(Vector<Register, Count> registers) {
        static_assert(sizeof registers == sizeof(Registers),
                      "an operand of this mma has the wrong number of registers for its shape");
        const auto elements = same_bits<Vector<T, kElements>>(registers);
        Fragment fragment = {};
        for (int i = 0; i < kElements; ++i) {
            if constexpr (kIsQuarter<T>) {
                fragment.x[i] = convert<Modifiers<>, f16>(elements.x[i]);
            } else {
                fragment.x[i] = elements.x[i];
            }
        }
        return fragment;
    }

    element_type x[kElements];
};

template <typename Options, int M, int N, int K, typename D, typename A, typename B, typename C,
          typename OfA, typename OfB, typename OfC>
CUDA_EMU_INLINE auto multiply_matrices(OfA a, OfB b, OfC c, CallSite site) {
    using Result = Fragment<Role::accumulator, M, N, K, D>;
    Result d = {};
    tiles::multiply<K>(d, Fragment<Role::a, M, N, K, A>::from(a),
                       Fragment<Role::b, M, N, K, B>::from(b),
                       Fragment<Role::accumulator, M, N, K, C>::from(c), Options::has("satfinite"),
                       {"mma.sync", site});
    return same_bits<typename Result::Registers>(d);
}

}  // namespace cuda_emu::ptx
