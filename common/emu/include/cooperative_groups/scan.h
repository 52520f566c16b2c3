// Prefix sums, and the like with other operators, over a tile.
#pragma once

#include "reduce.h"

CUDA_EMU_BOTH_SIDES_BEGIN
namespace cooperative_groups::__v1 {

template <typename Group, typename T, typename Operator = plus<T>>
T inclusive_scan(const Group& group, T value, Operator combine = {}, cuda_emu::CallSite site = {}) {
    const unsigned rank = group.thread_rank();
    for (unsigned delta = 1; delta < group.size(); delta *= 2) {
        const T earlier = group.shfl(value, rank >= delta ? rank - delta : rank, site);
        if (rank >= delta) value = combine(value, earlier);
    }
    return value;
}

// The first thread gets a value-initialised T, whatever the operator.
template <typename Group, typename T, typename Operator = plus<T>>
T exclusive_scan(const Group& group, T value, Operator combine = {}, cuda_emu::CallSite site = {}) {
    const unsigned rank = group.thread_rank();
    const T before =
        group.shfl(inclusive_scan(group, value, combine, site), rank > 0 ? rank - 1 : 0, site);
    return rank > 0 ? before : T{};
}

}  // namespace cooperative_groups::__v1
CUDA_EMU_BOTH_SIDES_END
