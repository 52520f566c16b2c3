// A whole job: upload, compute, download. A GPU has separate engines for the three, so with the
// data in chunks, one chunk can arrive while a second is computed and a third leaves.
#pragma once

#include <algorithm>
#include <cstddef>

#include <starter/owners.h>

namespace async_copy {

constexpr unsigned kThreads = 256;

// Stands for a simulation: each value moves a little, many times over. The result is known in
// advance, but the GPU must round after every addition, so it has to do them all.
constexpr int kTimeSteps = starter::kEmulated ? 64 : 4096;
constexpr float kStride = 0.25F;

__global__ void advance_kernel(float* values, std::size_t count) {
    const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i >= count) return;
    float value = values[i];
#pragma unroll 64
    for (int step = 0; step < kTimeSteps; ++step) value += kStride;
    values[i] = value;
}

// `in` and `out` must be pinned, or the copies would make the CPU wait.
struct Job {
    const float* in;
    float* on_device;
    float* out;
    std::size_t count;

    Job part(std::size_t start, std::size_t most) const {
        return {in + start, on_device + start, out + start, std::min(most, count - start)};
    }

    // Each only puts work on the stream.
    void upload(cudaStream_t stream) const {
        STARTER_CHECK(
            cudaMemcpyAsync(on_device, in, count * sizeof(float), cudaMemcpyHostToDevice, stream));
    }
    void compute(cudaStream_t stream) const {
        advance_kernel<<<starter::grid_size(starter::ceil_div(count, kThreads)), kThreads, 0,
                         stream>>>(on_device, count);
        STARTER_CHECK(cudaGetLastError());
    }
    void download(cudaStream_t stream) const {
        STARTER_CHECK(
            cudaMemcpyAsync(out, on_device, count * sizeof(float), cudaMemcpyDeviceToHost, stream));
    }
};

// A stream does its work in order, so each stage waits for the whole of the one before.
inline void run_serial(const Job& job) {
    job.upload(nullptr);
    job.compute(nullptr);
    job.download(nullptr);
    STARTER_CHECK(cudaDeviceSynchronize());
}

// One stream for each stage, and events that hand a chunk from one to the next.
class Pipeline {
  public:
    // Nothing overlaps the first chunk's upload or the last one's download, so chunks should be
    // many. But each costs several calls, so they should not be tiny.
    static constexpr std::size_t kChunks = 48;
    static constexpr std::size_t kSmallestChunk = starter::kEmulated ? 4096 : 1U << 20U;

    void run(const Job& job) const {
        const std::size_t chunk =
            starter::ceil_div(job.count, kChunks * kSmallestChunk) * kSmallestChunk;
        for (std::size_t start = 0; start < job.count; start += chunk) {
            const Job part = job.part(start, chunk);
            part.upload(uploads_);
            hand_over(uploads_, kernels_);
            part.compute(kernels_);
            hand_over(kernels_, downloads_);
            part.download(downloads_);
        }
        STARTER_CHECK(cudaStreamSynchronize(downloads_));
    }

  private:
    // A wait is for the event's latest recording at the time of the call, so one event serves all.
    void hand_over(cudaStream_t from, cudaStream_t to) const {
        STARTER_CHECK(cudaEventRecord(done_, from));
        STARTER_CHECK(cudaStreamWaitEvent(to, done_, 0));
    }

    starter::Stream uploads_;
    starter::Stream kernels_;
    starter::Stream downloads_;
    starter::Event done_;
};

}  // namespace async_copy
