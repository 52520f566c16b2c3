// The runtime API: the attributes of kernels, and their occupancy.
#include <algorithm>
#include <map>
#include <utility>

#include "../base/findings.h"
#include "../base/singleton.h"
#include "../base/source_lines.h"
#include "launch.h"

using namespace cuda_emu;

namespace {

// What cudaFuncSetAttribute has set for a kernel on one device.
struct Wishes {
    int most_dynamic_bytes = -1;
    int carveout = cudaSharedmemCarveoutDefault;
};

struct Kernels {
    std::map<const void*, Function> functions;
    std::map<const void*, std::size_t (*)()> static_shared;
    std::map<std::pair<const void*, int>, Wishes> wishes;
};

struct SharedLimit {
    bool was_asked_for = false;
};

constexpr std::size_t kSharedUnit = 128;
constexpr std::size_t kMostSharedOfGeForce = std::size_t{99} << 10U;

Wishes wishes_for(const void* kernel, int device) {
    const auto& wishes = singleton<Kernels>().wishes;
    const auto found = wishes.find({kernel, device});
    return found != wishes.end() ? found->second : Wishes();
}

// What a block's limit leaves for dynamic shared memory.
std::size_t left_by_static(const void* kernel, cudaDeviceAttr most) {
    return limit(most) - std::min(limit(most), static_shared_bytes(kernel));
}

// A launch goes by most_dynamic_bytes, and counts the variables that its blocks really declare.
std::size_t dynamic_room(const void* kernel) {
    return has_opted_in(kernel, current_device)
               ? most_dynamic_bytes(kernel, current_device)
               : left_by_static(kernel, cudaDevAttrMaxSharedMemoryPerBlock);
}

void doubt_if_too_much_for_common_cards(std::size_t shared_bytes) {
    if (shared_bytes <= kMostSharedOfGeForce || singleton<SharedLimit>().was_asked_for) return;
    const std::string line = current_line();
    report_doubt(kBadLaunch, line,
                 format("cudaFuncSetAttribute at %s lets a block have %zu bytes of shared memory. "
                        "An H100 has that much, but GeForce cards have 99 KiB or less, and refuse "
                        "it. To run there too, ask for no more than cudaDeviceGetAttribute gives "
                        "for cudaDevAttrMaxSharedMemoryPerBlockOptin.",
                        line.c_str(), shared_bytes));
}

int active_blocks(const void* kernel, int threads, std::size_t shared_bytes) {
    require(kernel != nullptr, cudaErrorInvalidDeviceFunction);
    require(threads > 0);
    if (shared_bytes > dynamic_room(kernel)) return 0;
    return static_cast<int>(blocks_per_multiprocessor(static_cast<unsigned>(threads),
                                                      static_shared_bytes(kernel) + shared_bytes));
}

}  // namespace

bool cuda_emu::enrol(const void* kernel, unsigned most_threads, Caller caller, bool is_of_library) {
    const RuntimeLock locked;
    singleton<Kernels>().functions[kernel] = {std::min(most_threads, kMostThreads), caller,
                                              is_of_library};
    return true;
}

bool cuda_emu::keep_smallest(std::size_t& bytes, std::size_t another) {
    bytes = bytes == 0 ? another : std::min(bytes, another);
    return true;
}

void cuda_emu::enrol_static_shared(const void* kernel, std::size_t (*bytes)()) {
    const RuntimeLock locked;
    singleton<Kernels>().static_shared[kernel] = bytes;
}

std::size_t cuda_emu::static_shared_bytes(const void* kernel) {
    const auto& all = singleton<Kernels>().static_shared;
    const auto found = all.find(kernel);
    return found != all.end() ? found->second() : 0;
}

void cuda_emu::forget_kernels_in(const Span& library) {
    auto& [functions, shared, wishes] = singleton<Kernels>();
    shared.erase(shared.lower_bound(library.begin), shared.lower_bound(library.end()));
    functions.erase(functions.lower_bound(library.begin), functions.lower_bound(library.end()));
    wishes.erase(wishes.lower_bound({library.begin, 0}), wishes.lower_bound({library.end(), 0}));
}

Function cuda_emu::function_at(const void* kernel) {
    const auto& functions = singleton<Kernels>().functions;
    const auto found = functions.find(kernel);
    return found != functions.end() ? found->second : Function();
}

void cuda_emu::trust_with_shared_memory() { singleton<SharedLimit>().was_asked_for = true; }

bool cuda_emu::has_opted_in(const void* kernel, int device) {
    return wishes_for(kernel, device).most_dynamic_bytes >= 0;
}

