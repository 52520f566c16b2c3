// Cooperative groups: blocks, tiles, coalesced groups and a grid's ranks.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include "../show.h"

namespace cg = cooperative_groups;

__device__ int sum_with_any_group(cg::thread_group group, int* space, int value) {
    const unsigned rank = group.thread_rank();
    for (unsigned half = group.size() / 2; half > 0; half /= 2) {
        space[rank] = value;
        group.sync();
        if (rank < half) value += space[rank + half];
        group.sync();
    }
    return rank == 0 ? value : 0;
}

__global__ void generic(int* out) {
    __shared__ int space[64];
    const cg::thread_block block = cg::this_thread_block();
    const int rank = static_cast<int>(block.thread_rank());
    const int whole = sum_with_any_group(block, space, rank);
    cg::sync(block);
    const int part = sum_with_any_group(cg::tiled_partition(block, 16),
                                        space + std::ptrdiff_t{rank / 16} * 16, rank);
    if (rank % 16 == 0) out[rank / 16] = whole + part;
}

#define CASE(...)                                                                            \
    each_thread<<<1, dim3(16, 4)>>>(                                                         \
        out.data(),                                                                          \
        [] __device__(cg::thread_block_tile<8> tile, int t __attribute__((unused))) -> int { \
            return static_cast<int>(__VA_ARGS__);                                            \
        });                                                                                  \
    out.show(#__VA_ARGS__)

template <typename Operation>
__global__ void each_thread(int* out, Operation operation) {
    const cg::thread_block block = cg::this_thread_block();
    const auto warp = cg::tiled_partition<32>(block);
    out[block.thread_rank()] =
        operation(cg::tiled_partition<8>(warp), static_cast<int>(block.thread_rank()));
}

__global__ void ranks(int* out) {
    const cg::grid_group grid = cg::this_grid();
    const auto tile = cg::tiled_partition<4>(cg::this_thread_block());
    out[grid.thread_rank()] =
        static_cast<int>(grid.size() * 1000 + tile.meta_group_size() * 100 +
                         tile.meta_group_rank() * 10 + cg::this_thread_block().group_index().y);
}

__global__ void coalesced(int* out) {
    if (threadIdx.x % 3 != 0) return;
    const cg::coalesced_group active = cg::coalesced_threads();
    out[threadIdx.x / 3] = static_cast<int>(active.size() * 10000 + active.thread_rank() * 100 +
                                            active.shfl(threadIdx.x, 2));
}

int main() {
    const Results<int> out(64);
    generic<<<1, 64>>>(out.data());
    out.show("any group", 4);
    CASE(tile.thread_rank() * 10 + tile.size());
    CASE(tile.shfl(t, 2));
    CASE(tile.shfl_up(t, 2) * 100 + tile.shfl_down(t, 3));
    CASE(tile.shfl_xor(t, 5));
    CASE(tile.ballot(t % 3) * 100 + tile.any(t == 9) * 10 + tile.all(t));
    CASE(tile.match_any(t / 3));
    CASE(cg::reduce(tile, t, cg::plus<int>()) * 100 + cg::reduce(tile, t, cg::greater<int>()));
    ranks<<<dim3(1, 2), 8>>>(out.data());
    out.show("ranks", 16);
    coalesced<<<1, 32>>>(out.data());
    out.show("coalesced", 11);
}
