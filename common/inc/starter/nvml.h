// The few functions of NVML, the driver's management library, that are used here. They are declared
// by hand because many toolkits lack nvml.h, and a test compares them with that header.
#pragma once

#include "shared_library.h"

namespace starter::nvml {

#ifdef _WIN32
inline constexpr const char* kLibrary = "nvml.dll";
#else
inline constexpr const char* kLibrary = "libnvidia-ml.so.1";
#endif

using Device = struct DeviceHandle*;
using DeviceQuery = LibraryFunction<Device, unsigned*>;

inline constexpr LibraryFunction<> init{"nvmlInit_v2"};
inline constexpr LibraryFunction<const char*, Device*> device_by_bus_id{
    "nvmlDeviceGetHandleByPciBusId_v2"};
inline constexpr DeviceQuery link_generation{"nvmlDeviceGetCurrPcieLinkGeneration"};
inline constexpr DeviceQuery link_width{"nvmlDeviceGetCurrPcieLinkWidth"};
inline constexpr DeviceQuery max_link_generation{"nvmlDeviceGetMaxPcieLinkGeneration"};
inline constexpr DeviceQuery max_link_width{"nvmlDeviceGetMaxPcieLinkWidth"};
// Its result is a struct of one unsigned, which is 1 where NVLink-C2C joins the GPU to the CPU.
inline constexpr DeviceQuery c2c_enabled{"nvmlDeviceGetC2cModeInfoV"};

}  // namespace starter::nvml
