// CUB's algorithms for a warp and for a block, on whole tiles and on parts of one.
#include <cub/block/block_discontinuity.cuh>
#include <cub/block/block_histogram.cuh>
#include <cub/block/block_load.cuh>
#include <cub/block/block_merge_sort.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>

#include "digest.h"

void show_device_algorithms();

constexpr int kThreads = 96;
constexpr int kItems = 3;
constexpr int kTile = kThreads * kItems;
constexpr int kValid = 200;

__global__ void warps(const int* in, int* out) {
    using Reduce = cub::WarpReduce<float>;
    using Scan = cub::WarpScan<int, 8>;
    using OddScan = cub::WarpScan<int, 7>;
    __shared__ Reduce::TempStorage reduce[kThreads / 32];
    __shared__ Scan::TempStorage scan[kThreads / 8];
    __shared__ OddScan::TempStorage odd_scan[kThreads / 32];
    const unsigned own = threadIdx.x;
    const float sum = Reduce(reduce[own / 32]).Sum(static_cast<float>(in[own]), 20);
    int largest = 0;
    int odd = 0;
    Scan(scan[own / 8]).InclusiveScan(in[own], largest, Larger());
    if (own % 32 < 7) OddScan(odd_scan[own / 32]).ExclusiveSum(in[own], odd);
    out[own] = largest + 3 * odd + (own % 32 == 0 ? static_cast<int>(sum) : 0);
}

template <cub::BlockReduceAlgorithm Algorithm>
__global__ void reduce(const int* in, int* out) {
    using Reduce = cub::BlockReduce<int, kThreads, Algorithm>;
    __shared__ typename Reduce::TempStorage storage;
    const int sum = Reduce(storage).Sum(in[threadIdx.x]);
    __syncthreads();
    const int largest = Reduce(storage).Reduce(in[threadIdx.x], Larger(), 50);
    if (threadIdx.x == 0) out[0] = sum * 1000 + largest;
}

// Between a load and a store of part of a tile, all in the same storage.
template <cub::BlockScanAlgorithm Algorithm>
__global__ void scan(const int* in, int* out) {
    using Load = cub::BlockLoad<int, kThreads, kItems, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
    using Scan = cub::BlockScan<int, kThreads, Algorithm>;
    using Store = cub::BlockStore<int, kThreads, kItems, cub::BLOCK_STORE_TRANSPOSE>;
    __shared__ union {
        typename Load::TempStorage load;
        typename Scan::TempStorage scan;
        typename Store::TempStorage store;
    } storage;
    int items[kItems];
    Load(storage.load).Load(in, items, kValid);
    __syncthreads();
    Scan(storage.scan).ExclusiveSum(items, items);
    __syncthreads();
    Store(storage.store).Store(out, items, kValid);
}

__global__ void sort(const int* in, int* out) {
    using Radix = cub::BlockRadixSort<int, kThreads, kItems, int>;
    using Merge = cub::BlockMergeSort<int, 64, kItems>;
    using Heads = cub::BlockDiscontinuity<int, kThreads>;
    extern __shared__ __align__(16) char storage[];
    int keys[kItems];
    int values[kItems];
    cub::LoadDirectBlocked(static_cast<int>(threadIdx.x), in, keys);
    if (blockDim.x == 64) {
        Merge(*reinterpret_cast<Merge::TempStorage*>(storage)).Sort(keys, Less());
    } else {
        for (int i = 0; i < kItems; ++i) values[i] = static_cast<int>(threadIdx.x) * kItems + i;
        Radix(*reinterpret_cast<Radix::TempStorage*>(storage)).SortDescending(keys, values);
        __syncthreads();
        int heads[kItems];
        Heads(*reinterpret_cast<Heads::TempStorage*>(storage)).FlagHeads(heads, keys, Differ());
        for (int i = 0; i < kItems; ++i) keys[i] = (keys[i] * 1000 + values[i]) * 2 + heads[i];
    }
    cub::StoreDirectBlocked(static_cast<int>(threadIdx.x), out, keys);
}

__global__ void histogram(const int* in, int* out) {
    using Histogram =
        cub::BlockHistogram<unsigned char, kThreads, kItems, 16, cub::BLOCK_HISTO_ATOMIC>;
    __shared__ Histogram::TempStorage storage;
    __shared__ int counts[16];
    unsigned char items[kItems];
    for (int i = 0; i < kItems; ++i) items[i] = in[threadIdx.x * kItems + i] & 15;
    Histogram(storage).Histogram(items, counts);
    __syncthreads();
    if (threadIdx.x < 16) out[threadIdx.x] = counts[threadIdx.x];
}

int main() {
    const Array<int> in(kTile, number);
    const Array<int> out(kTile);
    warps<<<1, kThreads>>>(in.data(), out.data());
    out.show("WarpReduce and WarpScan", kThreads);
    for (auto* kernel :
         {reduce<cub::BLOCK_REDUCE_WARP_REDUCTIONS>, reduce<cub::BLOCK_REDUCE_RAKING>}) {
        kernel<<<1, kThreads>>>(in.data(), out.data());
        out.show("BlockReduce", 1);
    }
    for (auto* kernel : {scan<cub::BLOCK_SCAN_RAKING>, scan<cub::BLOCK_SCAN_WARP_SCANS>}) {
        kernel<<<1, kThreads>>>(in.data(), out.data());
        out.show("BlockLoad, BlockScan and BlockStore", kValid);
    }
    sort<<<1, kThreads, 8192>>>(in.data(), out.data());
    out.show("BlockRadixSort and BlockDiscontinuity");
    sort<<<1, 64, 8192>>>(in.data(), out.data());
    out.show("BlockMergeSort", std::size_t{64} * kItems);
    histogram<<<1, kThreads>>>(in.data(), out.data());
    out.show("BlockHistogram", 16);
    show_device_algorithms();
}
