// The execution policies, by which Thrust chooses the functions of this folder.
#pragma once

#include <thrust/system/cpp/detail/execution_policy.h>

#include <cstddef>
#include <type_traits>

#include "../../cuda_runtime.h"
#include "../device_library.h"
#include "../thrust.h"

THRUST_NAMESPACE_BEGIN

namespace system::cuda {

struct tag;

template <typename Derived>
struct execution_policy : THRUST_NS_QUALIFIER::execution_policy<Derived> {
    using tag_type = tag;

    template <typename Tag, typename = std::enable_if_t<std::is_same<Tag, tag>::value &&
                                                        !std::is_same<Derived, tag>::value>>
    operator Tag() const {
        return {};
    }
};

struct tag : execution_policy<tag> {};

// A program's own policy may overload it.
template <typename Derived>
cudaStream_t get_stream(execution_policy<Derived>& /*policy*/) {
    return nullptr;
}

namespace detail {

struct par_t : execution_policy<par_t> {
    par_t on(cudaStream_t chosen) const {
        par_t policy;
        policy.stream = chosen;
        return policy;
    }

    // The algorithms here allocate their own buffers.
    template <typename Allocator>
    par_t operator()(Allocator&& /*allocator*/) const {
        return *this;
    }

    friend cudaStream_t get_stream(par_t& policy) { return policy.stream; }

    cudaStream_t stream = nullptr;
};

}  // namespace detail

inline constexpr detail::par_t par{};
inline constexpr detail::par_t par_nosync{};

template <typename Derived>
cudaStream_t stream_of(execution_policy<Derived>& policy) {
    return cuda_emu::in_kernel() ? nullptr : get_stream(static_cast<Derived&>(policy));
}

// For a range of the host's and one of the device's, between which there are only copies.
struct to_device : THRUST_NS_QUALIFIER::execution_policy<to_device> {};
struct to_host : THRUST_NS_QUALIFIER::execution_policy<to_host> {};

template <typename Host, typename Device>
to_device select_system(const cpp::execution_policy<Host>& /*from*/,
                        const execution_policy<Device>& /*to*/) {
    return {};
}
template <typename Device, typename Host>
to_host select_system(const execution_policy<Device>& /*from*/,
                      const cpp::execution_policy<Host>& /*to*/) {
    return {};
}

// For thrust::device_malloc, and for the algorithms' own buffers.
template <typename Derived>
void* malloc(execution_policy<Derived>& /*policy*/, std::size_t bytes) {
    return cuda_emu::allocate_for_thrust(bytes);
}
template <typename Derived, typename Pointer>
void free(execution_policy<Derived>& /*policy*/, Pointer memory) {
    cuda_emu::free_for_thrust(memory.get());
}

}  // namespace system::cuda

namespace cuda {
using system::cuda::execution_policy;
using system::cuda::par;
using system::cuda::par_nosync;
using system::cuda::tag;
}  // namespace cuda

// The name by which CUB, and the toolkit's headers of pointers, know the back end.
namespace cuda_cub {
using system::cuda::execution_policy;
using system::cuda::tag;
}  // namespace cuda_cub

// In a kernel, the buffers of thrust::seq come from the device's heap.
namespace detail {
struct seq_t;
inline void* malloc(seq_t& /*policy*/, std::size_t bytes) { return cuda_emu_malloc(bytes); }
template <typename Pointer>
void free(seq_t& /*policy*/, Pointer memory) {
    cuda_emu_free(memory.get());
}
}  // namespace detail

THRUST_NAMESPACE_END
