// A ring of slices in shared memory, which bulk copies fill while wgmma reads.
#pragma once

#include "../support.cuh"
#include "products.cuh"

// The TMA reads a map where it is, among the kernel's arguments, so the kernel must make no copy.
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
#define TENSOR_MUL_IN_PLACE __grid_constant__
#else
#define TENSOR_MUL_IN_PLACE
#endif

namespace tensor_mul::hopper {

constexpr unsigned kStages = 4;

struct alignas(kMapAlignment) Maps {
    CUtensorMap a;
    CUtensorMap b;
    CUtensorMap c;
};

inline Maps maps_of(const Product& p) {
    return {map_of(p.a, p.m, p.k, kRows), map_of(p.b, p.k, p.n, kDepth),
            map_of(p.c, p.m, p.n, kWarpRows)};
}

// Slices are numbered by their turn, from 0, and take the stages in order, again and again.
template <unsigned kColumns>
class Ring {
  public:
    // One thread calls this.
    __device__ void set_up() {
        for (Barrier& barrier : filled_) barrier.set_up(1);
        for (Barrier& barrier : emptied_) barrier.set_up(kGroups);
    }

    // One thread calls this, to wait for room and start loading the slice from `term` on.
    __device__ void load(unsigned turn, const Maps& maps, Corner tile, unsigned term) {
        const unsigned stage = turn % kStages;
        Slice<kColumns>& slice = slices_[stage];
        emptied_[stage].wait(turn / kStages - 1);  // the round before the first counts as ended
        filled_[stage].arrive_and_expect(sizeof slice);
        load_box(&slice.a, maps.a, {tile.row, term}, filled_[stage]);
#pragma unroll
        for (unsigned i = 0; i < kColumns / kBoxColumns; ++i)
            load_box(&slice.b[i], maps.b, {term, tile.column + i * kBoxColumns}, filled_[stage]);
    }

    // All threads of each group call this, to wait for the slice, use it, and give it back.
    __device__ void multiply(unsigned turn, unsigned warp, Sums<kColumns>& sums) {
        const unsigned stage = turn % kStages;
        filled_[stage].wait(turn / kStages);
        add_product(slices_[stage], warp, sums);
        if (threadIdx.x % kGroupThreads == 0) emptied_[stage].arrive();
    }

  private:
    Slice<kColumns> slices_[kStages];
    Barrier filled_[kStages];
    Barrier emptied_[kStages];
};

// The number of this thread's warp. The shuffle tells the compiler that all lanes have the same.
__device__ inline unsigned own_warp() { return __shfl_sync(0xFFFFFFFF, threadIdx.x / kLanes, 0); }

}  // namespace tensor_mul::hopper
