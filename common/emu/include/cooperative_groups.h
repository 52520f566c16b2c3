// Cooperative groups: a grid, its blocks, and their tiles.
#pragma once

#include "cuda_runtime.h"

CUDA_EMU_BOTH_SIDES_BEGIN
namespace cooperative_groups::__v1 {

// A block or a part of one. It knows which kind it is, since programs pass all kinds to one
// function by value.
class thread_group {
  public:
    enum class Kind : unsigned char { lanes, warps, block };

    // `members` is a mask of one warp's lanes, or else the number of threads in a tile of warps.
    explicit thread_group(Kind kind, unsigned members = 0) : kind_(kind), members_(members) {}

    void sync(cuda_emu::CallSite site = {}) const {
        switch (kind_) {
            case Kind::lanes: return __syncwarp(members_, site);
            case Kind::warps: cuda_emu::exchange_in_tile(members_, 0, 0, site); return;
            case Kind::block: return __syncthreads(site);
        }
    }
    unsigned size() const {
        if (kind_ == Kind::lanes) return static_cast<unsigned>(__popc(members_));
        return kind_ == Kind::warps ? members_ : block_size();
    }
    unsigned num_threads() const { return size(); }
    unsigned thread_rank() const {
        if (kind_ == Kind::lanes)
            return static_cast<unsigned>(__popc(members_ & ((1U << cuda_emu::lane()) - 1)));
        return kind_ == Kind::warps ? rank_in_block() % members_ : rank_in_block();
    }

    // The lane of the member with this rank.
    unsigned lane_of(unsigned rank) const {
        if (kind_ != Kind::lanes) return rank % 32;
        unsigned rest = members_;
        for (unsigned i = 0; i < rank; ++i) rest &= rest - 1;
        return static_cast<unsigned>(__builtin_ctz(rest));
    }
    // 0 for a group that is larger than a warp.
    unsigned mask() const { return kind_ == Kind::lanes ? members_ : 0; }

  protected:
    static unsigned block_size() { return blockDim.x * blockDim.y * blockDim.z; }
    static unsigned rank_in_block() {
        return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    }

  private:
    Kind kind_;
    unsigned members_;
};

class thread_block : public thread_group {
  public:
    thread_block() : thread_group(Kind::block) {}

    static void sync(cuda_emu::CallSite site = {}) { __syncthreads(site); }
    static unsigned size() { return block_size(); }
    static unsigned num_threads() { return block_size(); }
    static unsigned thread_rank() { return rank_in_block(); }
    static dim3 group_index() { return blockIdx; }
    static dim3 thread_index() { return threadIdx; }
    static dim3 group_dim() { return blockDim; }
    static dim3 dim_threads() { return blockDim; }
};

// It is no thread_group here, since on a GPU it does not work as one.
class grid_group {
  public:
    static void sync(cuda_emu::CallSite site = {}) { cuda_emu::grid_barrier(site); }
    static bool is_valid() { return cuda_emu::is_cooperative(); }
    static unsigned long long num_blocks() { return 1ULL * gridDim.x * gridDim.y * gridDim.z; }
    static unsigned long long block_rank() {
        return (1ULL * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    }
    static unsigned long long size() { return num_blocks() * thread_block::size(); }
    static unsigned long long num_threads() { return size(); }
    static unsigned long long thread_rank() {
        return block_rank() * thread_block::size() + thread_block::thread_rank();
    }
    static dim3 block_index() { return blockIdx; }
    static dim3 dim_blocks() { return gridDim; }
    static dim3 group_dim() { return gridDim; }
    static dim3 dim_threads() {
        return {gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z};
    }
    static dim3 thread_index() {
        return {blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
                blockIdx.z * blockDim.z + threadIdx.z};
    }
};

// One of the parts into which a group has been split.
class group_part : public thread_group {
  public:
    group_part(const thread_group& members, unsigned rank, unsigned siblings)
        : thread_group(members), rank_(rank), siblings_(siblings) {}

