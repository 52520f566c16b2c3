// The types and constants of the runtime API, with the toolkit's numbers.
#pragma once

#include "attribute_table.h"
#include "c_compatibility.h"
#include "error_table.h"

#define CUDART_VERSION 13000
#define __CUDART_API_VERSION CUDART_VERSION

// The toolkit's include guards. Helper headers test them to learn what has been declared.
#define __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_API_H__
#define __DRIVER_TYPES_H__
#define __VECTOR_TYPES_H__
#define __VECTOR_FUNCTIONS_H__

CUDA_EMU_C_BEGIN

#define CUDA_EMU_ROW(name, code, text) cudaError##name = (code),
typedef enum cudaError CUDA_EMU_OF_INT {
    cudaSuccess = 0,
    CUDA_EMU_ERRORS(CUDA_EMU_ROW) cudaErrorApiFailureBase = 10000
} cudaError;
#undef CUDA_EMU_ROW
typedef cudaError cudaError_t;

#define CUDA_EMU_ROW(name, number, value) cudaDevAttr##name = (number),
typedef enum cudaDeviceAttr CUDA_EMU_OF_INT { CUDA_EMU_ATTRIBUTES(CUDA_EMU_ROW) } cudaDeviceAttr;
#undef CUDA_EMU_ROW

typedef enum cudaMemcpyKind CUDA_EMU_OF_INT {
    cudaMemcpyHostToHost,
    cudaMemcpyHostToDevice,
    cudaMemcpyDeviceToHost,
    cudaMemcpyDeviceToDevice,
    cudaMemcpyDefault
} cudaMemcpyKind;
typedef enum cudaMemoryType {
    cudaMemoryTypeUnregistered,
    cudaMemoryTypeHost,
    cudaMemoryTypeDevice,
    cudaMemoryTypeManaged
} cudaMemoryType;
typedef enum cudaComputeMode {
    cudaComputeModeDefault,
    cudaComputeModeExclusive,
    cudaComputeModeProhibited,
    cudaComputeModeExclusiveProcess
} cudaComputeMode;
typedef enum cudaRoundMode {
    cudaRoundNearest,
    cudaRoundZero,
    cudaRoundPosInf,
    cudaRoundMinInf
} cudaRoundMode;
typedef enum cudaFuncCache {
    cudaFuncCachePreferNone,
    cudaFuncCachePreferShared,
    cudaFuncCachePreferL1,
    cudaFuncCachePreferEqual
} cudaFuncCache;
typedef enum cudaFuncAttribute {
    cudaFuncAttributeMaxDynamicSharedMemorySize = 8,
    cudaFuncAttributePreferredSharedMemoryCarveout
} cudaFuncAttribute;
typedef enum cudaSharedCarveout {
    cudaSharedmemCarveoutDefault = -1,
    cudaSharedmemCarveoutMaxL1 = 0,
    cudaSharedmemCarveoutMaxShared = 100
} cudaSharedCarveout;
typedef enum cudaSharedMemConfig {
    cudaSharedMemBankSizeDefault,
    cudaSharedMemBankSizeFourByte,
    cudaSharedMemBankSizeEightByte
} cudaSharedMemConfig;
typedef enum cudaLimit CUDA_EMU_OF_INT {
    cudaLimitStackSize,
    cudaLimitPrintfFifoSize,
    cudaLimitMallocHeapSize,
    cudaLimitDevRuntimeSyncDepth,
    cudaLimitDevRuntimePendingLaunchCount,
    cudaLimitMaxL2FetchGranularity,
    cudaLimitPersistingL2CacheSize
} cudaLimit;
typedef enum cudaDeviceP2PAttr CUDA_EMU_OF_INT {
    cudaDevP2PAttrPerformanceRank = 1,
    cudaDevP2PAttrAccessSupported,
    cudaDevP2PAttrNativeAtomicSupported,
    cudaDevP2PAttrCudaArrayAccessSupported
} cudaDeviceP2PAttr;
typedef enum cudaMemoryAdvise {
    cudaMemAdviseSetReadMostly = 1,
    cudaMemAdviseUnsetReadMostly,
    cudaMemAdviseSetPreferredLocation,
    cudaMemAdviseUnsetPreferredLocation,
    cudaMemAdviseSetAccessedBy,
    cudaMemAdviseUnsetAccessedBy
} cudaMemoryAdvise;
typedef enum cudaMemLocationType {
    cudaMemLocationTypeInvalid,
    cudaMemLocationTypeDevice,
    cudaMemLocationTypeHost
} cudaMemLocationType;

typedef struct CUstream_st* cudaStream_t;
typedef struct CUevent_st* cudaEvent_t;
typedef void (*cudaHostFn_t)(void* data);
typedef void (*cudaStreamCallback_t)(cudaStream_t stream, cudaError_t status, void* data);

