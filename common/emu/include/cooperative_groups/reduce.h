// Reductions over a tile.
#pragma once

#include "../cooperative_groups.h"

CUDA_EMU_BOTH_SIDES_BEGIN
namespace cooperative_groups::__v1 {

#define CUDA_EMU_OPERATOR(name, result)                 \
    template <typename T>                               \
    struct name {                                       \
        T operator()(T a, T b) const { return result; } \
    };
CUDA_EMU_OPERATOR(plus, a + b)
CUDA_EMU_OPERATOR(less, b < a ? b : a)
CUDA_EMU_OPERATOR(greater, a < b ? b : a)
CUDA_EMU_OPERATOR(bit_and, (a & b))
CUDA_EMU_OPERATOR(bit_or, a | b)
CUDA_EMU_OPERATOR(bit_xor, a ^ b)
#undef CUDA_EMU_OPERATOR

// A tree, as on a GPU, so that floats round alike.
template <typename T, typename Operator>
T reduce(const coalesced_group& group, T value, Operator combine, cuda_emu::CallSite site = {}) {
    for (unsigned delta = 16; delta > 0; delta /= 2) {
        if (delta >= group.size()) continue;
        const T other = group.shfl_down(value, delta, site);
        if (group.thread_rank() + delta < group.size()) value = combine(value, other);
    }
    return group.shfl(value, 0, site);
}

template <typename T, typename Operator>
T reduce(const warps_group& group, T value, Operator combine, cuda_emu::CallSite site = {}) {
    value = reduce(coalesced_group(~0U), value, combine, site);
    for (unsigned flip = group.size() / 2; flip >= 32; flip /= 2)
        value = combine(value, group.shfl(value, group.thread_rank() ^ flip, site));
    return value;
}

}  // namespace cooperative_groups::__v1
CUDA_EMU_BOTH_SIDES_END
