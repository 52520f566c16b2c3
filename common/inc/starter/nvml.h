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
inline constexpr LibraryFunction<unsigned, Device*> device_by_index{
    "nvmlDeviceGetHandleByIndex_v2"};
inline constexpr LibraryFunction<unsigned*> device_count{"nvmlDeviceGetCount_v2"};
inline constexpr LibraryFunction<char*, unsigned> driver_version{"nvmlSystemGetDriverVersion"};
inline constexpr LibraryFunction<Device, unsigned*, unsigned*> mig_mode{"nvmlDeviceGetMigMode"};
inline constexpr LibraryFunction<Device, unsigned long long*> slowdown_reasons{
    "nvmlDeviceGetCurrentClocksThrottleReasons"};
inline constexpr DeviceQuery link_generation{"nvmlDeviceGetCurrPcieLinkGeneration"};
inline constexpr DeviceQuery link_width{"nvmlDeviceGetCurrPcieLinkWidth"};
inline constexpr DeviceQuery max_link_generation{"nvmlDeviceGetMaxPcieLinkGeneration"};
inline constexpr DeviceQuery max_link_width{"nvmlDeviceGetMaxPcieLinkWidth"};
// Its result is a struct of one unsigned, which is 1 where NVLink-C2C joins the GPU to the CPU.
inline constexpr DeviceQuery c2c_enabled{"nvmlDeviceGetC2cModeInfoV"};

inline constexpr int kGpuIsLost = 15;
inline constexpr int kVersionMismatch = 18;
inline constexpr unsigned long long kHardwareSlowdown = 0x08;
inline constexpr unsigned long long kDriverThermalSlowdown = 0x20;
inline constexpr unsigned long long kHardwareThermalSlowdown = 0x40;
inline constexpr unsigned long long kPowerBrake = 0x80;

}  // namespace starter::nvml
