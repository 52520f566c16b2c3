// The runtime API: launches and their limits.
#include <unwind.h>

#include <algorithm>
#include <cstdint>
#include <exception>
#include <map>
#include <utility>

#include "../base/lasting.h"
#include "../base/source_lines.h"
#include "call.h"

namespace cuda_emu {
namespace {

thread_local Launch* waiting_launch = nullptr;

// What cudaFuncSetAttribute has allowed, by kernel and device.
auto& allowed_shared_bytes() {
    return lasting<std::map<std::pair<const void*, int>, std::size_t>>();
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
    const auto refuse = [&](const std::string& reason) {
        note(format("The launch of kernel '%s' at %s was refused, as a GPU would refuse it: %s.",
                    kernel.name, text_of(launch.site).c_str(), reason.c_str()));
        if (!launch.returns_status) count_refused_launch();
        throw Refusal{cudaErrorInvalidValue};
    };
    const dim3& grid = launch.grid;
    const dim3& block = launch.block;
    const unsigned most_threads = std::min(kernel.most_threads, kMostThreads);
    if (!fits(grid, cudaDevAttrMaxGridDimX))
        refuse(format("its grid is %u x %u x %u blocks", grid.x, grid.y, grid.z));
    if (!fits(block, cudaDevAttrMaxBlockDimX) || block.x * block.y * block.z > most_threads)
        refuse(format("its block is %u x %u x %u threads, and it may have 1 to %u, at most 64 deep",
                      block.x, block.y, block.z, most_threads));

    const auto allowed = allowed_shared_bytes().empty()
                             ? allowed_shared_bytes().end()
                             : allowed_shared_bytes().find(
                                   {_Unwind_FindEnclosingFunction(kernel.code), current_device});
    const bool opted_in = allowed != allowed_shared_bytes().end();
    const std::size_t most_dynamic =
        opted_in ? allowed->second : limit(cudaDevAttrMaxSharedMemoryPerBlock);
    if (launch.shared_bytes > most_dynamic)
        refuse(
            format("it asks for %zu bytes of shared memory, and may have %zu unless "
                   "cudaFuncSetAttribute allows more",
                   launch.shared_bytes, most_dynamic));
    return opted_in ? limit(cudaDevAttrMaxSharedMemoryPerBlockOptin) : most_dynamic;
}

void enqueue_kernel(const Kernel& kernel, const Launch& launch) {
    Stream& stream = stream_of(launch.stream);
    if (stream.device() != current_device) {
        refuse_mistake(format("a kernel was launched on device %d with a stream of device %d",
                              current_device, stream.device()),
                       cudaErrorInvalidResourceHandle);
    }
    Grid grid;
    grid.most_shared_bytes = check_limits(kernel, launch);
    grid.name = kernel.name;
    grid.body = kernel.body;
    grid.arguments.assign(static_cast<const char*>(kernel.arguments), kernel.argument_bytes);
    grid.has_unhooked_reads = kernel.has_unhooked_reads;
    grid.is_for_debugger = kernel.is_for_debugger;
    grid.mangled_body = kernel.mangled_body;
    grid.traits = kernel.traits;
    for (const Elements& elements : kernel.elements) {
        if (elements.address != nullptr) grid.elements.push_back(elements);
    }
    grid.blocks = launch.grid;
    grid.threads = launch.block;
    grid.dynamic_shared_bytes = launch.shared_bytes;
    grid.device = current_device;
    Work work;
    work.name = kernel.name;
    work.launch = launch.site;
    stream.enqueue(std::move(grid), std::move(work));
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
    launch.status = call([&] { enqueue_kernel(kernel, launch); });
}

cudaError_t set_kernel_attribute(const void* kernel, cudaFuncAttribute which, int value) {
    return call([&] {
        if (which != cudaFuncAttributeMaxDynamicSharedMemorySize) return;
        require(value >= 0 && value <= attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin));
        allowed_shared_bytes()[{kernel, current_device}] = static_cast<std::size_t>(value);
    });
}

cudaError_t blocks_per_multiprocessor(int* blocks, int threads, size_t shared_bytes) {
    return call([&] {
        require(blocks != nullptr && threads > 0);
        constexpr std::size_t kSharedUnit = 128;
        const std::size_t warps = (static_cast<std::size_t>(threads) + kWarpLanes - 1) / kWarpLanes;
        const std::size_t shared =
            round_up(shared_bytes, kSharedUnit) + limit(cudaDevAttrReservedSharedMemoryPerBlock);
        const std::size_t most =
            std::min({limit(cudaDevAttrMaxBlocksPerMultiprocessor),
                      limit(cudaDevAttrMaxThreadsPerMultiProcessor) / kWarpLanes / warps,
                      limit(cudaDevAttrMaxSharedMemoryPerMultiprocessor) / shared});
        *blocks = warps * kWarpLanes <= kMostThreads ? static_cast<int>(most) : 0;
    });
}

}  // namespace cuda_emu
