// Streams, events and callbacks, and calls from several host threads.
#include <thread>

#include "../show.h"

__global__ void multiply_add(int* value, int factor, int term) { *value = *value * factor + term; }

__global__ void sum_block(int* out, int scale) {
    __shared__ int total;
    if (threadIdx.x == 0) total = 0;
    __syncthreads();
    atomicAdd(&total, scale);
    __syncthreads();
    if (threadIdx.x == 0) *out += total;
}

void CUDART_CB note_value(void* data) {
    std::printf("host function sees %d\n", *static_cast<int*>(data));
}

void order() {
    const Results<int> value(1);
    cudaStream_t first = nullptr;
    cudaStream_t second = nullptr;
    cudaEvent_t done = nullptr;
    int* copy = nullptr;
    cudaMallocHost(&copy, sizeof(int));
    cudaDeviceSynchronize();
    SHOW(cudaStreamCreate(&first));
    SHOW(cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking));
    SHOW(cudaEventCreateWithFlags(&done, cudaEventDisableTiming));
    multiply_add<<<1, 1, 0, first>>>(value.data(), 1, 2);
    SHOW(cudaEventRecord(done, first));
    SHOW(cudaStreamWaitEvent(second, done, 0));
    multiply_add<<<1, 1, 0, second>>>(value.data(), 10, 1);
    cudaMemcpyAsync(copy, value.data(), sizeof(int), cudaMemcpyDeviceToHost, second);
    cudaLaunchHostFunc(second, note_value, copy);
    SHOW(cudaStreamSynchronize(second));
    SHOW(cudaStreamQuery(first));
    SHOW(cudaStreamDestroy(first));
    SHOW(cudaStreamDestroy(second));
    SHOW(cudaStreamDestroy(nullptr));
    SHOW(cudaStreamCreateWithFlags(&first, 8));
    cudaFreeHost(copy);
}

void timing() {
    cudaEvent_t start = nullptr;
    cudaEvent_t stop = nullptr;
    cudaEvent_t untimed = nullptr;
    float elapsed_ms = -1;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming);
    SHOW(cudaEventQuery(start));
    SHOW(cudaEventElapsedTime(&elapsed_ms, start, stop));
    for (cudaEvent_t event : {start, untimed, stop}) cudaEventRecord(event, cudaStreamPerThread);
    SHOW(cudaEventSynchronize(stop));
    SHOW(cudaEventElapsedTime(&elapsed_ms, start, untimed));
    SHOW(cudaEventElapsedTime(&elapsed_ms, start, stop));
    std::printf("time runs forwards: %d\n", elapsed_ms >= 0 ? 1 : 0);
    SHOW(cudaEventDestroy(start));
}

void host_threads() {
    const Results<int> sums(4);
    std::vector<std::thread> threads;
    threads.reserve(4);
    for (int i = 0; i < 4; ++i) {
        threads.emplace_back([&sums, i] {
            cudaStream_t stream = nullptr;
            cudaStreamCreate(&stream);
            for (int round = 0; round < 50; ++round)
                sum_block<<<1, 64 + i, 0, stream>>>(sums.data() + i, i + 1);
            cudaStreamSynchronize(stream);
            cudaStreamDestroy(stream);
        });
    }
    for (std::thread& thread : threads) thread.join();
    sums.show("host threads");
}

int main() {
    order();
    timing();
    host_threads();
}
