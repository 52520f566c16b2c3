// In place of the toolkit's header, so that a device_vector's elements are in device memory.
#pragma once

#include <thrust/device_ptr.h>
#include <thrust/system/cuda/memory_resource.h>

THRUST_NAMESPACE_BEGIN

using device_memory_resource =
    system::cuda::Resource<device_ptr<void>, cuda_emu::ThrustMemory::device>;
using system::cuda::universal_host_pinned_memory_resource;
using system::cuda::universal_memory_resource;

THRUST_NAMESPACE_END
