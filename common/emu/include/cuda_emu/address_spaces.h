// Which kind of memory a pointer leads to, and the addresses that PTX has for each kind.
#pragma once

#include <cstddef>
#include <cstdint>

#include "call_site.h"

namespace cuda_emu {

enum class AddressSpace : unsigned char { global, shared, constant, local };
bool is_in(AddressSpace space, const volatile void* pointer);

// The rewriter calls it for each TempStorage that CUB is given. The signature shows its type.
void declare_scratch(const void* storage, std::size_t bytes, const char* signature);

// As on a GPU, a shared address is a small number that counts within the block's own memory.
std::uint32_t shared_address_of(const volatile void* pointer);
// It ends the kernel if the address is nowhere near that memory.
void* pointer_to_shared(std::uint32_t address, CallSite site);
// It ends the kernel if the address is a pointer to shared memory or to a local variable.
void* pointer_to_global(std::uintptr_t address, CallSite site);

}  // namespace cuda_emu

#define CUDA_EMU_TEST(name, space)                                              \
    inline unsigned name(const volatile void* pointer) {                        \
        return cuda_emu::is_in(cuda_emu::AddressSpace::space, pointer) ? 1 : 0; \
    }
CUDA_EMU_TEST(__isGlobal, global)
CUDA_EMU_TEST(__isShared, shared)
CUDA_EMU_TEST(__isClusterShared, shared)  // each block is a cluster of its own
CUDA_EMU_TEST(__isConstant, constant)
CUDA_EMU_TEST(__isLocal, local)
#undef CUDA_EMU_TEST

// Each thread has its own copy of a kernel's arguments here.
inline unsigned __isGridConstant(const volatile void* /*pointer*/) { return 0; }

inline std::size_t __cvta_generic_to_shared(const volatile void* pointer) {
    return cuda_emu::shared_address_of(pointer);
}
inline void* __cvta_shared_to_generic(std::size_t address, cuda_emu::CallSite site = {}) {
    return cuda_emu::pointer_to_shared(static_cast<std::uint32_t>(address), site);
}

// In the other spaces an address is the pointer itself.
#define CUDA_EMU_CONVERSIONS(space)                                              \
    inline std::size_t __cvta_generic_to_##space(const volatile void* pointer) { \
        return reinterpret_cast<std::size_t>(pointer);                           \
    }                                                                            \
    inline void* __cvta_##space##_to_generic(std::size_t address) {              \
        return reinterpret_cast<void*>(address);                                 \
    }
// NOLINTBEGIN(performance-no-int-to-ptr)
CUDA_EMU_CONVERSIONS(global)
CUDA_EMU_CONVERSIONS(constant)
CUDA_EMU_CONVERSIONS(local)
// NOLINTEND(performance-no-int-to-ptr)
#undef CUDA_EMU_CONVERSIONS
