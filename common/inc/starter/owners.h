// Owners that release what they hold. They move but do not copy, and their destructors never throw:
// after a failed kernel every call fails, and the first error is the one worth reporting.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>

#include "check.h"
#include "sizes.h"

namespace starter {

struct DeviceMemory {
    static void* allocate(std::size_t bytes, unsigned /*flags*/) {
        void* memory = nullptr;
        STARTER_CHECK(cudaMalloc(&memory, bytes));
        return memory;
    }
    void operator()(void* memory) const { cudaFree(memory); }
};

// Host memory that the GPU can reach directly, because the system may not move it.
struct PinnedMemory {
    static void* allocate(std::size_t bytes, unsigned flags) {
        void* memory = nullptr;
        STARTER_CHECK(cudaHostAlloc(&memory, bytes, flags));
        return memory;
    }
    void operator()(void* memory) const { cudaFreeHost(memory); }
};

// An array that knows its length. Its elements start out undefined.
template <typename T, typename Memory>
class Buffer {
  public:
    Buffer() = default;
    explicit Buffer(std::size_t size, unsigned flags = 0)
        : data_(static_cast<T*>(Memory::allocate(saturating_product(size, sizeof(T)), flags))),
          size_(size) {}

    T* data() { return data_.get(); }
    const T* data() const { return data_.get(); }
    std::size_t size() const { return data_ ? size_ : 0; }
    std::size_t bytes() const { return size() * sizeof(T); }

  private:
    std::unique_ptr<T, Memory> data_;
    std::size_t size_ = 0;
};

template <typename T>
using DeviceBuffer = Buffer<T, DeviceMemory>;
template <typename T>
using PinnedBuffer = Buffer<T, PinnedMemory>;

// Sets every bit, which makes each float a NaN. An earlier right answer can then never hide a
// kernel that writes nothing.
template <typename T>
void poison(DeviceBuffer<T>& buffer) {
    if (buffer.size() > 0) STARTER_CHECK(cudaMemset(buffer.data(), 0xFF, buffer.bytes()));
}

// Stream and Event convert to their handles, so they go straight into CUDA calls and launches.
class Stream {
  public:
    Stream() {
        cudaStream_t stream = nullptr;
        STARTER_CHECK(cudaStreamCreate(&stream));
        stream_.reset(stream);
    }
    operator cudaStream_t() const { return stream_.get(); }

  private:
    struct Destroy {
        void operator()(cudaStream_t stream) const { cudaStreamDestroy(stream); }
    };
    std::unique_ptr<std::remove_pointer_t<cudaStream_t>, Destroy> stream_;
};

class Event {
  public:
    Event() {
        cudaEvent_t event = nullptr;
        STARTER_CHECK(cudaEventCreate(&event));
        event_.reset(event);
    }
    operator cudaEvent_t() const { return event_.get(); }

  private:
    struct Destroy {
        void operator()(cudaEvent_t event) const { cudaEventDestroy(event); }
    };
    std::unique_ptr<std::remove_pointer_t<cudaEvent_t>, Destroy> event_;
};

}  // namespace starter
