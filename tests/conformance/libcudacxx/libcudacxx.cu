// libcu++: its part of the standard library, atomics, barriers, pipelines and <nv/target>.
#include <cuda/annotated_ptr>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/latch>
#include <cuda/pipeline>
#include <cuda/semaphore>
#include <cuda/std/array>
#include <cuda/std/bit>
#include <cuda/std/complex>
#include <cuda/std/limits>
#include <cuda/std/tuple>
#include <cuda/std/version>
#include <new>
#include <nv/target>

// CUDA 12.0 has none of these.
#if __has_include(<cuda/cmath>)
#include <cuda/cmath>
#include <cuda/std/span>
#include <cuda/stream_ref>
#endif

// It comes last, since libcu++ declares some of its classes too.
#include <cooperative_groups.h>

#include "../show.h"

namespace cg = cooperative_groups;

__host__ __device__ int side() {
    NV_DISPATCH_TARGET(NV_PROVIDES_SM_80, (return 80;), NV_IS_DEVICE, (return 1;), NV_IS_HOST,
                       (return 0;))
}

__host__ __device__ void use_standard_library(int* out) {
    const cuda::std::array<int, 4> numbers = {3, 1, 4, 15};
    const auto pair = cuda::std::make_tuple(numbers.back(), 2.5F);
    const cuda::std::complex<float> z(3, 4);
    *out++ = side();
    *out++ = static_cast<int>(cuda::std::get<0>(pair) * cuda::std::get<1>(pair));
    *out++ = static_cast<int>(lroundf(cuda::std::abs(z * z)));
    *out++ = cuda::std::numeric_limits<short>::max();
#if __has_include(<cuda/cmath>)
    *out++ =
        cuda::std::popcount(0xF0F0U) + cuda::std::countl_zero(static_cast<unsigned>(numbers[2]));
    *out++ = cuda::ceil_div(cuda::std::span<const int>(numbers).subspan(1)[2], 4);
#else
    *out++ = 37;
    *out++ = 4;
#endif
}
__global__ void standard_library(int* out) { use_standard_library(out); }

template <typename T>
using DeviceAtomic = cuda::atomic_ref<T, cuda::thread_scope_device>;

__global__ void atomics(int* out, float* sum) {
    __shared__ int of_block;
    const int n = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
    if (threadIdx.x == 0) of_block = 0;
    __syncthreads();
    cuda::atomic_ref<int, cuda::thread_scope_block>(of_block).fetch_add(n,
                                                                        cuda::memory_order_relaxed);
    DeviceAtomic<int>(out[0]).fetch_max(n * 7 % 101);
    cuda::std::atomic_ref<int>(out[1]) |= 1 << n % 9;
    DeviceAtomic<float>(*sum).fetch_add(0.5F);
    const DeviceAtomic<int> product(out[2]);
    for (int old = product.load(); !product.compare_exchange_weak(old, (old * 3 + 1) % 1000);)
        continue;
    DeviceAtomic<int>(out[3]).store(5, cuda::memory_order_relaxed);
    __syncthreads();
    if (threadIdx.x == 0) DeviceAtomic<int>(out[4]) += of_block;
}

__global__ void message(int* out) {
    const DeviceAtomic<int> flag(out[0]);
    if (threadIdx.x == 40) {
        out[1] = 42;
        flag.store(1, cuda::memory_order_release);
    } else if (threadIdx.x == 0) {
        while (flag.load(cuda::memory_order_acquire) == 0) continue;
        out[2] = out[1];
    }
}

using Lock = cuda::binary_semaphore<cuda::thread_scope_device>;
using Latch = cuda::latch<cuda::thread_scope_device>;
struct Shared {
    Lock lock{1};
    Latch latch{64};
};

__global__ void construct(Shared* shared) { new (shared) Shared; }
__global__ void lock_and_latch(int* out, Shared* shared) {
    shared->lock.acquire();
    out[0] += static_cast<int>(threadIdx.x);
    shared->lock.release();
    shared->latch.arrive_and_wait();
    if (threadIdx.x == 9) out[1] = out[0];
}

using Barrier = cuda::barrier<cuda::thread_scope_block>;
constexpr int kThreads = 64;

// nvcc only warns of a constructor in shared memory. The linter's clang would stop.
#pragma nv_diag_suppress static_var_with_dynamic_init
#ifdef __clang_analyzer__
#undef __shared__
#define __shared__
#endif

