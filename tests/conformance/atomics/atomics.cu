// Atomics and fences: results, returned values, a lock, and a last block that finishes a sum.
#include "../show.h"

template <typename T>
__global__ void integers(T* out) {
    const T i = static_cast<T>(blockIdx.x) * blockDim.x + threadIdx.x;
    atomicAdd(out, i);
    atomicMax(out + 1, i - 50);
    atomicMin(out + 2, i - 50);
    atomicOr(out + 3, T{1} << i % 20);
    atomicXor(out + 4, i * i);
    atomicAnd(out + 5, i);
    for (T seen = 0, old = 0; (old = atomicCAS(out + 6, seen, seen + 2)) != seen;) seen = old;
}

__global__ void returned(unsigned* out) {
    __shared__ unsigned value;
    value = 5;
    out[0] = atomicInc(&value, 5);
    out[1] = atomicDec(&value, 9);
    out[2] = atomicDec(&value, 3);
    out[3] = atomicSub(&value, 4);
    out[4] = atomicExch(&value, 8);
    out[5] = atomicCAS(&value, 7, 1);
    out[6] = atomicAdd_block(&value, 1);
    out[7] = value;
}

template <typename T>
__global__ void reals(T* out) {
    atomicAdd(out + threadIdx.x % 2, T{0.25});
}

__device__ int lock;
__global__ void locked(int* out) {
    for (bool done = false; !done;) {
        if (atomicCAS(&lock, 0, 1) != 0) continue;
        __threadfence();
        *static_cast<volatile int*>(out) = *static_cast<volatile int*>(out) + 1;
        __threadfence();
        atomicExch(&lock, 0);
        done = true;
    }
}

// Each of the block's warps waits for the other in turn.
__global__ void flags(int* out) {
    __shared__ volatile int flag;
    if (threadIdx.x == 0) flag = 0;
    __syncthreads();
    if (threadIdx.x % 32 != 0) return;
    for (int turn = static_cast<int>(threadIdx.x / 32); turn < 6; turn += 2) {
        while (flag != turn) {
        }
        out[turn] = static_cast<int>(threadIdx.x) + turn;
        __threadfence_block();
        flag = turn + 1;
    }
}

__device__ unsigned finished;
__global__ void last_block_adds(volatile int* parts) {
    parts[1 + blockIdx.x] = static_cast<int>(blockIdx.x);
    __threadfence();
    if (atomicInc(&finished, gridDim.x - 1) != gridDim.x - 1) return;
    for (unsigned i = 0; i < gridDim.x; ++i) parts[0] = parts[0] + parts[1 + i];
}

template <typename T>
void show_integers(const char* name) {
    const Results<T> out(7);
    integers<<<3, 70>>>(out.data());
    out.show(name);
}

template <typename T>
void show_reals(const char* name) {
    const Results<T> out(2);
    reals<<<4, 33>>>(out.data());
    out.show(name);
}

int main() {
    show_integers<int>("int");
    show_integers<unsigned>("unsigned");
    show_integers<unsigned long long>("unsigned long long");
    show_reals<float>("float");
    show_reals<double>("double");
    const Results<unsigned> olds(8);
    returned<<<1, 1>>>(olds.data());
    olds.show("returned");
    const Results<int> out(8);
    locked<<<3, 40>>>(out.data());
    out.show("lock", 1);
    flags<<<1, 64>>>(out.data());
    out.show("flags", 6);
    last_block_adds<<<7, 1>>>(out.data());
    out.show("last block", 1);
}