    unsigned meta_group_rank() const { return rank_; }
    unsigned meta_group_size() const { return siblings_; }

  private:
    unsigned rank_;
    unsigned siblings_;
};

// Lanes of one warp.
class coalesced_group : public group_part {
  public:
    explicit coalesced_group(unsigned mask, unsigned rank = 0, unsigned siblings = 1)
        : group_part(thread_group(Kind::lanes, mask), rank, siblings) {}

    template <typename T>
    T shfl(T value, unsigned rank, cuda_emu::CallSite site = {}) const {
        return cuda_emu::shuffle(mask(), value, lane_of(rank % size()), site);
    }
    template <typename T>
    T shfl_up(T value, unsigned delta, cuda_emu::CallSite site = {}) const {
        return shfl(value, thread_rank() - (delta <= thread_rank() ? delta : 0), site);
    }
    template <typename T>
    T shfl_down(T value, unsigned delta, cuda_emu::CallSite site = {}) const {
        return shfl(value, thread_rank() + (delta < size() - thread_rank() ? delta : 0), site);
    }
    template <typename T>
    T shfl_xor(T value, unsigned flip, cuda_emu::CallSite site = {}) const {
        return shfl(value, thread_rank() ^ flip, site);
    }

    int any(int vote, cuda_emu::CallSite site = {}) const { return __any_sync(mask(), vote, site); }
    int all(int vote, cuda_emu::CallSite site = {}) const { return __all_sync(mask(), vote, site); }
    unsigned ballot(int vote, cuda_emu::CallSite site = {}) const {
        return by_rank(__ballot_sync(mask(), vote, site));
    }
    template <typename T>
    unsigned match_any(T value, cuda_emu::CallSite site = {}) const {
        return by_rank(__match_any_sync(mask(), value, site));
    }
    template <typename T>
    unsigned match_all(T value, int& all_same, cuda_emu::CallSite site = {}) const {
        return by_rank(__match_all_sync(mask(), value, &all_same, site));
    }

  private:
    unsigned by_rank(unsigned lanes) const {
        unsigned ranks = 0;
        for (unsigned rank = 0; rank < size(); ++rank)
            ranks |= (lanes >> lane_of(rank) & 1U) << rank;
        return ranks;
    }
};

// A tile of several warps.
class warps_group : public group_part {
  public:
    warps_group(unsigned size, unsigned rank, unsigned siblings)
        : group_part(thread_group(Kind::warps, size), rank, siblings) {}

    template <typename T>
    T shfl(T value, unsigned rank, cuda_emu::CallSite site = {}) const {
        static_assert(sizeof value <= 8, "a tile of several warps exchanges at most 8 bytes");
        std::uint64_t word = 0;
        (__builtin_memcpy)(&word, static_cast<const void*>(&value), sizeof value);
        word = cuda_emu::exchange_in_tile(size(), word, rank, site);
        (__builtin_memcpy)(static_cast<void*>(&value), &word, sizeof value);
        return value;
    }
    int any(int vote, cuda_emu::CallSite site = {}) const {
        int found = __any_sync(~0U, vote, site);
        for (unsigned flip = 32; flip < size(); flip *= 2)
            found |= shfl(found, thread_rank() ^ flip, site);
        return found;
    }
    int all(int vote, cuda_emu::CallSite site = {}) const {
        return 1 - any(vote == 0 ? 1 : 0, site);
    }
};

inline coalesced_group tiled_partition(const thread_group& parent, unsigned size,
                                       cuda_emu::CallSite site = {}) {
    if (size == 0 || size > 32 || (size & (size - 1)) != 0) {
        cuda_emu::fail_call("tiled_partition", site, "with a size other than 1, 2, 4, 8, 16 or 32",
                            cudaErrorLaunchFailure);
    }
    const unsigned tile = parent.thread_rank() / size;
    unsigned mask = 0;
    for (unsigned rank = tile * size; rank < (tile + 1) * size; ++rank) {
        if (parent.mask() == 0 || rank < parent.size()) mask |= 1U << parent.lane_of(rank);
    }
    return coalesced_group(mask, tile, (parent.size() + size - 1) / size);
}

template <unsigned Size, typename Parent = void>
class thread_block_tile : public std::conditional<Size <= 32, coalesced_group, warps_group>::type {
    static_assert(Size > 0 && Size <= 512 && (Size & (Size - 1)) == 0,
                  "a tile's size is a power of 2, up to 512");
    using Members = typename std::conditional<Size <= 32, coalesced_group, warps_group>::type;

