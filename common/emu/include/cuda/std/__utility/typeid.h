// The toolkit's header declares other things for each side. Here both have the host's.
#pragma once
#pragma GCC system_header

#include <cuda/std/cstddef>
#include <nv/target>

#pragma push_macro("__CUDA_ARCH__")
#undef __CUDA_ARCH__
#include_next <cuda/std/__utility/typeid.h>
#pragma pop_macro("__CUDA_ARCH__")
