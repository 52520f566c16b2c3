// Storing a warp's sums with bulk copies, which go on while the warp starts on its next tile.
#pragma once

#include "products.cuh"

namespace tensor_mul::hopper {

class Outbox {
  public:
    // All lanes of the warp call this. `corner` is that of its 16 rows in c.
    template <unsigned kColumns>
    __device__ void send(const Sums<kColumns>& sums, const CUtensorMap& c, Corner corner) {
        constexpr unsigned kCount = kColumns / kBoxColumns;
        constexpr unsigned kInUse = kCount < kBoxes ? kCount : kBoxes;
        constexpr unsigned kPairs = Sums<kBoxColumns>::kPairs;
#pragma unroll
        for (unsigned i = 0; i < kCount; ++i) {
            Box<kWarpRows>& box = boxes_[i % kInUse];
            if (is_sender()) wait_for_stores<kInUse - 1>();
            __syncwarp();  // the box's last store has read it before anyone overwrites it
#pragma unroll
            for (unsigned pair = 0; pair < kPairs; ++pair) {
                const Corner place = place_of_pair(pair);
                reinterpret_cast<half2&>(box.at(place.row, place.column)) =
                    sums.rounded(i * kPairs + pair);
            }
            show_to_bulk_copies();
            __syncwarp();  // the box is whole before it is stored
            if (is_sender()) store_box(&box, c, {corner.row, corner.column + i * kBoxColumns});
        }
    }

    // Shared memory goes to another block once this one has ended, so the stores must end first.
    __device__ static void finish() {
        if (is_sender()) wait_for_stores<0>();
    }

  private:
    static constexpr unsigned kBoxes = 2;  // all that fit beside the ring

    __device__ static bool is_sender() { return threadIdx.x % kLanes == 0; }

    Box<kWarpRows> boxes_[kBoxes];
};

}  // namespace tensor_mul::hopper
