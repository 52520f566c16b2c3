// The runtime API: choosing devices and asking about them.
#include <cstddef>
#include <cstdio>
#include <iterator>
#include <optional>

#include "../memory/variables.h"
#include "../queue/capture.h"
#include "../tools/checks/managed_memory.h"
#include "call.h"
#include "hints.h"
#include "launch.h"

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

// An int of cudaDeviceProp, or an array of them, whose attributes have consecutive numbers.
struct Field {
    std::size_t offset;
    std::size_t bytes;
    int first_attribute;
};
#define FIELD(name, first) \
    {offsetof(cudaDeviceProp, name), sizeof(cudaDeviceProp::name), cudaDevAttr##first}
constexpr Field kFields[] = {
    FIELD(major, ComputeCapabilityMajor),
    FIELD(multiProcessorCount, MultiProcessorCount),
    FIELD(warpSize, WarpSize),
    FIELD(regsPerBlock, MaxRegistersPerBlock),
    FIELD(regsPerMultiprocessor, MaxRegistersPerMultiprocessor),
    FIELD(maxThreadsPerBlock, MaxThreadsPerBlock),
    FIELD(maxThreadsPerMultiProcessor, MaxThreadsPerMultiProcessor),
    FIELD(maxBlocksPerMultiProcessor, MaxBlocksPerMultiprocessor),
    FIELD(maxThreadsDim, MaxBlockDimX),
    FIELD(maxGridSize, MaxGridDimX),
    FIELD(clockRate, ClockRate),
    FIELD(singleToDoublePrecisionPerfRatio, SingleToDoublePrecisionPerfRatio),
    FIELD(maxTexture1D, MaxTexture1DWidth),
    FIELD(maxTexture2D, MaxTexture2DWidth),
    FIELD(maxTexture3D, MaxTexture3DWidth),
    FIELD(maxTexture1DLayered, MaxTexture1DLayeredWidth),
    FIELD(maxTexture2DLayered, MaxTexture2DLayeredWidth),
    FIELD(maxTexture1DLinear, MaxTexture1DLinearWidth),
    FIELD(maxTexture2DLinear, MaxTexture2DLinearWidth),
    FIELD(maxTexture2DGather, MaxTexture2DGatherWidth),
    FIELD(maxTexture3DAlt, MaxTexture3DWidthAlt),
    FIELD(maxTextureCubemap, MaxTextureCubemapWidth),
    FIELD(maxTextureCubemapLayered, MaxTextureCubemapLayeredWidth),
    FIELD(maxSurface1D, MaxSurface1DWidth),
    FIELD(maxSurface2D, MaxSurface2DWidth),
    FIELD(maxSurface3D, MaxSurface3DWidth),
    FIELD(maxSurface1DLayered, MaxSurface1DLayeredWidth),
    FIELD(maxSurface2DLayered, MaxSurface2DLayeredWidth),
    FIELD(maxSurfaceCubemap, MaxSurfaceCubemapWidth),
    FIELD(maxSurfaceCubemapLayered, MaxSurfaceCubemapLayeredWidth),
    FIELD(deviceOverlap, GpuOverlap),
    FIELD(asyncEngineCount, AsyncEngineCount),
    FIELD(concurrentKernels, ConcurrentKernels),
    FIELD(streamPrioritiesSupported, StreamPrioritiesSupported),
    FIELD(canMapHostMemory, CanMapHostMemory),
    FIELD(unifiedAddressing, UnifiedAddressing),
    FIELD(managedMemory, ManagedMemory),
    FIELD(concurrentManagedAccess, ConcurrentManagedAccess),
    FIELD(globalL1CacheSupported, GlobalL1CacheSupported),
    FIELD(localL1CacheSupported, LocalL1CacheSupported),
    FIELD(cooperativeLaunch, CooperativeLaunch),
    FIELD(l2CacheSize, L2CacheSize),
    FIELD(persistingL2CacheMaxSize, MaxPersistingL2CacheSize),
    FIELD(accessPolicyMaxWindowSize, MaxAccessPolicyWindowSize),
    FIELD(memoryPoolsSupported, MemoryPoolsSupported),
    FIELD(hostRegisterSupported, HostRegisterSupported),
    FIELD(canUseHostPointerForRegisteredMem, CanUseHostPointerForRegisteredMem),
};
#undef FIELD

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
    p.surfaceAlignment = size(cudaDevAttrSurfaceAlignment);
    p.sharedMemPerBlock = size(cudaDevAttrMaxSharedMemoryPerBlock);
    p.sharedMemPerBlockOptin = size(cudaDevAttrMaxSharedMemoryPerBlockOptin);
    p.sharedMemPerMultiprocessor = size(cudaDevAttrMaxSharedMemoryPerMultiprocessor);
    p.reservedSharedMemPerBlock = size(cudaDevAttrReservedSharedMemoryPerBlock);
    for (const Field& field : kFields) {
        int* values = reinterpret_cast<int*>(reinterpret_cast<char*>(&p) + field.offset);
        for (int i = 0; i * sizeof(int) < field.bytes; ++i)
            values[i] = attribute(static_cast<cudaDeviceAttr>(field.first_attribute + i));
    }
    return p;
}

template <typename T>
cudaError_t answer(T* result, T value) {
    return query([&] {
        require(result != nullptr);
        *result = value;
    });
}

// The depth of waits in kernels went with the waits themselves, in CUDA 12.
std::size_t& limit_of(cudaLimit limit) {
    require(limit >= 0 && limit < static_cast<int>(std::size(device().limits)) &&
                limit != cudaLimitDevRuntimeSyncDepth,
            cudaErrorUnsupportedLimit);
    return device().limits[limit];
}

cudaError_t set_peer_access(int peer, bool enabled) {
    return call([&] {
        observe_device_change();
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
        if (attribute == cudaDevAttrConcurrentManagedAccess) trust_with_managed_memory();
        if (attribute == cudaDevAttrMaxSharedMemoryPerBlockOptin) trust_with_shared_memory();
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
    return call([&] {
        limit_of(limit) = value;
        observe_device_change();
    });
}

cudaError_t cudaDeviceCanAccessPeer(int* possible, int device, int peer) {
    return query([&] {
        require_device(device);
        require_device(peer);
        require(possible != nullptr);
        *possible = device != peer ? 1 : 0;
    });
}

cudaError_t cudaDeviceGetP2PAttribute(int* value, cudaDeviceP2PAttr attribute, int device,
                                      int peer) {
    return query([&] {
        require_device(device);
        require_device(peer);
        require(device != peer, cudaErrorInvalidDevice);
        require(value != nullptr && attribute >= cudaDevP2PAttrPerformanceRank &&
                attribute <= cudaDevP2PAttrCudaArrayAccessSupported);
        *value = attribute == cudaDevP2PAttrAccessSupported ||
                         attribute == cudaDevP2PAttrNativeAtomicSupported
                     ? 1
                     : 0;
    });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned /*flags*/) {
    return set_peer_access(peer, true);
}
cudaError_t cudaDeviceDisablePeerAccess(int peer) { return set_peer_access(peer, false); }

cudaError_t cudaDeviceSynchronize() {
    return call([] {
        refuse_wait_during_capture("cudaDeviceSynchronize");
        synchronise(all_work_of(current_device), current_device);
    });
}

cudaError_t cudaDeviceReset() {
    return query([] {
        wait_on_host(all_work_of(current_device));
        collect_results(current_device);
        release_all(current_device);
        reset_variables(current_device);
        destroy_streams_and_events(current_device);
        forget_hints(current_device);
        device() = {};
    });
}
