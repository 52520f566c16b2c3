// What the rewriter's output calls in place of launches, kernels and memory-space keywords.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include "site.h"
#include "types.h"
#include "vectors.h"

// One thread runs at a time, and the scheduler sets these for it. To the program they are
// constants, whose reads need no hook.
#ifdef CUDA_EMU_REWRITING
extern const uint3 threadIdx;
extern const uint3 blockIdx;
#else
extern uint3 threadIdx;
extern uint3 blockIdx;
#endif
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
    bool returns_status = false;
    Launch* outer;  // a launch may happen while another's arguments are being evaluated
};

struct Kernel {
    const char* name;
    unsigned most_threads;
    void (*body)(const void* arguments);
    const void* arguments;
    std::size_t argument_bytes;
    void* code;  // an address inside the kernel's function
    bool has_unhooked_reads;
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

// g++ puts no hook on a struct that is read in order to be passed by value. Inlining every call, as
// nvcc does, leaves no such reads, but a build for a debugger inlines nothing.
#if defined(__clang__) || defined(__OPTIMIZE__)
constexpr bool kHasUnhookedReads = false;
#else
constexpr bool kHasUnhookedReads = true;
#endif

template <typename Body>
__attribute__((flatten)) void run_thread(const void* arguments) {
    alignas(Body) unsigned char own[sizeof(Body)];
    __builtin_memcpy(own, arguments, sizeof own);
    (*__builtin_launder(reinterpret_cast<Body*>(own)))();
}

template <typename Body>
__attribute__((noinline)) void run(const char* name, unsigned most_threads,
                                   const Closure<Body>& closure) {
    run({name, most_threads, run_thread<Body>, &closure, sizeof closure,
         __builtin_return_address(0), kHasUnhookedReads});
}

enum class Space : unsigned char { device, constant, managed, shared, pinned, heap };

// For each index of an array, the bytes from one value of it to the next. The rest are 0.
struct Shape {
    std::size_t strides[3] = {};
};

struct Variable {
    const volatile void* address;
    std::size_t bytes;
    const char* name;
    Space space;
    bool read_only;
    Shape shape;
};
bool declare(const Variable& variable);

template <typename T>
inline constexpr std::size_t kStride = std::is_array_v<T> ? sizeof(std::remove_extent_t<T>) : 0;

// Every thread comes here, and the hooks have no business with the record that it fills in.
template <typename T>
__attribute__((no_sanitize("thread"), noinline)) bool declare(T& variable, const char* name,
                                                              Space space) {
    using Row = std::remove_extent_t<T>;
    Variable record;
    record.address = __builtin_addressof(variable);
    record.bytes = sizeof variable;
    record.name = name;
    record.space = space;
    record.read_only = std::is_const_v<T>;
    record.shape.strides[0] = kStride<T>;
    record.shape.strides[1] = kStride<Row>;
    record.shape.strides[2] = kStride<std::remove_extent_t<Row>>;
    return declare(record);
}

// What every `extern __shared__` array refers to.
extern char dynamic_shared_memory[];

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
    launch.returns_status = true;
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
