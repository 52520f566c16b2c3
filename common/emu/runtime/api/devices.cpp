// The runtime API: choosing devices and asking about them.
#include <cstdio>
#include <optional>

#include "../memory/variables.h"
#include "call.h"

using namespace cuda_emu;

namespace {

std::optional<int> find_attribute(cudaDeviceAttr which) {
    struct Row {
        int number;
        int value;
    };
#define ROW(name, number, value) {number, value},
    static constexpr Row kRows[] = {CUDA_EMU_ATTRIBUTES(ROW)};
#undef ROW
    for (const Row& row : kRows) {
        if (row.number == which) return row.value;
    }
    return std::nullopt;
}

std::size_t size(cudaDeviceAttr which) { return static_cast<std::size_t>(attribute(which)); }

// A field that is not set here is 0, as its attribute is.
cudaDeviceProp properties_of(int index) {
    cudaDeviceProp p{};
    std::snprintf(p.name, sizeof p.name, "CPU emulator (not a GPU)");
    p.uuid.bytes[15] = static_cast<char>(index);
    p.pciDeviceID = index;
    p.totalGlobalMem = device_memory_bytes();
    p.totalConstMem = size(cudaDevAttrTotalConstantMemory);
    p.memPitch = size(cudaDevAttrMaxPitch);
    p.textureAlignment = size(cudaDevAttrTextureAlignment);
    p.texturePitchAlignment = size(cudaDevAttrTexturePitchAlignment);
    p.sharedMemPerBlock = size(cudaDevAttrMaxSharedMemoryPerBlock);
    p.sharedMemPerBlockOptin = size(cudaDevAttrMaxSharedMemoryPerBlockOptin);
    p.sharedMemPerMultiprocessor = size(cudaDevAttrMaxSharedMemoryPerMultiprocessor);
    p.reservedSharedMemPerBlock = size(cudaDevAttrReservedSharedMemoryPerBlock);
    p.major = attribute(cudaDevAttrComputeCapabilityMajor);
    p.multiProcessorCount = attribute(cudaDevAttrMultiProcessorCount);
    p.warpSize = attribute(cudaDevAttrWarpSize);
    p.regsPerBlock = attribute(cudaDevAttrMaxRegistersPerBlock);
    p.regsPerMultiprocessor = attribute(cudaDevAttrMaxRegistersPerMultiprocessor);
    p.maxThreadsPerBlock = attribute(cudaDevAttrMaxThreadsPerBlock);
    p.maxThreadsPerMultiProcessor = attribute(cudaDevAttrMaxThreadsPerMultiProcessor);
    p.maxBlocksPerMultiProcessor = attribute(cudaDevAttrMaxBlocksPerMultiprocessor);
    for (int axis = 0; axis < 3; ++axis) {
        p.maxThreadsDim[axis] =
            attribute(static_cast<cudaDeviceAttr>(cudaDevAttrMaxBlockDimX + axis));
        p.maxGridSize[axis] = attribute(static_cast<cudaDeviceAttr>(cudaDevAttrMaxGridDimX + axis));
    }
    p.clockRate = attribute(cudaDevAttrClockRate);
    p.singleToDoublePrecisionPerfRatio = attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio);
    p.deviceOverlap = attribute(cudaDevAttrGpuOverlap);
    p.asyncEngineCount = attribute(cudaDevAttrAsyncEngineCount);
    p.concurrentKernels = attribute(cudaDevAttrConcurrentKernels);
    p.streamPrioritiesSupported = attribute(cudaDevAttrStreamPrioritiesSupported);
    p.canMapHostMemory = attribute(cudaDevAttrCanMapHostMemory);
    p.unifiedAddressing = attribute(cudaDevAttrUnifiedAddressing);
    p.managedMemory = attribute(cudaDevAttrManagedMemory);
    p.concurrentManagedAccess = attribute(cudaDevAttrConcurrentManagedAccess);
    p.globalL1CacheSupported = attribute(cudaDevAttrGlobalL1CacheSupported);
    p.localL1CacheSupported = attribute(cudaDevAttrLocalL1CacheSupported);
    return p;
}

template <typename T>
cudaError_t answer(T* result, T value) {
    return query([&] {
        require(result != nullptr);
        *result = value;
    });
}

std::size_t& limit_of(cudaLimit limit) {
    require(limit >= cudaLimitStackSize && limit <= cudaLimitMallocHeapSize,
            cudaErrorUnsupportedLimit);
    return device().limits[limit];
}

cudaError_t set_peer_access(int peer, bool enabled) {
    return call([&] {
        require_device(peer);
        require(peer != current_device, cudaErrorPeerAccessUnsupported);
        const std::uint64_t bit = std::uint64_t{1} << static_cast<unsigned>(peer);
        require(((device().peers & bit) != 0) != enabled,
                enabled ? cudaErrorPeerAccessAlreadyEnabled : cudaErrorPeerAccessNotEnabled);
        device().peers ^= bit;
    });
}

}  // namespace

int cuda_emu::attribute(cudaDeviceAttr which) { return find_attribute(which).value_or(0); }

cudaError_t cudaGetDeviceCount(int* count) { return answer(count, settings().devices); }
cudaError_t cudaGetDevice(int* device) { return answer(device, current_device); }
cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* /*wanted*/) {
    return answer(device, 0);
}
cudaError_t cudaDriverGetVersion(int* version) { return answer(version, CUDART_VERSION); }
cudaError_t cudaRuntimeGetVersion(int* version) { return answer(version, CUDART_VERSION); }

cudaError_t cudaSetDevice(int device) {
    return query([&] {
        require_device(device);
        current_device = device;
    });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
    return query([&] {
        require(properties != nullptr);
        require_device(device);
        *properties = properties_of(device);
    });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
    return query([&] {
        require_device(device);
        const std::optional<int> found = find_attribute(attribute);
        require(value != nullptr && found);
        *value = attribute == cudaDevAttrPciDeviceId ? device : found.value_or(0);
    });
}

cudaError_t cudaDeviceGetPCIBusId(char* text, int length, int device) {
    return query([&] {
        require_device(device);
        require(text != nullptr && length > 0);
        std::snprintf(text, static_cast<std::size_t>(length), "0000:00:%02X.0",
                      static_cast<unsigned>(device));
    });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
    return call([&] {
        require(value != nullptr);
        *value = limit_of(limit);
    });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
    return call([&] { limit_of(limit) = value; });
}

cudaError_t cudaDeviceCanAccessPeer(int* possible, int device, int peer) {
    return query([&] {
        require_device(device);
        require_device(peer);
        require(possible != nullptr);
        *possible = device != peer ? 1 : 0;
    });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned /*flags*/) {
    return set_peer_access(peer, true);
}
cudaError_t cudaDeviceDisablePeerAccess(int peer) { return set_peer_access(peer, false); }

cudaError_t cudaDeviceSynchronize() {
    return call([] { synchronise(all_work_of(current_device), current_device); });
}

cudaError_t cudaDeviceReset() {
    return query([] {
        wait_on_host(all_work_of(current_device));
        collect_results(current_device);
        release_all(current_device);
        reset_variables(current_device);
        destroy_streams_and_events(current_device);
        device() = {};
    });
}
