// The toolkit's header looks for the device's memory in the CPU back end's folder, so this comes
// first.
#pragma once
#pragma GCC system_header

#include <thrust/system/cuda/memory_resource.h>

#include_next <thrust/universal_allocator.h>
