// Launches and their limits.
#pragma once

#include <cstddef>
#include <string>

#include "../../include/cuda_emu/kernels.h"
#include "call.h"

namespace cuda_emu {

inline std::size_t limit(cudaDeviceAttr which) {
    return static_cast<std::size_t>(attribute(which));
}

// What is known of a kernel apart from any launch.
struct Function {
    unsigned most_threads = kMostThreads;
    Caller caller = nullptr;  // null if it is no kernel
    bool is_of_library = false;
};
Function function_at(const void* kernel);
void forget_kernels_in(const Span& library);

// Of dynamic shared memory, as far as cudaFuncSetAttribute has allowed it.
std::size_t most_dynamic_bytes(const void* kernel, int device);
bool has_opted_in(const void* kernel, int device);
// A program that has asked how much a block may have is trusted to heed that.
void trust_with_shared_memory();
// Of the __shared__ variables that its source shows.
std::size_t static_shared_bytes(const void* kernel);

unsigned blocks_per_multiprocessor(unsigned threads, std::size_t shared_bytes);

Grid grid_of(const Kernel& kernel, const Launch& launch);
// Puts the grid on the device. Returns "", or else the message that a GPU would refuse it.
std::string admit(Grid& grid, int device, CallSite site);
void launch_from_kernel(const Kernel& kernel, const Launch& launch);

// A launch of the kernel at this address on the current device, with a copy of its arguments. It
// refuses one that a GPU would. Other host threads may get the lock meanwhile.
Grid prepare_launch(const void* kernel, const cudaLaunchConfig_t& config, void** arguments,
                    CallSite site);

}  // namespace cuda_emu
