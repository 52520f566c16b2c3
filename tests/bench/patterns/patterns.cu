// The patterns by which patterns.sh looks for slow cliffs in the emulator.
//
//     patterns                 lists them
//     patterns NAME SCALE      prints the CPU seconds of the pattern, and of a serial loop
//
// The work is proportional to SCALE. The two results must be equal.
#include <thrust/device_vector.h>
#include <thrust/sort.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <random>

#include "kernels.cuh"

namespace {

struct Times {
    double emulated_s = 0;
    double serial_s = 0;
    bool is_right = false;
};

template <typename Work>
double cpu_seconds(const Work& work) {
    const std::clock_t start = std::clock();
    work();
    return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

// Small whole numbers, so that sums are exact in any order.
template <typename T>
std::vector<T> random_values(std::size_t count, unsigned end = 8) {
    std::minstd_rand random(static_cast<unsigned>(count));
    std::vector<T> values(count);
    for (T& value : values) value = static_cast<T>(random() % end);
    return values;
}

template <typename T>
T* on_device(const std::vector<T>& values, bool is_managed = false) {
    T* array = nullptr;
    const std::size_t bytes = values.size() * sizeof(T);
    is_managed ? cudaMallocManaged(&array, bytes) : cudaMalloc(&array, bytes);
    cudaMemcpy(array, values.data(), bytes, cudaMemcpyDefault);
    return array;
}

// `launch(out)` and `loop(wanted)` each start from `count` zeros.
template <typename T, typename Launch, typename Loop>
Times compare(std::size_t count, const Launch& launch, const Loop& loop, bool is_managed = false) {
    std::vector<T> wanted(count);
    std::vector<T> got(count);
    T* out = on_device(got, is_managed);
    cudaDeviceSynchronize();
    Times times;
    times.emulated_s = cpu_seconds([&] {
        launch(out);
        cudaDeviceSynchronize();
    });
    times.serial_s = cpu_seconds([&] { loop(wanted); });
    cudaMemcpy(got.data(), out, count * sizeof(T), cudaMemcpyDefault);
    times.is_right = got == wanted;
    return times;
}

struct Add {
    unsigned blocks = 0;  // of a loop with a stride; 0 for one thread an element
    bool is_managed = false;
    bool has_stream = false;
    unsigned launches = 1;
};

Times time_add(unsigned count, const Add& how) {
    const Floats a = random_values<float>(count);
    const Floats b = random_values<float>(count, 5);
    const float* device_a = on_device(a, how.is_managed);
    const float* device_b = on_device(b, how.is_managed);
    cudaStream_t stream = nullptr;
    if (how.has_stream) cudaStreamCreate(&stream);
    const auto kernel = how.blocks > 0 ? add_in_strides : add_one_each;
    const unsigned blocks = how.blocks > 0 ? how.blocks : count / kThreads;
    const auto launch = [&](float* sums) {
        for (unsigned i = 0; i < how.launches; ++i) {
            if (i > 0) cudaMemset(sums, 0, count * sizeof(float));
            kernel<<<blocks, kThreads, 0, stream>>>(device_a, device_b, sums, count);
        }
    };
    const auto loop = [&](Floats& sums) {
        for (unsigned i = 0; i < how.launches; ++i) serial::add(a, b, sums);
    };
    return compare<float>(count, launch, loop, how.is_managed);
}

Times time_sum(unsigned count, void (*kernel)(const float*, float*), unsigned threads) {
    const Floats values = random_values<float>(count);
    const float* in = on_device(values);
    return compare<float>(
        count / threads, [&](float* sums) { kernel<<<count / threads, threads>>>(in, sums); },
        [&](Floats& sums) { serial::sum_groups(values, sums); });
}

Times time_histogram(unsigned count) {
    const Words values = random_values<unsigned>(count, kBins);
    const unsigned* in = on_device(values);
    return compare<unsigned>(
        kBins, [&](unsigned* bins) { count_bins<<<count / kThreads, kThreads>>>(in, bins); },
        [&](Words& bins) { serial::count_bins(values, bins); });
}

Times time_gather(unsigned count) {
    const std::vector<Floats> rows(kRows, random_values<float>(kRowLength));
    std::vector<float*> pointers;
    pointers.reserve(kRows);
    for (const Floats& row : rows) pointers.push_back(on_device(row));
    float* const* in = on_device(pointers);
    return compare<float>(
        count, [&](float* sums) { gather<<<count / kThreads, kThreads>>>(in, sums); },
        [&](Floats& sums) { serial::gather(rows, sums); });
}

Times time_transpose(unsigned count) {
    constexpr unsigned kWidth = 2048;
    const Floats values = random_values<float>(count);
    const float* in = on_device(values);
    const dim3 grid(kWidth / kTile, count / kWidth / kTile);
    return compare<float>(
        count, [&](float* out) { transpose<<<grid, dim3(kTile, kTile)>>>(in, out); },
        [&](Floats& out) { serial::transpose(values, kWidth, out); });
}

Times time_product(unsigned count) {
    constexpr unsigned kSide = 512;
    const Floats a = random_values<float>(count);
    const Floats b = random_values<float>(std::size_t{kSide} * kSide);
    const float* device_a = on_device(a);
    const float* device_b = on_device(b);
    const dim3 grid(kSide / kTile, count / kSide / kTile);
    return compare<float>(
        count,
        [&](float* c) { multiply<<<grid, dim3(kTile, kTile)>>>(device_a, device_b, c, kSide); },
        [&](Floats& c) { serial::multiply(a, b, kSide, c); });
}

struct Less {
    __host__ __device__ bool operator()(unsigned a, unsigned b) const { return a < b; }
};

Times time_sort(unsigned count) {
    const Words keys = random_values<unsigned>(count, ~0U);
    const auto launch = [&](unsigned* out) {
        cudaMemcpy(out, keys.data(), count * sizeof(unsigned), cudaMemcpyHostToDevice);
        const thrust::device_ptr<unsigned> first(out);
        thrust::sort(first, first + count, Less());
    };
    return compare<unsigned>(count, launch, [&](Words& out) { serial::sort(out = keys); });
}

struct Pattern {
    const char* name;
    unsigned count_at_scale_one;
    Times (*time)(unsigned count);
};

constexpr unsigned kMillion = 1U << 20U;
constexpr Pattern kPatterns[] = {
    {"add", kMillion, [](unsigned count) { return time_add(count, {}); }},
    {"strided-loop", kMillion, [](unsigned count) { return time_add(count, {1}); }},
    {"grid-stride-loop", kMillion, [](unsigned count) { return time_add(count, {256}); }},
    {"managed-memory", kMillion, [](unsigned count) { return time_add(count, {0, true}); }},
    {"second-stream", kMillion, [](unsigned count) { return time_add(count, {0, false, true}); }},
    {"shuffles", kMillion,
     [](unsigned count) { return time_sum(count, sum_by_shuffles, kThreads); }},
    {"tree-sum", kMillion,
     [](unsigned count) { return time_sum(count, sum_by_tree, kTreeThreads); }},
    {"global-atomics", kMillion, time_histogram},
    {"gather", kMillion / 16, time_gather},
    {"transpose", kMillion, time_transpose},
    {"naive-product", kMillion / 32, time_product},
    {"sort", kMillion / 8, time_sort},
    {"timing-loop", kMillion / 8,
     [](unsigned count) { return time_add(count, {0, false, false, 300}); }},
};

}  // namespace

int main(int argc, char** argv) {
    for (const Pattern& pattern : kPatterns) {
        if (argc == 1) std::puts(pattern.name);
        if (argc != 3 || std::strcmp(argv[1], pattern.name) != 0) continue;
        const auto scale = static_cast<unsigned>(std::strtoul(argv[2], nullptr, 10));
        const Times times = pattern.time(scale * pattern.count_at_scale_one);
        if (!times.is_right) {
            std::fprintf(stderr, "patterns: the result of %s is wrong\n", pattern.name);
            return 1;
        }
        std::printf("%.6f %.6f\n", times.emulated_s, times.serial_s);
        return 0;
    }
    return argc == 1 ? 0 : 2;
}
