// The runtime's error codes and the emulated device's attributes, each listed once.
#pragma once

// ROW(name after cudaError, code, what cudaGetErrorString gives)
#define CUDA_EMU_ERRORS(ROW)                                                                       \
    ROW(InvalidValue, 1, "invalid argument")                                                       \
    ROW(MemoryAllocation, 2, "out of memory")                                                      \
    ROW(InitializationError, 3, "initialization error")                                            \
    ROW(CudartUnloading, 4, "driver shutting down")                                                \
    ROW(InvalidConfiguration, 9, "invalid configuration argument")                                 \
    ROW(InvalidPitchValue, 12, "invalid pitch argument")                                           \
    ROW(InvalidSymbol, 13, "invalid device symbol")                                                \
    ROW(InvalidDevicePointer, 17, "invalid device pointer")                                        \
    ROW(InvalidMemcpyDirection, 21, "invalid copy direction for memcpy")                           \
    ROW(StubLibrary, 34, "CUDA driver is a stub library")                                          \
    ROW(InsufficientDriver, 35, "CUDA driver version is insufficient for CUDA runtime version")    \
    ROW(DevicesUnavailable, 46, "CUDA-capable device(s) is/are busy or unavailable")               \
    ROW(MissingConfiguration, 52, "__global__ function call is not configured")                    \
    ROW(InvalidDeviceFunction, 98, "invalid device function")                                      \
    ROW(NoDevice, 100, "no CUDA-capable device is detected")                                       \
    ROW(InvalidDevice, 101, "invalid device ordinal")                                              \
    ROW(NoKernelImageForDevice, 209, "no kernel image is available for execution on the device")   \
    ROW(ECCUncorrectable, 214, "uncorrectable ECC error encountered")                              \
    ROW(UnsupportedLimit, 215, "limit is not supported on this architecture")                      \
    ROW(PeerAccessUnsupported, 217, "peer access is not supported between these two devices")      \
    ROW(InvalidResourceHandle, 400, "invalid resource handle")                                     \
    ROW(NotReady, 600, "device not ready")                                                         \
    ROW(IllegalAddress, 700, "an illegal memory access was encountered")                           \
    ROW(LaunchOutOfResources, 701, "too many resources requested for launch")                      \
    ROW(LaunchTimeout, 702, "the launch timed out and was terminated")                             \
    ROW(PeerAccessAlreadyEnabled, 704, "peer access is already enabled")                           \
    ROW(PeerAccessNotEnabled, 705, "peer access has not been enabled")                             \
    ROW(Assert, 710, "device-side assert triggered")                                               \
    ROW(HostMemoryAlreadyRegistered, 712,                                                          \
        "part or all of the requested memory range is already mapped")                             \
    ROW(HostMemoryNotRegistered, 713, "pointer does not correspond to a registered memory region") \
    ROW(IllegalInstruction, 715, "an illegal instruction was encountered")                         \
    ROW(MisalignedAddress, 716, "misaligned address")                                              \
    ROW(LaunchFailure, 719, "unspecified launch failure")                                          \
    ROW(NotPermitted, 800, "operation not permitted")                                              \
    ROW(NotSupported, 801, "operation not supported")                                              \
    ROW(Unknown, 999, "unknown error")

