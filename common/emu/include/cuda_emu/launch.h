// What the rewriter's output calls in place of launches, kernels and memory-space keywords.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <type_traits>
#include <typeinfo>
#include <utility>

#include "access.h"
#include "call_site.h"
#include "device_runtime.h"
#include "kernels.h"
#include "static_shared.h"
#include "types.h"
#include "variable_checks.h"
#include "vectors.h"

#ifdef __APPLE__
#define CUDA_EMU_SYMBOL_OF(name) "_" #name
#else
#define CUDA_EMU_SYMBOL_OF(name) #name
#endif

// A worker runs one thread at a time, and sets these for it. To the program they are constants,
// whose reads need no hook. g++ takes nothing with a constructor for one, and a dim3 has one.
#ifdef CUDA_EMU_REWRITING
extern const CUDA_EMU_SMALL_PER_THREAD uint3 threadIdx;
extern const CUDA_EMU_SMALL_PER_THREAD uint3 blockIdx;
extern const uint3 cuda_emu_block_size __asm__(CUDA_EMU_SYMBOL_OF(blockDim));
extern const uint3 cuda_emu_grid_size __asm__(CUDA_EMU_SYMBOL_OF(gridDim));
__attribute__((unused)) static const dim3& blockDim =
    reinterpret_cast<const dim3&>(cuda_emu_block_size);
__attribute__((unused)) static const dim3& gridDim =
    reinterpret_cast<const dim3&>(cuda_emu_grid_size);
#else
extern CUDA_EMU_SMALL_PER_THREAD uint3 threadIdx;
extern CUDA_EMU_SMALL_PER_THREAD uint3 blockIdx;
extern dim3 blockDim;
extern dim3 gridDim;
#endif
inline constexpr int warpSize = 32;

// What every `extern __shared__` array refers to.
#ifdef __APPLE__  // where its symbol would otherwise start with `_`
extern "C" CUDA_EMU_LARGE_PER_THREAD char cuda_emu_dynamic_shared[] __asm__(
    "cuda_emu_dynamic_shared");
#else
extern "C" CUDA_EMU_LARGE_PER_THREAD char cuda_emu_dynamic_shared[];
#endif

#ifdef __CUDA__
// An editor's clang checks the values between <<< and >>> against this.
extern "C" int cudaConfigureCall(dim3 grid, dim3 block, std::size_t shared_bytes = 0,
                                 cudaStream_t stream = nullptr);
extern "C" int __cudaPushCallConfiguration(dim3 grid, dim3 block, std::size_t shared_bytes = 0,
                                           cudaStream_t stream = nullptr);
// And those of a launch from a kernel against these. For the first two, clang gives a plain 0.
extern "C" void* cudaGetParameterBuffer(std::size_t alignment, std::size_t bytes);
extern "C" int cudaLaunchDevice(int kernel, int arguments, dim3 grid, dim3 block,
                                unsigned shared_bytes = 0, cudaStream_t stream = nullptr);
#endif

namespace cuda_emu {

// As in_kernel(), for the program's code. To that it is a constant, so a kernel can do without the
// host's side of what it calls.
__attribute__((const)) bool is_device_side() noexcept;
constexpr bool on_device() { return !__builtin_is_constant_evaluated() && is_device_side(); }

// For a mistake that a header finds. The message is "THREAD called FUNCTION at SITE, WHAT".
[[noreturn]] void fail_call(const char* function, CallSite site, const char* what,
                            cudaError_t fault);

// For cooperative groups.
bool is_cooperative();
void grid_barrier(CallSite site);
// Waits for the threads of its tile of several warps, and returns the value of the one of rank
// `source`.
std::uint64_t exchange_in_tile(unsigned size, std::uint64_t value, unsigned source, CallSite site);

// What the rewriter has seen in a kernel, or in the functions that it calls.
struct KernelTraits {
    bool may_wait;  // in a loop, for another thread or for the host
    bool has_vectors;
    bool has_casts;  // of pointers
};

// The structs that a kernel uses as it does numbers say so.
template <typename T>
inline constexpr bool kIsNumber = !std::is_class<T>::value;

// A type without its __restrict__, or a function's without that of its parameters.
template <typename T>
struct Unrestricted {
    using type = T;
};
template <typename T>
struct Unrestricted<T* __restrict__> : Unrestricted<T*> {};
template <typename T>
struct Unrestricted<T& __restrict__> : Unrestricted<T&> {};
template <typename... Parameters>
struct Unrestricted<void(Parameters...)> {
    using type = void(typename Unrestricted<Parameters>::type...);
};

// A kernel's parameter that is a pointer. A GPU moves a struct in pieces of its alignment.
struct Elements {
    const volatile void* address = nullptr;
    std::size_t struct_alignment = 0;
    std::size_t number_bytes = 0;  // 0 for a struct
};
template <typename T, std::size_t Alignment =
                          alignof(typename std::enable_if<std::is_object<T>::value, T>::type)>
Elements elements_of(T* pointer) {
    using Element = typename Unrestricted<typename std::remove_cv<T>::type>::type;
    return {const_cast<Element*>(pointer), kIsNumber<Element> ? 0 : Alignment,
            std::is_arithmetic<Element>::value ? Alignment : 0};
}
inline Elements elements_of(...) { return {}; }

struct Kernel {
    const char* name;
    const char* mangled_body;  // the type of its body, which shows its template arguments; or null
    const void* address;
    unsigned most_threads;
    void (*body)(const void* arguments);
    const void* arguments;
    std::size_t argument_bytes;
    bool has_unhooked_reads;
    bool is_for_debugger;
    KernelTraits traits;
    std::initializer_list<Elements> elements;
};
void run(const Kernel& kernel);

constexpr unsigned most_threads(unsigned threads = 1024, unsigned /*blocks*/ = 0,
                                unsigned /*cluster*/ = 0) {
    return threads;
}

template <size_t... Positions>
struct Indices {};
template <size_t Count, size_t... Positions>
struct IndicesUpTo : IndicesUpTo<Count - 1, Count - 1, Positions...> {};
template <size_t... Positions>
struct IndicesUpTo<0, Positions...> : Indices<Positions...> {};

template <typename Signature>
struct Calls;
template <typename... Parameters>
struct Calls<void(Parameters...)> {
    static bool call(const void* kernel, void** arguments) {
        if (!are_host_addresses(arguments, sizeof...(Parameters))) return false;
        with(kernel, arguments, IndicesUpTo<sizeof...(Parameters)>());
        return true;
    }