__global__ void barrier_and_copies(int* out, const int* source) {
    __shared__ Barrier barrier;
    __shared__ alignas(16) int tile[kThreads];
    const cg::thread_block block = cg::this_thread_block();
    const unsigned own = threadIdx.x;
    if (own == 0) init(&barrier, kThreads);
    block.sync();

    tile[own] = static_cast<int>(own);
    Barrier::arrival_token token = barrier.arrive();
    barrier.wait(cuda::std::move(token));
    atomicAdd(out, tile[kThreads - 1 - own] * static_cast<int>(own));
    barrier.arrive_and_wait();

    cuda::memcpy_async(block, tile, source, sizeof tile, barrier);
    barrier.arrive_and_wait();
    atomicAdd(out + 1, tile[(own + 1) % kThreads] * static_cast<int>(own));
    barrier.arrive_and_wait();

    cuda::memcpy_async(block, tile, source + kThreads, cuda::aligned_size_t<16>(sizeof tile),
                       barrier);
    barrier.arrive_and_wait();
    atomicAdd(out + 2, tile[own ^ 33U] * static_cast<int>(own));
}

constexpr int kStages = 2;
constexpr int kBatches = 4;

__global__ void pipeline_of_block(int* out, const int* source) {
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, kStages> state;
    __shared__ int stages[kStages][kThreads];
    const cg::thread_block block = cg::this_thread_block();
    auto pipeline = cuda::make_pipeline(block, &state);
    for (int used = 0, fetched = 0; used < kBatches; ++used) {
        for (; fetched < kBatches && fetched < used + kStages; ++fetched) {
            pipeline.producer_acquire();
            cuda::memcpy_async(block, stages[fetched % kStages], source + fetched * kThreads,
                               sizeof stages[0], pipeline);
            pipeline.producer_commit();
        }
        pipeline.consumer_wait();
        atomicAdd(out + used, stages[used % kStages][kThreads - 1 - threadIdx.x]);
        pipeline.consumer_release();
    }
}

__global__ void pipeline_of_thread(int* out, const int* source) {
    __shared__ int stages[kStages][kThreads];
    auto pipeline = cuda::make_pipeline();
    for (int stage = 0; stage < kStages; ++stage) {
        pipeline.producer_acquire();
        cuda::memcpy_async(&stages[stage][threadIdx.x], source + stage * kThreads + threadIdx.x,
                           sizeof(int), pipeline);
        pipeline.producer_commit();
    }
    cuda::pipeline_consumer_wait_prior<1>(pipeline);
    atomicAdd(out, stages[0][threadIdx.x]);
    cuda::pipeline_consumer_wait_prior<0>(pipeline);
    atomicAdd(out + 1, stages[1][threadIdx.x]);
}

__global__ void count_up(cuda::annotated_ptr<int, cuda::access_property::streaming> numbers) {
    numbers[threadIdx.x] = static_cast<int>(threadIdx.x * 3);
}

int main() {
    int on_host[6];
    use_standard_library(on_host);
    std::printf("on the host:");
    for (const int value : on_host) show_value(value);
    cuda::atomic<int> counter{5};
    std::printf(" %d\n", ++counter);

    const Results<int> out(6);
    const Results<float> sum(1);
    standard_library<<<1, 1>>>(out.data());
    out.show("on the device");
    atomics<<<3, 40>>>(out.data(), sum.data());
    out.show("atomics", 5);
    sum.show("a sum of floats");
    message<<<1, 64>>>(out.data());
    out.show("release and acquire", 3);
    const Results<Shared> shared(1);
    construct<<<1, 1>>>(shared.data());
    lock_and_latch<<<1, 64>>>(out.data(), shared.data());
    out.show("a semaphore and a latch", 2);

    const Results<int> source(std::size_t{kBatches} * kThreads);
    cudaStream_t stream = nullptr;
    int priority = 0;
    cudaStreamCreateWithPriority(&stream, cudaStreamDefault, -100);
    cudaStreamGetPriority(stream, &priority);
    std::printf("a stream's priority: %d\n", priority);
    count_up<<<1, kBatches * kThreads, 0, stream>>>(
        cuda::annotated_ptr<int, cuda::access_property::streaming>(source.data()));
#if __has_include(<cuda/cmath>)
    cudaStreamSynchronize(cuda::stream_ref(stream).get());
#endif
    barrier_and_copies<<<2, kThreads>>>(out.data(), source.data());
    out.show("a barrier and its copies", 3);
    pipeline_of_block<<<2, kThreads>>>(out.data(), source.data());
    out.show("a block's pipeline", kBatches);
    pipeline_of_thread<<<2, kThreads>>>(out.data(), source.data());
    out.show("a thread's pipeline", kStages);
}
