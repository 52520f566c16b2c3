// What the rewriter's output calls in place of launches, kernels and memory-space keywords.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include "site.h"
#include "types.h"
#include "vectors.h"

// One thread runs at a time, and the scheduler sets these for it.
extern uint3 threadIdx;
extern uint3 blockIdx;
extern dim3 blockDim;
extern dim3 gridDim;
inline constexpr int warpSize = 32;

#ifdef __CUDA__
// An editor's clang checks the values between <<< and >>> against this.
extern "C" int cudaConfigureCall(dim3 grid, dim3 block, std::size_t shared_bytes = 0,
                                 cudaStream_t stream = nullptr);
extern "C" int __cudaPushCallConfiguration(dim3 grid, dim3 block, std::size_t shared_bytes = 0,
                                           cudaStream_t stream = nullptr);
#endif

namespace cuda_emu {

bool in_kernel();
constexpr bool on_device() { return !__builtin_is_constant_evaluated() && in_kernel(); }

// What stood between <<< and >>>. It lives to the end of the statement, and the next kernel that
// this host thread calls takes it.
struct Launch {
    Launch(dim3 grid, dim3 block, std::size_t shared_bytes = 0, cudaStream_t stream = nullptr,
           Site site = {});
    Launch(const Launch&) = delete;
    Launch& operator=(const Launch&) = delete;
    ~Launch();

    dim3 grid;
    dim3 block;
    std::size_t shared_bytes;
    cudaStream_t stream;
    Site site;
    cudaError_t status = cudaSuccess;
    Launch* outer;  // a launch may happen while another's arguments are being evaluated
};

struct Kernel {
    const char* name;
    unsigned most_threads;
    void (*body)(const void* arguments);
    const void* arguments;
    std::size_t argument_bytes;
    void* code;  // an address inside the kernel's function
};
void run(const Kernel& kernel);

constexpr unsigned most_threads(unsigned threads = 1024, unsigned /*blocks*/ = 0,
                                unsigned /*cluster*/ = 0) {
    return threads;
}

// A kernel's body with its arguments. As on a GPU, they are copied to each thread as plain bytes
// and never destroyed there.
template <typename Body>
union Closure {
    Body body;
    ~Closure() {}
};
template <typename Body>
Closure(Body) -> Closure<Body>;

template <typename Body>
__attribute__((noinline)) void run(const char* name, unsigned most_threads,
                                   const Closure<Body>& closure) {
    const auto thread = [](const void* arguments) {
        alignas(Body) unsigned char own[sizeof(Body)];
        __builtin_memcpy(own, arguments, sizeof own);
        (*__builtin_launder(reinterpret_cast<Body*>(own)))();
    };
    run({name, most_threads, thread, &closure, sizeof closure, __builtin_return_address(0)});
}

enum class Space : unsigned char { device, constant, managed, shared, pinned };

bool declare(const volatile void* address, std::size_t bytes, const char* name, Space space,
             bool read_only);

template <typename T>
bool declare(T& variable, const char* name, Space space) {
    return declare(__builtin_addressof(variable), sizeof variable, name, space, std::is_const_v<T>);
}

void* dynamic_shared_memory();

struct DynamicShared {
    template <typename T>
    operator T&() const {
        return *static_cast<T*>(dynamic_shared_memory());
    }
};

template <typename... Parameters, std::size_t... I>
void call_with(void (*kernel)(Parameters...), [[maybe_unused]] void** arguments,
               std::index_sequence<I...> /*indices*/) {
    kernel(*static_cast<std::remove_reference_t<Parameters>*>(arguments[I])...);
}

}  // namespace cuda_emu

template <typename... Parameters>
cudaError_t cudaLaunchKernel(void (*kernel)(Parameters...), dim3 grid, dim3 block, void** arguments,
                             std::size_t shared_bytes = 0, cudaStream_t stream = nullptr,
                             cuda_emu::Site site = {}) {
    cuda_emu::Launch launch(grid, block, shared_bytes, stream, site);
    cuda_emu::call_with(kernel, arguments, std::index_sequence_for<Parameters...>());
    return launch.status;
}

template <typename... Rest>
cudaError_t cudaLaunchKernel(const void* /*kernel*/, Rest... /*rest*/) {
    static_assert(
        sizeof...(Rest) == 0,
        "the CPU emulator does not support cudaLaunchKernel with a void pointer: remove the cast");
    return cudaErrorNotSupported;
}
