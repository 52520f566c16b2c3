// Shared, constant, device and managed variables, and the device's heap.
#include "../show.h"

__constant__ float weights[4] = {1, 2, 3, 4};
__device__ int counter = 5, history[3];
static __device__ const int primes[] = {2, 3, 5, 7};
__device__ __managed__ int total = 1;
__shared__ int outside[4];
extern __shared__ unsigned char raw[];

namespace settings {
struct Limits {
    int low;
    int high;
};
__constant__ Limits limits;
}  // namespace settings

__device__ int twice(int x) { return 2 * x; }
__device__ int (*operation)(int) = twice;

__global__ void read_variables(int* out) {
    const unsigned i = threadIdx.x;
    const int table[] = {10, 20, 30, 40};
    out[i] =
        static_cast<int>(weights[i]) * primes[i] + table[i] + settings::limits.high + operation(1);
    atomicAdd(&counter, 1);
    atomicAdd(&total, 2);
}

__global__ void count_launches(int* out) {
    static int launches = 0;
    history[launches] = launches + 1;
    *out = ++launches;
}

template <typename T, int N>
__global__ void reverse(int* out) {
    __shared__ T first[N], second[2][N];
    static __shared__ __align__(16) int one;
    const int i = static_cast<int>(threadIdx.x);
    first[i] = static_cast<T>(i + 10 * blockIdx.x);
    second[1][i] = 100;
    outside[i] = 1000;
    if (i == 0) one = 1;
    __syncthreads();
    out[blockIdx.x * N + i] =
        static_cast<int>(first[N - 1 - i] + second[1][N - 1 - i]) + outside[N - 1 - i] + one;
}

template <typename T>
__device__ T* typed_shared() {
    extern __shared__ __align__(16) unsigned char bytes[];
    return reinterpret_cast<T*>(bytes);
}

// Every extern array starts at the same address.
__global__ void dynamic(int* out, unsigned last) {
    extern __shared__ int words[];
    extern __shared__ int rows[][2];
    words[threadIdx.x] = static_cast<int>(threadIdx.x) + 1;
    if (threadIdx.x == 0) words[last] = 9;
    __syncthreads();
    out[threadIdx.x] =
        rows[1][0] * 1000 + raw[std::size_t{4} * threadIdx.x] * 100 + typed_shared<int>()[last];
}

struct Shape {
    __device__ virtual int corners() const { return 0; }
    __device__ virtual ~Shape() {}
};
struct Square : Shape {
    __device__ int corners() const override { return 4; }
};

__global__ void heap(int* out) {
    int* own = static_cast<int*>(malloc(4 * sizeof(int)));
    memset(own, 0, 4 * sizeof(int));
    own[3] = static_cast<int>(threadIdx.x);
    const Shape* shape = new Square;
    int* more = new int[2]{own[3] + own[0], shape->corners()};
    memcpy(out + std::size_t{2} * threadIdx.x, more, 2 * sizeof(int));
    delete[] more;
    delete shape;
    free(own);
}

int main() {
    const Results<int> out(8);
    const settings::Limits limits = {0, 100};
    const float last = 10;
    SHOW(cudaMemcpyToSymbol(settings::limits, &limits, sizeof limits));
    SHOW(cudaMemcpyToSymbol(weights, &last, sizeof last, 3 * sizeof(float)));
    total = 10;
    read_variables<<<1, 4>>>(out.data());
    out.show("variables", 4);

    int value = 0;
    int* address = nullptr;
    size_t bytes = 0;
    SHOW(cudaMemcpyFromSymbol(&value, counter, sizeof value));
    SHOW(cudaGetSymbolSize(&bytes, history));
    std::printf("counter %d, total %d, size %zu\n", value, total, bytes);
    for (int i = 0; i < 3; ++i) count_launches<<<1, 1>>>(out.data() + i);
    SHOW(cudaGetSymbolAddress(reinterpret_cast<void**>(&address), history));
    SHOW(cudaMemcpy(out.data() + 3, address, bytes, cudaMemcpyDeviceToDevice));
    out.show("static", 6);

    reverse<float, 4><<<2, 4>>>(out.data());
    out.show("shared");
    dynamic<<<1, 4, 5 * sizeof(int)>>>(out.data(), 4);
    out.show("dynamic", 4);
    SHOW(cudaFuncSetAttribute(dynamic, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000));
    dynamic<<<1, 4, 60000>>>(out.data(), 14999);
    out.show("large dynamic", 4);
    heap<<<1, 4>>>(out.data());
    out.show("heap");
}
