// CUB's algorithms for the whole device, each on several tiles and part of another.
#include <cub/cub.cuh>

#include "digest.h"

constexpr int kCount = 20011;

// Calls it as CUB asks: once for the size of the storage, and once for the work.
template <typename Algorithm>
void run(Algorithm algorithm) {
    std::size_t bytes = 0;
    algorithm(nullptr, bytes);
    const Array<char> storage(bytes);
    const cudaError_t status = algorithm(storage.data(), bytes);
    if (status != cudaSuccess) std::printf("%s\n", cudaGetErrorName(status));
}
#define RUN(name, ...) \
    run([&](void* storage, std::size_t& bytes) { return cub::name(storage, bytes, __VA_ARGS__); })

struct IsOdd {
    __device__ bool operator()(int x) const { return x % 2 != 0; }
};

void show_device_algorithms() {
    const Array<int> in(kCount, number);
    const Array<int> out(kCount);
    const Array<int> more(kCount);
    const Array<int> found(1);

    RUN(DeviceReduce::Sum, in.data(), found.data(), kCount);
    found.show("DeviceReduce");
    RUN(DeviceScan::InclusiveSum, in.data(), out.data(), kCount);
    out.show("DeviceScan");
    RUN(DeviceSelect::If, in.data(), more.data(), found.data(), kCount, IsOdd());
    more.show("DeviceSelect", found.first(1)[0]);

    const Array<int> offsets(4, [](unsigned i) { return i * i * 2000; });
    RUN(DeviceSegmentedReduce::Sum, in.data(), more.data(), 3, offsets.data(), offsets.data() + 1);
    more.show("DeviceSegmentedReduce", 3);
    RUN(DeviceHistogram::HistogramEven, in.data(), more.data(), 11, -300, 700, kCount);
    more.show("DeviceHistogram", 10);

    RUN(DeviceRadixSort::SortKeys, in.data(), out.data(), kCount);
    out.show("DeviceRadixSort");
    const Array<int> distinct(kCount);
    RUN(DeviceRunLengthEncode::Encode, out.data(), distinct.data(), more.data(), found.data(),
        kCount);
    more.show("DeviceRunLengthEncode", found.first(1)[0]);
    RUN(DeviceMergeSort::SortKeys, in.data(), kCount, Less());
    in.show("DeviceMergeSort");
}
