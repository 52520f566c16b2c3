// Inputs that are the same everywhere, and one number for a whole result.
#pragma once

#include <cstdio>
#include <cstring>
#include <vector>

__host__ __device__ inline int number(unsigned i) {
    i = (i + 1) * 0x9E3779B1;
    return static_cast<int>((i ^ i >> 15U) % 1000) - 300;
}

// Device memory that starts with no value, so that the emulator sees what CUB leaves unwritten.
template <typename T>
class Array {
  public:
    explicit Array(std::size_t count) : count_(count) { cudaMalloc(&data_, count * sizeof(T)); }
    template <typename Make>
    Array(std::size_t count, Make make) : Array(count) {
        std::vector<T> values(count);
        for (unsigned i = 0; i < count; ++i) values[i] = static_cast<T>(make(i));
        cudaMemcpy(data_, values.data(), count * sizeof(T), cudaMemcpyHostToDevice);
    }
    Array(const Array&) = delete;
    Array& operator=(const Array&) = delete;
    ~Array() { cudaFree(data_); }

    T* data() const { return data_; }

    std::vector<T> first(std::size_t count) const {
        std::vector<T> values(count);
        cudaMemcpy(values.data(), data_, count * sizeof(T), cudaMemcpyDeviceToHost);
        return values;
    }

    // Of the first `count` values, or of all.
    void show(const char* name, std::size_t count = 0) const {
        unsigned digest = 0;
        const std::vector<T> values = first(count > 0 ? count : count_);
        for (const T value : values)
            digest = (digest ^ digest >> 15U) * 31 + static_cast<int>(value);
        std::printf("%s: %zu values from %d to %d, %08x, %s\n", name, values.size(),
                    static_cast<int>(values.front()), static_cast<int>(values.back()), digest,
                    cudaGetErrorName(cudaGetLastError()));
    }

  private:
    T* data_ = nullptr;
    std::size_t count_;
};

struct Less {
    template <typename T>
    __host__ __device__ bool operator()(const T& a, const T& b) const {
        return a < b;
    }
};
struct Larger {
    __host__ __device__ int operator()(int a, int b) const { return a < b ? b : a; }
};
struct Differ {
    __host__ __device__ bool operator()(int a, int b) const { return a != b; }
};