#define cudaStreamLegacy CUDA_EMU_HANDLE(cudaStream_t, 1)
#define cudaStreamPerThread CUDA_EMU_HANDLE(cudaStream_t, 2)
#define cudaStreamDefault 0
#define cudaStreamNonBlocking 1
#define cudaEventDefault 0
#define cudaEventBlockingSync 1
#define cudaEventDisableTiming 2
#define cudaEventInterprocess 4
#define cudaEventRecordDefault 0
#define cudaEventWaitDefault 0
#define cudaPeerAccessDefault 0
#define cudaHostAllocDefault 0
#define cudaHostAllocPortable 1
#define cudaHostAllocMapped 2
#define cudaHostAllocWriteCombined 4
#define cudaHostRegisterDefault 0
#define cudaHostRegisterPortable 1
#define cudaHostRegisterMapped 2
#define cudaMemAttachGlobal 1
#define cudaMemAttachHost 2
#define cudaMemAttachSingle 4
#define cudaDeviceScheduleAuto 0
#define cudaDeviceScheduleSpin 1
#define cudaDeviceScheduleYield 2
#define cudaDeviceScheduleBlockingSync 4
#define cudaDeviceBlockingSync cudaDeviceScheduleBlockingSync
#define cudaDeviceScheduleMask 7
#define cudaDeviceMapHost 8
#define cudaDeviceLmemResizeToMax 16
#define cudaDeviceSyncMemops 128
#define cudaDeviceMask 255
#define cudaCpuDeviceId (-1)
#define cudaInvalidDeviceId (-2)

typedef struct cudaUUID_t {
    char bytes[16];
} cudaUUID_t;

// It keeps the fields that CUDA 13 removed, because most tutorials are older.
typedef struct cudaDeviceProp {
    char name[256];
    cudaUUID_t uuid;
    char luid[8];
    unsigned luidDeviceNodeMask;
    size_t totalGlobalMem, totalConstMem, memPitch, textureAlignment, texturePitchAlignment,
        surfaceAlignment;
    size_t sharedMemPerBlock, sharedMemPerBlockOptin, sharedMemPerMultiprocessor,
        reservedSharedMemPerBlock;
    int major, minor, multiProcessorCount, warpSize, regsPerBlock, regsPerMultiprocessor;
    int maxThreadsPerBlock, maxThreadsPerMultiProcessor, maxBlocksPerMultiProcessor,
        maxThreadsDim[3], maxGridSize[3];
    int clockRate, memoryClockRate, memoryBusWidth, l2CacheSize, singleToDoublePrecisionPerfRatio;
    int maxTexture1D, maxTexture2D[2], maxTexture3D[3], maxTexture1DLayered[2],
        maxTexture2DLayered[3];
    int maxTexture1DLinear, maxTexture2DLinear[3], maxTexture2DGather[2], maxTexture3DAlt[3];
    int maxTexture1DMipmap, maxTexture2DMipmap[2], maxTextureCubemap, maxTextureCubemapLayered[2];
    int maxSurface1D, maxSurface2D[2], maxSurface3D[3], maxSurface1DLayered[2],
        maxSurface2DLayered[3];
    int maxSurfaceCubemap, maxSurfaceCubemapLayered[2];
    int pciBusID, pciDeviceID, pciDomainID, tccDriver, integrated, isMultiGpuBoard, ECCEnabled,
        computeMode;
    int deviceOverlap, asyncEngineCount, concurrentKernels, kernelExecTimeoutEnabled,
        streamPrioritiesSupported;
    int canMapHostMemory, unifiedAddressing, managedMemory, concurrentManagedAccess,
        pageableMemoryAccess;
    int globalL1CacheSupported, localL1CacheSupported, computePreemptionSupported,
        cooperativeLaunch;
    int persistingL2CacheMaxSize, accessPolicyMaxWindowSize, memoryPoolsSupported, clusterLaunch;
    int hostRegisterSupported, hostRegisterReadOnlySupported, canUseHostPointerForRegisteredMem;
    int hostNativeAtomicSupported, pageableMemoryAccessUsesHostPageTables,
        directManagedMemAccessFromHost;
    int cooperativeMultiDeviceLaunch, multiGpuBoardGroupID, ipcEventSupported,
        gpuDirectRDMASupported;
    int sparseCudaArraySupported, deferredMappingCudaArraySupported, unifiedFunctionPointers,
        mpsEnabled;
} cudaDeviceProp;

typedef struct cudaPointerAttributes {
    cudaMemoryType type;
    int device;
    void* devicePointer;
    void* hostPointer;
} cudaPointerAttributes;

typedef struct cudaMemLocation {
    cudaMemLocationType type;
    int id;
} cudaMemLocation;

CUDA_EMU_C_END