  public:
    explicit thread_block_tile(const Members& members) : Members(members) {}
    template <typename OtherParent>
    thread_block_tile(const thread_block_tile<Size, OtherParent>& other) : Members(other) {}

    static constexpr unsigned size() { return Size; }
    static constexpr unsigned num_threads() { return Size; }
};

template <unsigned Size, typename Parent>
thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
    if constexpr (Size <= 32) {
        return thread_block_tile<Size, Parent>(tiled_partition(parent, Size));
    } else {
        return thread_block_tile<Size, Parent>(
            warps_group(Size, parent.thread_rank() / Size, (parent.size() + Size - 1) / Size));
    }
}

inline coalesced_group binary_partition(const coalesced_group& parent, bool side,
                                        cuda_emu::CallSite site = {}) {
    const unsigned all = __ballot_sync(parent.mask(), 1, site);
    const unsigned yes = __ballot_sync(parent.mask(), side ? 1 : 0, site);
    if (yes == 0 || yes == all) return coalesced_group(all);
    return coalesced_group(side ? yes : all & ~yes, side ? 1 : 0, 2);
}

// The parts are ranked by their first lanes.
template <typename Label>
coalesced_group labeled_partition(const coalesced_group& parent, Label label,
                                  cuda_emu::CallSite site = {}) {
    const unsigned same = __match_any_sync(parent.mask(), label, site);
    const unsigned first = same & (0 - same);
    const unsigned firsts =
        __ballot_sync(parent.mask(), first == 1U << cuda_emu::lane() ? 1 : 0, site);
    return coalesced_group(same, static_cast<unsigned>(__popc(firsts & (first - 1))),
                           static_cast<unsigned>(__popc(firsts)));
}

// Older GPUs need this room in shared memory for tiles of several warps.
template <unsigned MostThreads = 1024>
struct block_tile_memory {};

inline grid_group this_grid() { return {}; }
inline thread_block this_thread_block() { return {}; }
template <unsigned MostThreads>
thread_block this_thread_block(block_tile_memory<MostThreads>& /*room*/) {
    return {};
}
inline thread_block_tile<1> this_thread() { return tiled_partition<1>(this_thread_block()); }
inline coalesced_group coalesced_threads(cuda_emu::CallSite site = {}) {
    return coalesced_group(__activemask(site));
}

template <typename Group>
void sync(const Group& group, cuda_emu::CallSite site = {}) {
    group.sync(site);
}
template <typename Group>
auto thread_rank(const Group& group) {
    return group.thread_rank();
}
template <typename Group>
auto group_size(const Group& group) {
    return group.num_threads();
}

template <typename Group, typename Function, typename... Arguments>
void invoke_one(const Group& group, Function&& function, Arguments&&... arguments) {
    if (group.thread_rank() == 0) function(std::forward<Arguments>(arguments)...);
}
template <typename Group, typename Function, typename... Arguments>
auto invoke_one_broadcast(const Group& group, Function&& function, Arguments&&... arguments) {
    typename std::decay<decltype(function(std::forward<Arguments>(arguments)...))>::type result{};
    if (group.thread_rank() == 0) result = function(std::forward<Arguments>(arguments)...);
    return group.shfl(result, 0);
}

}  // namespace cooperative_groups::__v1

// The inner name is the toolkit's, by which libcu++ declares these classes too.
namespace cooperative_groups {
using namespace __v1;
}
CUDA_EMU_BOTH_SIDES_END