// ROW(name after cudaDevAttr, number, value). The limits are those of compute capability 9.0. The
// clock is that of clock64(), which counts nanoseconds. What is not emulated is 0.
#define CUDA_EMU_ATTRIBUTES(ROW)                      \
    ROW(MaxThreadsPerBlock, 1, 1024)                  \
    ROW(MaxBlockDimX, 2, 1024)                        \
    ROW(MaxBlockDimY, 3, 1024)                        \
    ROW(MaxBlockDimZ, 4, 64)                          \
    ROW(MaxGridDimX, 5, 2147483647)                   \
    ROW(MaxGridDimY, 6, 65535)                        \
    ROW(MaxGridDimZ, 7, 65535)                        \
    ROW(MaxSharedMemoryPerBlock, 8, 49152)            \
    ROW(TotalConstantMemory, 9, 65536)                \
    ROW(WarpSize, 10, 32)                             \
    ROW(MaxPitch, 11, 2147483647)                     \
    ROW(MaxRegistersPerBlock, 12, 65536)              \
    ROW(ClockRate, 13, 1000000)                       \
    ROW(TextureAlignment, 14, 512)                    \
    ROW(GpuOverlap, 15, 1)                            \
    ROW(MultiProcessorCount, 16, 4)                   \
    ROW(KernelExecTimeout, 17, 0)                     \
    ROW(Integrated, 18, 0)                            \
    ROW(CanMapHostMemory, 19, 1)                      \
    ROW(ComputeMode, 20, 0)                           \
    ROW(MaxTexture1DWidth, 21, 0)                     \
    ROW(MaxTexture2DWidth, 22, 0)                     \
    ROW(MaxTexture2DHeight, 23, 0)                    \
    ROW(MaxTexture3DWidth, 24, 0)                     \
    ROW(MaxTexture3DHeight, 25, 0)                    \
    ROW(MaxTexture3DDepth, 26, 0)                     \
    ROW(MaxTexture2DLayeredWidth, 27, 0)              \
    ROW(MaxTexture2DLayeredHeight, 28, 0)             \
    ROW(MaxTexture2DLayeredLayers, 29, 0)             \
    ROW(SurfaceAlignment, 30, 0)                      \
    ROW(ConcurrentKernels, 31, 1)                     \
    ROW(EccEnabled, 32, 0)                            \
    ROW(PciBusId, 33, 0)                              \
    ROW(PciDeviceId, 34, 0)                           \
    ROW(TccDriver, 35, 0)                             \
    ROW(MemoryClockRate, 36, 0)                       \
    ROW(GlobalMemoryBusWidth, 37, 0)                  \
    ROW(L2CacheSize, 38, 0)                           \
    ROW(MaxThreadsPerMultiProcessor, 39, 2048)        \
    ROW(AsyncEngineCount, 40, 1)                      \
    ROW(UnifiedAddressing, 41, 1)                     \
    ROW(MaxTexture1DLayeredWidth, 42, 0)              \
    ROW(MaxTexture1DLayeredLayers, 43, 0)             \
    ROW(PciDomainId, 50, 0)                           \
    ROW(TexturePitchAlignment, 51, 32)                \
    ROW(ComputeCapabilityMajor, 75, 9)                \
    ROW(ComputeCapabilityMinor, 76, 0)                \
    ROW(StreamPrioritiesSupported, 78, 1)             \
    ROW(GlobalL1CacheSupported, 79, 1)                \
    ROW(LocalL1CacheSupported, 80, 1)                 \
    ROW(MaxSharedMemoryPerMultiprocessor, 81, 233472) \
    ROW(MaxRegistersPerMultiprocessor, 82, 65536)     \
    ROW(ManagedMemory, 83, 1)                         \
    ROW(IsMultiGpuBoard, 84, 0)                       \
    ROW(HostNativeAtomicSupported, 86, 0)             \
    ROW(SingleToDoublePrecisionPerfRatio, 87, 2)      \
    ROW(PageableMemoryAccess, 88, 0)                  \
    ROW(ConcurrentManagedAccess, 89, 1)               \
    ROW(ComputePreemptionSupported, 90, 0)            \
    ROW(CanUseHostPointerForRegisteredMem, 91, 1)     \
    ROW(CooperativeLaunch, 95, 0)                     \
    ROW(MaxSharedMemoryPerBlockOptin, 97, 232448)     \
    ROW(HostRegisterSupported, 99, 1)                 \
    ROW(MaxBlocksPerMultiprocessor, 106, 32)          \
    ROW(ReservedSharedMemoryPerBlock, 111, 1024)      \
    ROW(MemoryPoolsSupported, 115, 1)                 \
    ROW(ClusterLaunch, 120, 0)
