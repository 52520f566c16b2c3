// The runtime API: launches.
#include "launch.h"

#include <algorithm>
#include <cstdint>
#include <exception>
#include <optional>
#include <utility>

#include "../../include/cuda_emu/library.h"
#include "../base/library_caller.h"
#include "../base/source_lines.h"
#include "../base/system.h"
#include "memset_values.h"

namespace cuda_emu {
namespace {

// A kernel's thread may pause while it evaluates the arguments, so each has its own.
Launch*& waiting_launch() {
    thread_local Launch* of_host = nullptr;
    Worker* worker = running_worker;
    return worker != nullptr ? worker->threads[worker->running].launch : of_host;
}

bool fits(const dim3& size, cudaDeviceAttr most_x) {
    const auto within = [&](unsigned length, int axis) {
        return length >= 1 && length <= limit(static_cast<cudaDeviceAttr>(most_x + axis));
    };
    return within(size.x, 0) && within(size.y, 1) && within(size.z, 2);
}

// Why a GPU would refuse the grid, or "".
std::string broken_limit(const Grid& grid) {
    const dim3& blocks = grid.blocks;
    const dim3& threads = grid.threads;
    if (!fits(blocks, cudaDevAttrMaxGridDimX))
        return format("its grid is %u x %u x %u blocks", blocks.x, blocks.y, blocks.z);
    if (!fits(threads, cudaDevAttrMaxBlockDimX) || grid.thread_count() > grid.most_threads)
        return format("its block is %u x %u x %u threads, and it may have 1 to %u, at most 64 deep",
                      threads.x, threads.y, threads.z, grid.most_threads);
    if (const std::size_t most = most_dynamic_bytes(grid.function, grid.device);
        grid.dynamic_shared_bytes > most)
        return format(
            "it asks for %zu bytes of shared memory, and may have %zu unless "
            "cudaFuncSetAttribute allows more",
            grid.dynamic_shared_bytes, most);
    return "";
}

std::string refusal_text(const Grid& grid, CallSite site, const std::string& reason) {
    return format("The launch of kernel '%s' at %s was refused, as a GPU would refuse it: %s.",
                  grid.name, text_of(site).c_str(), reason.c_str());
}

void require_room_for_all_blocks(const Grid& grid, CallSite site) {
    const unsigned each = blocks_per_multiprocessor(
        grid.thread_count(), static_shared_bytes(grid.function) + grid.dynamic_shared_bytes);
    const std::size_t multiprocessors = limit(cudaDevAttrMultiProcessorCount);
    if (grid.block_count() <= each * multiprocessors) return;
    note(refusal_text(
        grid, site,
        format("the blocks of a cooperative launch must all run at once, and this device has room "
               "for %zu of them, not %llu. Multiply multiProcessorCount, here %zu, by what "
               "cudaOccupancyMaxActiveBlocksPerMultiprocessor gives, here %u",
               each * multiprocessors, static_cast<unsigned long long>(grid.block_count()),
               multiprocessors, each)));
    throw ApiError{cudaErrorCooperativeLaunchTooLarge};
}

void enqueue_kernel(Grid grid, cudaStream_t handle, CallSite site) {
    Stream& stream = stream_of(handle);
    if (stream.device() != current_device) {
        refuse_mistake(format("a kernel was launched on device %d with a stream of device %d",
                              current_device, stream.device()),
                       cudaErrorInvalidResourceHandle);
    }
    check_memset_uses(grid);
    grid.is_of_library = function_at(grid.function).is_of_library;
    std::optional<LibraryCallScope> library_call;
    if (grid.is_of_library) library_call.emplace().caller.stack = call_stack();
    StreamWork work;
    work.name = grid.name;
    work.launch = site;
    stream.enqueue(std::move(grid), std::move(work));
}

// The other attributes are hints.
void apply(const cudaLaunchAttribute& attribute, Grid& grid, CallSite site) {
    if (attribute.id == cudaLaunchAttributeCooperative)
        grid.is_cooperative = attribute.val.cooperative != 0;
    if (attribute.id != cudaLaunchAttributeClusterDimension) return;
    const uint3& cluster = attribute.val.clusterDim;
    if (cluster.x * cluster.y * cluster.z > 1)
        stop(kUnsupported,
             "the CPU emulator does not support thread block clusters, which the launch at " +
                 text_of(site) + " asks for; this program needs nvcc and a GPU (emu=0)");
}

}  // namespace

Grid grid_of(const Kernel& kernel, const Launch& launch) {
    Grid grid;
    grid.name = kernel.name;
    grid.function = kernel.address;
    grid.most_threads = std::min(kernel.most_threads, kMostThreads);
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
    return grid;
}

std::string admit(Grid& grid, int device, CallSite site) {
    grid.device = device;
    grid.most_shared_bytes =
        limit(has_opted_in(grid.function, device) ? cudaDevAttrMaxSharedMemoryPerBlockOptin
                                                  : cudaDevAttrMaxSharedMemoryPerBlock);
    const std::string reason = broken_limit(grid);
    return reason.empty() ? reason : refusal_text(grid, site, reason);
}

Launch::Launch(dim3 grid, dim3 block, std::size_t shared_bytes, cudaStream_t stream, CallSite site)
    : grid(grid),
      block(block),
      shared_bytes(shared_bytes),
      stream(stream),
      site(site),
      outer(waiting_launch()) {
    waiting_launch() = this;
}

Launch::~Launch() {
    if (waiting_launch() != this) return;
    waiting_launch() = outer;
    const HooksOff off;
    if (std::uncaught_exceptions() == 0 && filled == nullptr)
        report_mistake(kBadLaunch,
                       "the function launched at " + text_of(site) + " is not __global__");
}

void run(const Kernel& kernel) {
    if (waiting_launch() == nullptr) {
        const HooksOff off;
        stop(kBadLaunch,
             format("kernel '%s' was called like a function: a launch needs <<<grid, block>>>",
                    kernel.name),
             kernel.name);
    }
    const Launch& launch = *waiting_launch();
    waiting_launch() = launch.outer;
    if (in_kernel()) return launch_from_kernel(kernel, launch);
    if (launch.filled != nullptr) {
        const InsideRuntime inside;
        *launch.filled = grid_of(kernel, launch);
        return;
    }
    call([&] {
        Grid grid = grid_of(kernel, launch);
        if (const std::string refusal = admit(grid, current_device, launch.site);
            !refusal.empty()) {
            note(refusal);
            count_refused_launch(refusal, launch.site, kernel.name);
            throw ApiError{cudaErrorInvalidValue};
        }
        enqueue_kernel(std::move(grid), launch.stream, launch.site);
    });
}

Grid prepare_launch(const void* kernel, const cudaLaunchConfig_t& config, void** arguments,
                    CallSite site) {
    require(kernel != nullptr, cudaErrorInvalidDeviceFunction);
    const Caller caller = function_at(kernel).caller;
    if (caller == nullptr) {
        refuse_mistake("the function launched at " + text_of(site) + " is not __global__",
                       cudaErrorInvalidResourceHandle);
    }
    Grid grid;
    Launch launch(config.gridDim, config.blockDim, config.dynamicSmemBytes, config.stream, site);
    launch.filled = &grid;
    bool has_arguments = false;
    {
        const RuntimeUnlock unlocked;  // copying an argument may run the program's own code
        has_arguments = caller(kernel, arguments);
    }
    if (!has_arguments) {
        refuse_mistake("the launch at " + text_of(site) +
                       " gives no arguments, or gives one by its value: the kernel needs an array "
                       "with the address of each, such as {&device_pointer, &count}");
    }
    require(config.numAttrs == 0 || config.attrs != nullptr);
    for (unsigned i = 0; i < config.numAttrs; ++i) apply(config.attrs[i], grid, site);
    if (const std::string refusal = admit(grid, current_device, site); !refusal.empty()) {
        note(refusal);
        throw ApiError{cudaErrorInvalidValue};
    }
    if (grid.is_cooperative) require_room_for_all_blocks(grid, site);
    return grid;
}

bool are_host_addresses(void* const* arguments, std::size_t count) {
    constexpr std::uintptr_t kLeastAddress = 65536;  // systems map nothing below it
    for (std::size_t i = 0; i < count; ++i) {
        if (arguments == nullptr ||
            reinterpret_cast<std::uintptr_t>(arguments[i]) < kLeastAddress ||
            is_device_memory(arguments[i]))
            return false;
    }
    return true;
}

}  // namespace cuda_emu

cudaError_t cudaLaunchKernelExC(cuda_emu::ConfigurationAt config, const void* kernel,
                                void** arguments) {
    using namespace cuda_emu;
    return call([&] {
        require(config.config != nullptr);
        enqueue_kernel(prepare_launch(kernel, *config.config, arguments, config.site),
                       config.config->stream, config.site);
    });
}

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                             size_t shared_bytes, cudaStream_t stream, cuda_emu::CallSite site) {
    const cudaLaunchConfig_t config = {grid, block, shared_bytes, stream, nullptr, 0};
    return cudaLaunchKernelExC({&config, site}, kernel, arguments);
}

cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                        size_t shared_bytes, cudaStream_t stream,
                                        cuda_emu::CallSite site) {
    cudaLaunchAttribute attribute = {cudaLaunchAttributeCooperative, {}};
    attribute.val.cooperative = 1;
    const cudaLaunchConfig_t config = {grid, block, shared_bytes, stream, &attribute, 1};
    return cudaLaunchKernelExC({&config, site}, kernel, arguments);
}
