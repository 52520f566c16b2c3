// Cooperative groups: blocks, tiles within a warp, and a grid's ranks.
#pragma once

#include "cuda_runtime.h"

CUDA_EMU_BOTH_SIDES_BEGIN
namespace cooperative_groups {

// A block, or else the lanes of one warp that `mask` names.
class thread_group {
  public:
    explicit thread_group(unsigned mask) : mask_(mask) {}

    void sync(cuda_emu::Site site = {}) const {
        if (mask_ == 0) {
            __syncthreads(site);
        } else {
            __syncwarp(mask_, site);
        }
    }
    unsigned size() const {
        return mask_ == 0 ? blockDim.x * blockDim.y * blockDim.z
                          : static_cast<unsigned>(__popc(mask_));
    }
    unsigned num_threads() const { return size(); }
    unsigned thread_rank() const {
        if (mask_ == 0) return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
        return static_cast<unsigned>(__popc(mask_ & ((1U << cuda_emu::lane()) - 1)));
    }

    // The lane of the member with this rank.
    unsigned lane_of(unsigned rank) const {
        if (mask_ == 0) return rank % 32;
        unsigned rest = mask_;
        for (unsigned i = 0; i < rank; ++i) rest &= rest - 1;
        return static_cast<unsigned>(__builtin_ctz(rest));
    }
    unsigned mask() const { return mask_; }

  private:
    unsigned mask_;
};

class thread_block : public thread_group {
  public:
    thread_block() : thread_group(0) {}
    static dim3 group_index() { return blockIdx; }
    static dim3 thread_index() { return threadIdx; }
    static dim3 group_dim() { return blockDim; }
    static dim3 dim_threads() { return blockDim; }
};

class coalesced_group : public thread_group {
  public:
    explicit coalesced_group(unsigned mask, unsigned rank = 0, unsigned siblings = 1)
        : thread_group(mask), rank_(rank), siblings_(siblings) {}

    unsigned meta_group_rank() const { return rank_; }
    unsigned meta_group_size() const { return siblings_; }

    template <typename T>
    T shfl(T value, unsigned rank, cuda_emu::Site site = {}) const {
        return cuda_emu::shuffle(mask(), value, lane_of(rank % size()), site);
    }
    template <typename T>
    T shfl_up(T value, unsigned delta, cuda_emu::Site site = {}) const {
        return shfl(value, thread_rank() - (delta <= thread_rank() ? delta : 0), site);
    }
    template <typename T>
    T shfl_down(T value, unsigned delta, cuda_emu::Site site = {}) const {
        return shfl(value, thread_rank() + (delta < size() - thread_rank() ? delta : 0), site);
    }
    template <typename T>
    T shfl_xor(T value, unsigned flip, cuda_emu::Site site = {}) const {
        return shfl(value, thread_rank() ^ flip, site);
    }

    int any(int vote, cuda_emu::Site site = {}) const { return __any_sync(mask(), vote, site); }
    int all(int vote, cuda_emu::Site site = {}) const { return __all_sync(mask(), vote, site); }
    unsigned ballot(int vote, cuda_emu::Site site = {}) const {
        return by_rank(__ballot_sync(mask(), vote, site));
    }
    template <typename T>
    unsigned match_any(T value, cuda_emu::Site site = {}) const {
        return by_rank(__match_any_sync(mask(), value, site));
    }

  private:
    unsigned by_rank(unsigned lanes) const {
        unsigned ranks = 0;
        for (unsigned rank = 0; rank < size(); ++rank)
            ranks |= (lanes >> lane_of(rank) & 1U) << rank;
        return ranks;
    }

    unsigned rank_;
    unsigned siblings_;
};

inline coalesced_group tiled_partition(const thread_group& parent, unsigned size) {
    const unsigned tile = parent.thread_rank() / size;
    unsigned mask = 0;
    for (unsigned rank = tile * size; rank < (tile + 1) * size; ++rank) {
        if (parent.mask() == 0 || rank < parent.size()) mask |= 1U << parent.lane_of(rank);
    }
    return coalesced_group(mask, tile, (parent.size() + size - 1) / size);
}

template <unsigned Size, typename Parent = void>
class thread_block_tile : public coalesced_group {
    static_assert(Size <= 32, "the CPU emulator does not support tiles of more than 32 threads");

  public:
    explicit thread_block_tile(const coalesced_group& lanes) : coalesced_group(lanes) {}
    template <typename OtherParent>
    thread_block_tile(const thread_block_tile<Size, OtherParent>& other) : coalesced_group(other) {}

    static constexpr unsigned size() { return Size; }
    static constexpr unsigned num_threads() { return Size; }
};

template <unsigned Size, typename Parent>
thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
    return thread_block_tile<Size, Parent>(tiled_partition(parent, Size));
}

class grid_group {
  public:
    static unsigned long long num_blocks() { return 1ULL * gridDim.x * gridDim.y * gridDim.z; }
    static unsigned long long block_rank() {
        return (1ULL * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    }
    static unsigned long long size() { return num_blocks() * thread_block().size(); }
    static unsigned long long num_threads() { return size(); }
    static unsigned long long thread_rank() {
        return block_rank() * thread_block().size() + thread_block().thread_rank();
    }
    static dim3 block_index() { return blockIdx; }
    static dim3 dim_blocks() { return gridDim; }

    template <bool kSupported = false>
    void sync(cuda_emu::Site /*site*/ = {}) const {
        static_assert(kSupported, "the CPU emulator does not support grid-wide synchronisation");
    }
};

inline thread_block this_thread_block() { return {}; }
inline grid_group this_grid() { return {}; }
inline thread_block_tile<1> this_thread() { return tiled_partition<1>(this_thread_block()); }
inline coalesced_group coalesced_threads(cuda_emu::Site site = {}) {
    return coalesced_group(__activemask(site));
}

template <typename Group>
void sync(const Group& group, cuda_emu::Site site = {}) {
    group.sync(site);
}

}  // namespace cooperative_groups
CUDA_EMU_BOTH_SIDES_END
