// From CUDA 13.1 on, cuda::stream_ref calls the driver, and CUB needs it. This one has what it had
// before that, on the runtime API.
#pragma once
#pragma GCC system_header

#include <cuda/__fwd/get_stream.h>
#include <cuda/__runtime/api_wrapper.h>
#include <cuda_runtime.h>

#include <cuda/std/cstddef>
#include <cuda/std/detail/__config>

_CCCL_BEGIN_NAMESPACE_CUDA

class stream_ref {
  public:
    using value_type = cudaStream_t;

    stream_ref() = default;
    constexpr stream_ref(cudaStream_t stream) noexcept : stream_(stream) {}
    stream_ref(int) = delete;
    stream_ref(::cuda::std::nullptr_t) = delete;

    constexpr cudaStream_t get() const noexcept { return stream_; }
    constexpr stream_ref query(const get_stream_t& /*query*/) const noexcept { return *this; }
    friend constexpr bool operator==(stream_ref a, stream_ref b) { return a.stream_ == b.stream_; }
    friend constexpr bool operator!=(stream_ref a, stream_ref b) { return a.stream_ != b.stream_; }

    void sync() const { _CCCL_TRY_CUDA_API(cudaStreamSynchronize, "A stream has failed", stream_); }
    void wait() const { sync(); }

    bool is_done() const {
        if (cudaStreamQuery(stream_) == cudaErrorNotReady) return false;
        sync();
        return true;
    }
    bool ready() const { return is_done(); }

  private:
    cudaStream_t stream_ = nullptr;
};

_CCCL_END_NAMESPACE_CUDA