std::size_t cuda_emu::most_dynamic_bytes(const void* kernel, int device) {
    const int wish = wishes_for(kernel, device).most_dynamic_bytes;
    return wish >= 0 ? static_cast<std::size_t>(wish) : limit(cudaDevAttrMaxSharedMemoryPerBlock);
}

unsigned cuda_emu::blocks_per_multiprocessor(unsigned threads, std::size_t shared_bytes) {
    if (threads > kMostThreads) return 0;
    const std::size_t shared =
        round_up(shared_bytes, kSharedUnit) + limit(cudaDevAttrReservedSharedMemoryPerBlock);
    return static_cast<unsigned>(
        std::min({limit(cudaDevAttrMaxBlocksPerMultiprocessor),
                  limit(cudaDevAttrMaxThreadsPerMultiProcessor) / round_up(threads, kWarpLanes),
                  limit(cudaDevAttrMaxSharedMemoryPerMultiprocessor) / shared}));
}

// Of the sizes that keep most threads on a multiprocessor, the largest.
cudaError_t cuda_emu::best_block_size(int* blocks, int* threads, const void* kernel,
                                      int most_threads, size_t (*shared_bytes)(void*, int),
                                      void* sizer) {
    return call([&] {
        require(blocks != nullptr && threads != nullptr && kernel != nullptr && most_threads >= 0);
        const auto allowed = static_cast<int>(function_at(kernel).most_threads);
        int best_blocks = 0;
        int best_threads = 0;
        for (int size = most_threads > 0 ? std::min(most_threads, allowed) : allowed; size > 0;
             size = (size - 1) / warpSize * warpSize) {
            std::size_t bytes = 0;
            {
                const RuntimeUnlock unlocked;  // for the program's own code
                bytes = shared_bytes(sizer, size);
            }
            const int active = active_blocks(kernel, size, bytes);
            if (active * size <= best_blocks * best_threads) continue;
            best_blocks = active;
            best_threads = size;
        }
        *blocks = best_blocks * attribute(cudaDevAttrMultiProcessorCount);
        *threads = best_threads;
    });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
    return call([&] {
        require(attributes != nullptr);
        const Function function = function_at(kernel);
        require(function.caller != nullptr, kernel == nullptr ? cudaErrorInvalidDeviceFunction
                                                              : cudaErrorInvalidResourceHandle);
        if (!function.is_of_library) {
            note_once(
                "cudaFuncGetAttributes gives 0 for a kernel's registers and for its "
                "constant and local memory, which only nvcc knows.");
        }
        *attributes = {};
        attributes->sharedSizeBytes = static_shared_bytes(kernel);
        attributes->maxThreadsPerBlock = static_cast<int>(function.most_threads);
        attributes->ptxVersion = attributes->binaryVersion =
            10 * attribute(cudaDevAttrComputeCapabilityMajor);
        attributes->maxDynamicSharedSizeBytes = static_cast<int>(dynamic_room(kernel));
        attributes->preferredShmemCarveout = wishes_for(kernel, current_device).carveout;
    });
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute which, int value) {
    return call([&] {
        require(kernel != nullptr, cudaErrorInvalidDeviceFunction);
        Wishes& wishes = singleton<Kernels>().wishes[{kernel, current_device}];
        if (which == cudaFuncAttributeMaxDynamicSharedMemorySize) {
            const auto bytes = static_cast<std::size_t>(value);
            require(bytes <= left_by_static(kernel, cudaDevAttrMaxSharedMemoryPerBlockOptin));
            if (!function_at(kernel).is_of_library)
                doubt_if_too_much_for_common_cards(static_shared_bytes(kernel) + bytes);
            wishes.most_dynamic_bytes = value;
        } else if (which == cudaFuncAttributePreferredSharedMemoryCarveout) {
            require(value >= cudaSharedmemCarveoutDefault &&
                    value <= cudaSharedmemCarveoutMaxShared);
            wishes.carveout = value;
        }
    });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel,
                                                          int threads, size_t shared_bytes) {
    return call([&] {
        require(blocks != nullptr);
        *blocks = active_blocks(kernel, threads, shared_bytes);
    });
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* shared_bytes, const void* kernel,
                                                      int blocks, int threads) {
    return call([&] {
        require(shared_bytes != nullptr && blocks > 0 &&
                blocks <= active_blocks(kernel, threads, 0));
        const std::size_t share =
            limit(cudaDevAttrMaxSharedMemoryPerMultiprocessor) / static_cast<std::size_t>(blocks);
        // As on a GPU, this leaves the bytes that each block reserves out of account.
        const std::size_t whole = share - share % kSharedUnit;
        *shared_bytes = std::min(whole - static_shared_bytes(kernel), dynamic_room(kernel));
    });
}
