// In place of the toolkit's header: Thrust's device, managed and pinned memory, with their
// allocators and vectors.
#pragma once
#pragma GCC system_header

#include <thrust/detail/config.h>
#include <thrust/device_ptr.h>
#include <thrust/mr/allocator.h>
#include <thrust/mr/host_memory_resource.h>
#include <thrust/mr/memory_resource.h>
#include <thrust/system/cuda/pointer.h>

THRUST_NAMESPACE_BEGIN

namespace detail {
template <typename T, typename Allocator>
class vector_base;
}

namespace system::cuda {

template <typename Pointer, cuda_emu::ThrustMemory Kind>
class Resource final : public mr::memory_resource<Pointer> {
  public:
    Pointer do_allocate(std::size_t bytes, std::size_t /*alignment*/ = 0) override {
        return Pointer(cuda_emu::allocate_for_thrust(bytes, Kind));
    }
    void do_deallocate(Pointer memory, std::size_t /*bytes*/, std::size_t /*alignment*/) override {
        Kind == cuda_emu::ThrustMemory::pinned ? cudaFreeHost(memory.get())
                                               : cudaFree(memory.get());
    }
};

using memory_resource = Resource<pointer<void>, cuda_emu::ThrustMemory::device>;
using universal_memory_resource =
    Resource<universal_pointer<void>, cuda_emu::ThrustMemory::managed>;
using universal_host_pinned_memory_resource =
    Resource<universal_pointer<void>, cuda_emu::ThrustMemory::pinned>;

template <typename T>
using allocator = mr::stateless_resource_allocator<T, memory_resource>;
template <typename T>
using universal_allocator = mr::stateless_resource_allocator<T, universal_memory_resource>;
template <typename T>
using universal_host_pinned_allocator =
    mr::stateless_resource_allocator<T, universal_host_pinned_memory_resource>;

template <typename T, typename Allocator = allocator<T>>
using vector = THRUST_NS_QUALIFIER::detail::vector_base<T, Allocator>;
template <typename T, typename Allocator = universal_allocator<T>>
using universal_vector = vector<T, Allocator>;
template <typename T>
using universal_host_pinned_vector = vector<T, universal_host_pinned_allocator<T>>;

template <typename T = void>
pointer<T> malloc(std::size_t count) {
    using Element = std::conditional_t<std::is_void<T>::value, char, T>;
    return pointer<T>(static_cast<T*>(cuda_emu::allocate_for_thrust(count * sizeof(Element))));
}
inline void free(pointer<void> memory) { cuda_emu::free_for_thrust(memory.get()); }

}  // namespace system::cuda

namespace cuda {
using system::cuda::allocator;
using system::cuda::free;
using system::cuda::malloc;
using system::cuda::memory_resource;
using system::cuda::universal_allocator;
using system::cuda::universal_host_pinned_allocator;
using system::cuda::universal_host_pinned_memory_resource;
using system::cuda::universal_host_pinned_vector;
using system::cuda::universal_memory_resource;
using system::cuda::universal_vector;
using system::cuda::vector;
}  // namespace cuda

THRUST_NAMESPACE_END

#include <thrust/detail/vector_base.h>
