// wgmma. A group of four warps multiplies 64 rows of a by up to 256 columns of b with one
// instruction, which reads them straight from shared memory, and runs while the warps go on.
#pragma once

#include <cstdint>

#include "boxes.cuh"

namespace tensor_mul::hopper {

constexpr unsigned kGroupWarps = 4;
constexpr unsigned kGroupThreads = kGroupWarps * kLanes;
constexpr unsigned kWarpRows = 16;
constexpr unsigned kGroupRows = kGroupWarps * kWarpRows;
constexpr unsigned kGroups = 2;                   // in a block, one above the other
constexpr unsigned kRows = kGroups * kGroupRows;  // of a block's tile
constexpr unsigned kDepth = kBoxColumns;          // of a slice

// What a block needs of a and b to take its tile kDepth terms further.
template <unsigned kColumns>
struct Slice {
    Box<kRows> a;
    Box<kDepth> b[kColumns / kBoxColumns];
};

// A lane's share of its warp's 16 rows. It holds pairs of neighbours.
template <unsigned kColumns>
struct Sums {
    static constexpr unsigned kPairs = kWarpRows * kColumns / kLanes / 2;
    float values[2 * kPairs] = {};

    __device__ half2 rounded(unsigned pair) const {
        return __floats2half2_rn(values[2 * pair], values[2 * pair + 1]);
    }
};

// Where one of this lane's pairs lies among its warp's rows.
__device__ inline Corner place_of_pair(unsigned pair) {
    const unsigned lane = threadIdx.x % kLanes;
    return {pair % 2 * 8 + lane / 4, pair / 2 * 8 + lane % 4 * 2};
}

// Tells wgmma where an operand starts and how it lies, in units of 16 bytes.
__device__ inline std::uint64_t describe(const half* first) {
    constexpr std::uint64_t kToNextBox = sizeof(Box<kDepth>) / 16;
    constexpr std::uint64_t kToNextEightRows = sizeof(Box<8>) / 16;
    constexpr std::uint64_t kSwizzled = 1;
    const std::uint64_t start = shared_offset(first) / 16 % (1U << 14U);
    return start | kToNextBox << 16U | kToNextEightRows << 32U | kSwizzled << 62U;
}

// sums += a b, for 16 terms. The instruction names every one of its registers. The five numbers at
// its end say: add to the sums; negate neither a nor b; a's terms lie along its rows, and b's down
// its columns.
#define TENSOR_MUL_4_SUMS(i)                                                  \
    "+f"(sums.values[i]), "+f"(sums.values[i + 1]), "+f"(sums.values[i + 2]), \
        "+f"(sums.values[i + 3])
#define TENSOR_MUL_32_SUMS(i)                                                            \
    TENSOR_MUL_4_SUMS(i), TENSOR_MUL_4_SUMS(i + 4), TENSOR_MUL_4_SUMS(i + 8),            \
        TENSOR_MUL_4_SUMS(i + 12), TENSOR_MUL_4_SUMS(i + 16), TENSOR_MUL_4_SUMS(i + 20), \
        TENSOR_MUL_4_SUMS(i + 24), TENSOR_MUL_4_SUMS(i + 28)

__device__ inline void wgmma(Sums<64>& sums, std::uint64_t a, std::uint64_t b) {
    asm volatile(
        "wgmma.mma_async.sync.aligned.m64n64k16.f32.f16.f16"
        "{%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15,"
        " %16,%17,%18,%19,%20,%21,%22,%23,%24,%25,%26,%27,%28,%29,%30,%31},"
        " %32, %33, 1, 1, 1, 0, 1;"
        : TENSOR_MUL_32_SUMS(0)
        : "l"(a), "l"(b));
}

__device__ inline void wgmma(Sums<128>& sums, std::uint64_t a, std::uint64_t b) {
    asm volatile(
        "wgmma.mma_async.sync.aligned.m64n128k16.f32.f16.f16"
        "{%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15,"
        " %16,%17,%18,%19,%20,%21,%22,%23,%24,%25,%26,%27,%28,%29,%30,%31,"
        " %32,%33,%34,%35,%36,%37,%38,%39,%40,%41,%42,%43,%44,%45,%46,%47,"
        " %48,%49,%50,%51,%52,%53,%54,%55,%56,%57,%58,%59,%60,%61,%62,%63},"
        " %64, %65, 1, 1, 1, 0, 1;"
        : TENSOR_MUL_32_SUMS(0), TENSOR_MUL_32_SUMS(32)
        : "l"(a), "l"(b));
}

__device__ inline void wgmma(Sums<256>& sums, std::uint64_t a, std::uint64_t b) {
    asm volatile(
        "wgmma.mma_async.sync.aligned.m64n256k16.f32.f16.f16"
        "{%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15,"
        " %16,%17,%18,%19,%20,%21,%22,%23,%24,%25,%26,%27,%28,%29,%30,%31,"
        " %32,%33,%34,%35,%36,%37,%38,%39,%40,%41,%42,%43,%44,%45,%46,%47,"
        " %48,%49,%50,%51,%52,%53,%54,%55,%56,%57,%58,%59,%60,%61,%62,%63,"
        " %64,%65,%66,%67,%68,%69,%70,%71,%72,%73,%74,%75,%76,%77,%78,%79,"
        " %80,%81,%82,%83,%84,%85,%86,%87,%88,%89,%90,%91,%92,%93,%94,%95,"
        " %96,%97,%98,%99,%100,%101,%102,%103,%104,%105,%106,%107,%108,%109,%110,%111,"
        " %112,%113,%114,%115,%116,%117,%118,%119,%120,%121,%122,%123,%124,%125,%126,%127},"
        " %128, %129, 1, 1, 1, 0, 1;"
        : TENSOR_MUL_32_SUMS(0), TENSOR_MUL_32_SUMS(32), TENSOR_MUL_32_SUMS(64),
          TENSOR_MUL_32_SUMS(96)
        : "l"(a), "l"(b));
}

// Adds the product of a group's part of the slice to its sums. All its threads must call this.
template <unsigned kColumns>
__device__ void add_product(const Slice<kColumns>& slice, unsigned warp, Sums<kColumns>& sums) {
    const std::uint64_t a = describe(slice.a.values[warp / kGroupWarps * kGroupRows]);
    const std::uint64_t b = describe(slice.b[0].values[0]);
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");  // earlier uses of the sums come first
#pragma unroll
    for (unsigned term = 0; term < kDepth; term += 16)
        wgmma(sums, a + term * sizeof(half) / 16, b + term * sizeof slice.b[0].values[0] / 16);
    asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;" ::: "memory");
    // The compiler does not know that the sums were written late, and might read them before the
    // wait.
#pragma unroll
    for (float& sum : sums.values) asm volatile("" : "+f"(sum));
}

}  // namespace tensor_mul::hopper
