// Thrust's CPU back end, under a name of its own, so that a call for the device can be told from
// one for the host. It inherits every algorithm.
#pragma once

#include <thrust/system/cpp/detail/execution_policy.h>

#include <cstddef>
#include <iostream>  // which programs rely on getting from the CUDA back end
#include <type_traits>

#include "../cuda_runtime.h"
#include "thrust.h"

#undef __THRUST_DEVICE_SYSTEM_NAMESPACE
#undef __THRUST_DEVICE_SYSTEM_ROOT
#define __THRUST_DEVICE_SYSTEM_NAMESPACE cuda
// clang-format off
#define __THRUST_DEVICE_SYSTEM_ROOT thrust/system/cpp
// clang-format on

THRUST_NAMESPACE_BEGIN

namespace system::cuda {

struct tag;
namespace detail {
struct par_t;
}

template <typename Derived>
struct execution_policy : cpp::execution_policy<Derived> {
    static_assert(std::is_same<Derived, tag>::value || std::is_same<Derived, detail::par_t>::value,
                  "the CPU emulator does not support execution policies of your own");
    using tag_type = tag;
};

struct tag : execution_policy<tag> {};

struct detail::par_t : execution_policy<par_t> {
    operator tag() const { return {}; }

    // Once the stream has caught up, a call that ends before it returns needs nothing more of it.
    par_t on(cudaStream_t stream) const {
        cudaStreamSynchronize(stream);
        return *this;
    }
};

inline constexpr detail::par_t par{};
inline constexpr detail::par_t par_nosync{};

// A copy between the host and the device is the device's work.
inline tag& select_system(tag& device, const cpp::tag& /*host*/) { return device; }
inline tag& select_system(const cpp::tag& /*host*/, tag& device) { return device; }
inline tag& select_system(tag& device, tag& /*also_device*/) { return device; }

// For thrust::device_malloc, and for the algorithms' own buffers.
template <typename Derived>
void* malloc(execution_policy<Derived>& /*policy*/, std::size_t bytes) {
    return cuda_emu::allocate_for_thrust(bytes);
}
template <typename Derived, typename Pointer>
void free(execution_policy<Derived>& /*policy*/, Pointer memory) {
    cuda_emu::free_for_thrust(memory.get());
}

// A GPU reduces in a tree. One long sum of floats would lose far more, so this halves the range
// until it is short. transform_reduce and inner_product come here too.
template <typename Derived, typename Iterator, typename T, typename Operator,
          typename = typename std::enable_if<std::is_floating_point<T>::value>::type>
T reduce(execution_policy<Derived>& policy, Iterator first, Iterator last, T start,
         Operator combine) {
    if (last - first <= 32) {
        cpp::execution_policy<Derived>& in_order = policy;
        return reduce(in_order, first, last, start, combine);
    }
    const Iterator middle = first + (last - first) / 2;
    const T left = reduce(policy, first, middle, start, combine);
    const T right = reduce(policy, middle + 1, last, static_cast<T>(*middle), combine);
    return combine(left, right);
}

}  // namespace system::cuda

namespace cuda {
using system::cuda::execution_policy;
using system::cuda::par;
using system::cuda::par_nosync;
using system::cuda::tag;
}  // namespace cuda

// Thrust passes its policy through derived_cast in the statement that calls an algorithm, or reads
// an element. A default argument lives to the end of that statement.
namespace detail {
#define CUDA_EMU_DERIVED_CAST(qualifier, Policy)                                           \
    inline qualifier Policy& derived_cast(qualifier execution_policy_base<Policy>& policy, \
                                          const cuda_emu::ThrustCall& /*call*/ = {}) {     \
        return static_cast<qualifier Policy&>(policy);                                     \
    }
CUDA_EMU_DERIVED_CAST(, system::cuda::tag)
CUDA_EMU_DERIVED_CAST(const, system::cuda::tag)
CUDA_EMU_DERIVED_CAST(, system::cuda::detail::par_t)
CUDA_EMU_DERIVED_CAST(const, system::cuda::detail::par_t)
#undef CUDA_EMU_DERIVED_CAST

#ifdef __CUDACC__
// In a kernel, the buffers of thrust::seq come from the device's heap.
struct seq_t;
inline void* malloc(seq_t& /*policy*/, std::size_t bytes) { return cuda_emu_malloc(bytes); }
template <typename Pointer>
void free(seq_t& /*policy*/, Pointer memory) {
    cuda_emu_free(memory.get());
}
#endif
}  // namespace detail

THRUST_NAMESPACE_END
