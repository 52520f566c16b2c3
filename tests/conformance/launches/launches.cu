// Every way of writing a launch, and how its arguments travel.
#include <array>
#include <utility>

#include "../show.h"

__global__ void put(int* out, int value = 7) { out[threadIdx.x] = value; }
__global__ void put(int* out, double value, long scale) {
    out[0] = static_cast<int>(value * static_cast<double>(scale));
}
void __global__ __launch_bounds__(64, 2) bounded(int* __restrict__ out) {
    out[0] = static_cast<int>(blockDim.x);
}
extern "C" __global__ void is_null(int* out, const int* pointer) {
    out[0] = pointer == nullptr ? 1 : 2;
}
__global__ void declared_first(int* out);

template <typename T, int N = 3>
__global__ void sized(int* out, T /*value*/) {
    out[0] = static_cast<int>(sizeof(T)) * N;
}
template <>
__global__ void sized<char, 1>(int* out, char value) {
    out[0] = static_cast<unsigned char>(value);
}
template <typename... Values>
__global__ void sum(int* out, Values... values) {
    out[0] = (values + ...);
}
template <typename Function>
__global__ void apply(int* out, Function function) {
    out[threadIdx.x] = function(static_cast<int>(threadIdx.x));
}

namespace outer::inner {
static __global__ void named(int* out) { out[0] = __func__[0]; }
}  // namespace outer::inner

struct Pair {
    int first;
    int second;
    __host__ __device__ Pair(int a, int b) : first{a}, second{b} {}
    __device__ int operator()(int x) const { return first * x + second; }
};
__global__ void own_copy(int* out, Pair pair) {
    pair.first += static_cast<int>(threadIdx.x);
    __syncthreads();
    out[threadIdx.x] = pair.first;
}

__global__ void coordinates(int* out) {
    const unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    const unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    out[block * 12 + thread] = static_cast<int>(
        ((((blockIdx.z * 10 + blockIdx.y) * 10 + blockIdx.x) * 10 + threadIdx.z) * 10 +
         threadIdx.y) *
            10 +
        threadIdx.x);
}

__host__ __device__ int which_side() {
#ifdef __CUDA_ARCH__
    return 1;
#else
    return 2;
#endif
}
__global__ void sides(int* out) {
    out[0] = which_side();
#if __CUDA_ARCH__ >= 300
    out[1] = 1;
#endif
}
int host_only() {
#ifndef __CUDA_ARCH__
    return 2;
#endif
    return 0;
}

template <typename T>
struct Box {
    T value;
};
template <typename T>
std::ostream& operator<<(std::ostream& stream, const Box<T>& box) {
    return stream << box.value;
}

#define LAUNCH(kernel, threads, ...) kernel<<<1, threads>>>(__VA_ARGS__)

void spellings(const Results<int>& out) {
    cudaStream_t stream = nullptr;
    cudaStreamCreate(&stream);
    // clang-format off
    put<<<1,1>>>(out.data());
#ifndef __clang_analyzer__  // nvcc takes this spelling, and clang-tidy does not
    put << <1, 1, 0 >> > (out.data() + 1, 2);
#endif
    put
        <<<
            dim3(1), dim3{1, 1, 1},
            0, stream
        >>>
        (out.data() + 2, 3);
    put<<<1, 8 >> 3, 0, 0>>>(out.data() + 3, 4);  // NOLINT(modernize-use-nullptr)
    put<<<(1 < 2) ? 1 : 2, std::array<std::pair<int, Box<int>>, 1>().size()>>>(out.data() + 4, 5);
    if (out.data() != nullptr) ::outer::inner::named<<<1, 1>>>(out.data() + 5); else put<<<1, 1>>>(nullptr);
    // clang-format on
    LAUNCH(put, 1, out.data() + 6, 6);
    void (*const table[])(int*) = {declared_first, bounded};
    table[0]<<<1, 1>>>(out.data() + 7);
    (*table[1])<<<1, 64>>>(out.data() + 8);
    out.data() == nullptr ? put<<<1, 1>>>(nullptr) : put<<<1, 2>>>(out.data() + 9, 9);
    out.show("spellings", 11);
    cudaStreamDestroy(stream);

    std::ostringstream text;
    operator<< <int>(text, Box<int>{1});
    std::printf("not launches: %s %s %s %d\n", text.str().c_str(), "a<<<1, 1>>>()",
                R"x(__global__ )" <<<)x", 1'000);
}

void arguments(const Results<int>& out) {
    int evaluations = 0;
    put<<<++evaluations, 4>>>(out.data(), ++evaluations * 0 + 5);
    put<<<1, 1>>>(out.data() + 4, 2.5F, 'd');
    is_null<<<1, 1>>>(out.data() + 5, NULL);  // NOLINT(modernize-use-nullptr)
    sized<<<1, 1>>>(out.data() + 6, 1.0);
    sized<Box<Box<short>>, (4 > 2)><<<1, 1>>>(out.data() + 7, {});
    sized<char, 1><<<1, 1>>>(out.data() + 8, 65);
    sum<<<1, 1>>>(out.data() + 9, 1, 2, 3);
    out.show("arguments", 10);
    std::printf("evaluations: %d\n", evaluations);

    own_copy<<<1, 4>>>(out.data(), {10, 0});
    apply<<<1, 4>>>(out.data() + 4, Pair(2, 1));
    const int offset = 100;
    apply<<<1, 4>>>(out.data() + 8, [=] __device__(int x) { return x + offset; });
    out.show("objects", 12);

    int* target = out.data();
    void* list[] = {static_cast<void*>(&target)};
    SHOW(cudaLaunchKernel(bounded, dim3(1), dim3(5), list, 0, nullptr));
    out.show("cudaLaunchKernel", 1);
}

__global__ void declared_first(int* out) { out[0] = 8; }

int main() {
    const Results<int> out(96);
    spellings(out);
    arguments(out);
    coordinates<<<dim3(2, 2, 2), dim3(3, 2, 2)>>>(out.data());
    out.show("coordinates");
    sides<<<1, 1>>>(out.data());
    out.show("on the device", 2);
    std::printf("on the host: %d %d\n", which_side(), host_only());
}
