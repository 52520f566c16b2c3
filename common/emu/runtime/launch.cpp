// Launches: their limits, and the walk over the grid.
#include <unwind.h>

#include <algorithm>
#include <cstdint>
#include <exception>
#include <map>
#include <utility>

#include "access.h"
#include "block.h"
#include "machine.h"
#include "messages.h"
#include "variables.h"

namespace cuda_emu {
namespace {

thread_local Launch* waiting_launch = nullptr;

// What cudaFuncSetAttribute has allowed, by kernel and device.
std::map<std::pair<const void*, int>, std::size_t>& allowed_shared_bytes() {
    static auto* const allowed = new std::map<std::pair<const void*, int>, std::size_t>;
    return *allowed;
}

std::size_t limit(cudaDeviceAttr which) { return static_cast<std::size_t>(attribute(which)); }

bool fits(const dim3& size, cudaDeviceAttr most_x) {
    const auto within = [&](unsigned length, int axis) {
        return length >= 1 && length <= limit(static_cast<cudaDeviceAttr>(most_x + axis));
    };
    return within(size.x, 0) && within(size.y, 1) && within(size.z, 2);
}

// Returns the most shared memory, static and dynamic together, that a block may have.
std::size_t check_limits(const Kernel& kernel, const Launch& launch) {
    const auto require_that = [&](bool allowed, const std::string& otherwise) {
        if (!allowed)
            note(
                format("The launch of kernel '%s' at %s was refused, as a GPU would refuse it: %s.",
                       kernel.name, text_of(launch.site).c_str(), otherwise.c_str()));
        require(allowed);
    };
    const dim3& grid = launch.grid;
    const dim3& block = launch.block;
    const unsigned most_threads = std::min(kernel.most_threads, kMostThreads);
    require_that(fits(grid, cudaDevAttrMaxGridDimX),
                 format("its grid is %u x %u x %u blocks", grid.x, grid.y, grid.z));
    require_that(
        fits(block, cudaDevAttrMaxBlockDimX) && block.x * block.y * block.z <= most_threads,
        format("its block is %u x %u x %u threads, and it may have 1 to %u, at most 64 deep",
               block.x, block.y, block.z, most_threads));

    const auto allowed = allowed_shared_bytes().empty()
                             ? allowed_shared_bytes().end()
                             : allowed_shared_bytes().find(
                                   {_Unwind_FindEnclosingFunction(kernel.code), current_index()});
    const bool opted_in = allowed != allowed_shared_bytes().end();
    const std::size_t most_dynamic =
        opted_in ? allowed->second : limit(cudaDevAttrMaxSharedMemoryPerBlock);
    require_that(launch.shared_bytes <= most_dynamic,
                 format("it asks for %zu bytes of shared memory, and may have %zu unless "
                        "cudaFuncSetAttribute allows more",
                        launch.shared_bytes, most_dynamic));
    return opted_in ? limit(cudaDevAttrMaxSharedMemoryPerBlockOptin) : most_dynamic;
}

cudaError_t run_grid(const Kernel& kernel, const Launch& launch, std::size_t most_shared_bytes) {
    gridDim = launch.grid;
    blockDim = launch.block;
    owned = {};
    open_variables();
    prepare_blocks(kernel);
    const std::uint64_t blocks = std::uint64_t{gridDim.x} * gridDim.y * gridDim.z;
    for (std::uint64_t done = 0; done < blocks; ++done) {
        const std::uint64_t i = reversed_order() ? blocks - 1 - done : done;
        blockIdx = {static_cast<unsigned>(i % gridDim.x),
                    static_cast<unsigned>(i / gridDim.x % gridDim.y),
                    static_cast<unsigned>(i / gridDim.x / gridDim.y)};
        begin_block_variables(launch.shared_bytes, most_shared_bytes);
        if (const cudaError_t fault = run_block(); fault != cudaSuccess) return fault;
    }
    return cudaSuccess;
}

}  // namespace

Launch::Launch(dim3 grid, dim3 block, std::size_t shared_bytes, cudaStream_t stream, Site site)
    : grid(grid),
      block(block),
      shared_bytes(shared_bytes),
      stream(stream),
      site(site),
      outer(std::exchange(waiting_launch, this)) {}

Launch::~Launch() {
    if (waiting_launch != this) return;
    waiting_launch = outer;
    if (std::uncaught_exceptions() == 0)
        report_mistake("the function launched at " + text_of(site) + " is not __global__");
}

void run(const Kernel& kernel) {
    if (waiting_launch == nullptr)
        stop(format("kernel '%s' was called like a function: a launch needs <<<grid, block>>>",
                    kernel.name));
    Launch& launch = *std::exchange(waiting_launch, waiting_launch->outer);
    launch.status = call([&] {
        require_stream_of_current_device(launch.stream);
        const std::size_t most_shared_bytes = check_limits(kernel, launch);
        if (device().fault == cudaSuccess)
            device().fault = run_grid(kernel, launch, most_shared_bytes);
    });
}

cudaError_t set_kernel_attribute(const void* kernel, cudaFuncAttribute which, int value) {
    return call([&] {
        if (which != cudaFuncAttributeMaxDynamicSharedMemorySize) return;
        require(value >= 0 && value <= attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin));
        allowed_shared_bytes()[{kernel, current_index()}] = static_cast<std::size_t>(value);
    });
}

cudaError_t blocks_per_multiprocessor(int* blocks, int threads, size_t shared_bytes) {
    return call([&] {
        require(blocks != nullptr && threads > 0);
        constexpr std::size_t kSharedUnit = 128;
        const std::size_t warps = (static_cast<std::size_t>(threads) + kWarpLanes - 1) / kWarpLanes;
        const std::size_t shared = (shared_bytes + kSharedUnit - 1) / kSharedUnit * kSharedUnit +
                                   limit(cudaDevAttrReservedSharedMemoryPerBlock);
        const std::size_t most =
            std::min({limit(cudaDevAttrMaxBlocksPerMultiprocessor),
                      limit(cudaDevAttrMaxThreadsPerMultiProcessor) / kWarpLanes / warps,
                      limit(cudaDevAttrMaxSharedMemoryPerMultiprocessor) / shared});
        *blocks = warps * kWarpLanes <= kMostThreads ? static_cast<int>(most) : 0;
    });
}

}  // namespace cuda_emu
