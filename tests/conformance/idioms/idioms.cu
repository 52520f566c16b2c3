// Habits of older tutorials: reference parameters, lanes in step through volatile, and clock().
#include "../show.h"

struct Counter {
    int value;
};

__global__ void through_references(int& number, const Counter& from, int (&pair)[2], int plain) {
    number = from.value + plain;
    pair[1] = number + 1;
}

template <typename... Values>
__global__ void clear_all(Values&... values) {
    ((values = -1), ...);
}

typedef volatile int Shared;  // NOLINT(modernize-use-using): both spellings are under test
using AlsoShared = volatile int;

__device__ void by_typedef(Shared* sums, unsigned t) {
    for (unsigned n = 32; n > 0; n /= 2) sums[t] += sums[t + n];
}

__device__ void by_pointer(AlsoShared* own) {
    for (unsigned n = 32; n > 0; n /= 2) *own += own[n];
}

__global__ void in_step(int* out) {
    __shared__ int first[64];
    __shared__ int second[64];
    __shared__ volatile int rows[2][64], last[64];
    const unsigned t = threadIdx.x;
    first[t] = second[t] = 1;
    rows[1][t] = 1;
    last[t] = 1;
    __syncthreads();
    if (t >= 32) return;
    by_typedef(first, t);
    by_pointer(second + t);
    for (unsigned n = 32; n > 0; n /= 2) {
        rows[1][t] += rows[1][t + n];
        last[t] += last[t + n];
    }
    if (t > 0) return;
    out[0] = first[0];
    out[1] = second[0];
    out[2] = rows[1][0];
    out[3] = last[0];
}

// A tenth of a second at most, if clock() counts cycles.
__global__ void delay(int* out) {
    const clock_t start = clock();
    while (static_cast<unsigned>(clock() - start) < 100000000) {
    }
    *out = 1;
}

int main() {
    const Results<int> out(4);
    Counter* counter = nullptr;
    cudaMallocManaged(&counter, sizeof *counter);
    counter->value = 40;
    int* numbers = out.data();
    through_references<<<1, 1>>>(numbers[0], *counter, *reinterpret_cast<int (*)[2]>(numbers + 2),
                                 2);
    out.show("references");
    clear_all<<<1, 1>>>(numbers[1], numbers[3]);
    out.show("a pack of references");
    in_step<<<1, 64>>>(numbers);
    out.show("lanes in step");
    delay<<<1, 1>>>(numbers);
    out.show("delay", 1);
    cudaFree(counter);
}