  private:
    template <size_t... Positions>
    CUDA_EMU_INLINE static void with(const void* kernel, [[maybe_unused]] void** arguments,
                                     Indices<Positions...> /*indices*/) {
        reinterpret_cast<void (*)(Parameters...)>(const_cast<void*>(kernel))(
            *static_cast<typename std::remove_reference<Parameters>::type*>(
                arguments[Positions])...);
    }
};

// Tells the runtime of a kernel before main begins, since a void* to it shows nothing of its type.
bool enrol(const void* kernel, unsigned most_threads, Caller caller, bool is_of_library);

// g++ keeps __restrict__ in a type that is put together from a template's parameters, and then
// finds no kernel of that type.
template <typename Declared, typename Unrestricted<Declared>::type* Address, unsigned MostThreads,
          bool IsOfLibrary>
struct Entry {
    using Signature = typename Unrestricted<Declared>::type;

    static constexpr Signature* kAddress = Address;
    static constexpr unsigned kMostThreads = MostThreads;
    static inline const bool is_enrolled =
        enrol(address_of(Address), MostThreads, Calls<Signature>::call, IsOfLibrary);
};

// A kernel's body with its arguments. As on a GPU, they are copied to each thread as plain bytes
// and never destroyed there.
template <typename Body>
union Closure {
    Body body;
    ~Closure() {}
};
template <typename Body>
Closure(Body) -> Closure<Body>;

#ifdef __OPTIMIZE__
constexpr bool kIsForDebugger = false;
#else
constexpr bool kIsForDebugger = true;
#endif

// g++ puts no hook on a struct that is read in order to be passed by value. Inlining every call, as
// nvcc does, leaves no such reads, but a build for a debugger inlines nothing.
// -fno-elide-constructors would add the hook, but breaks host code that returns a local object
// which has a destructor and no copy constructor.
#ifdef __clang__
constexpr bool kHasUnhookedReads = false;
#else
constexpr bool kHasUnhookedReads = kIsForDebugger;
#endif

template <typename Body>
__attribute__((no_sanitize("thread"), noinline)) Body copy_without_hooks(const void* arguments) {
    return *static_cast<const Body*>(arguments);
}

// The first way lets the compiler keep the arguments in registers. `Self` puts the kernel's name
// in a debugger's backtrace.
template <typename Self, typename Body>
__attribute__((flatten)) void run_thread(const void* arguments) {
    if (!is_device_side()) __builtin_unreachable();
    if constexpr (std::is_trivially_copy_constructible<Body>::value) {
        const Body copy = copy_without_hooks<Body>(arguments);
        Body own = copy;
        own();
    } else {
        alignas(Body) unsigned char own[sizeof(Body)];
        (__builtin_memcpy)(own, arguments, sizeof own);
        (*__builtin_launder(reinterpret_cast<Body*>(own)))();
    }
}

template <typename Self, typename Body>
__attribute__((noinline)) void run(const char* name, const Closure<Body>& closure,
                                   KernelTraits traits, std::initializer_list<Elements> elements) {
    static_cast<void>(&Self::is_enrolled);  // a template's member exists only if it is used
#ifdef __GXX_RTTI
    const char* mangled_body = typeid(Body).name();
#else
    const char* mangled_body = nullptr;
#endif
#if defined(__has_builtin) && !defined(__CUDA__)
#if __has_builtin(__builtin_clear_padding)
    // So that two launches with the same arguments have the same bytes.
    if constexpr (std::is_trivially_copyable<Body>::value)
        __builtin_clear_padding(const_cast<Body*>(&closure.body));
#endif
#endif
    run({name, mangled_body, address_of(Self::kAddress), Self::kMostThreads, run_thread<Self, Body>,
         &closure, sizeof closure, kHasUnhookedReads, kIsForDebugger, traits, elements});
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
// Whether a thread of the running block has declared this __shared__ variable already.
bool is_declared(const volatile void* address);

template <typename T>
inline constexpr std::size_t kStride =
    std::is_array<T>::value ? sizeof(typename std::remove_extent<T>::type) : 0;

// Every thread comes here, and the hooks have no business with the record that it fills in.
template <typename T>
__attribute__((no_sanitize("thread"), noinline)) bool declare(T& variable, const char* name,
                                                              Space space) {
    if (space == Space::shared && is_declared(__builtin_addressof(variable))) return true;
    using Row = typename std::remove_extent<T>::type;
    Variable record;
    record.address = __builtin_addressof(variable);
    record.bytes = sizeof variable;
    record.name = name;
    record.space = space;
    record.read_only = std::is_const<T>::value;
    record.shape.strides[0] = kStride<T>;
    record.shape.strides[1] = kStride<Row>;
    record.shape.strides[2] = kStride<typename std::remove_extent<Row>::type>;
    return declare(record);
}

// Around a __shared__ variable's declaration. is_declared ends one too.
void begin_declaration();
void end_declaration();

}  // namespace cuda_emu
