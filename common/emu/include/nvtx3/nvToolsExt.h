// NVTX, by which a program names its phases for NVIDIA's profilers. As in a program that runs with
// no profiler, the calls do nothing.
#pragma once

#if !defined(CUDA_EMU_NVCC) && !defined(__clang_analyzer__)
#pragma GCC system_header  // as in cuda_runtime.h
#endif

#include <stddef.h>
#include <stdint.h>

#include "../cuda_emu/c_compatibility.h"

CUDA_EMU_C_BEGIN

#define NVTX_VERSION 3
#define NVTX_NO_PUSH_POP_TRACKING (-2)
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st* nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st* nvtxStringHandle_t;

typedef enum nvtxColorType_t { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;
typedef enum nvtxMessageType_t {
    NVTX_MESSAGE_UNKNOWN,
    NVTX_MESSAGE_TYPE_ASCII,
    NVTX_MESSAGE_TYPE_UNICODE,
    NVTX_MESSAGE_TYPE_REGISTERED
} nvtxMessageType_t;
typedef enum nvtxPayloadType_t {
    NVTX_PAYLOAD_UNKNOWN,
    NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
    NVTX_PAYLOAD_TYPE_INT64,
    NVTX_PAYLOAD_TYPE_DOUBLE,
    NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
    NVTX_PAYLOAD_TYPE_INT32,
    NVTX_PAYLOAD_TYPE_FLOAT
} nvtxPayloadType_t;

typedef union nvtxMessageValue_t {
    const char* ascii;
    const wchar_t* unicode;
    nvtxStringHandle_t registered;
} nvtxMessageValue_t;

typedef struct nvtxEventAttributes_v2 {
    uint16_t version, size;
    uint32_t category;
    int32_t colorType;
    uint32_t color;
    int32_t payloadType, reserved0;
    union payload_t {
        uint64_t ullValue;
        int64_t llValue;
        double dValue;
        uint32_t uiValue;
        int32_t iValue;
        float fValue;
    } payload;
    int32_t messageType;
    nvtxMessageValue_t message;
} nvtxEventAttributes_t;

#define CUDA_EMU_EVENTS(ending, Event)                                               \
    CUDA_EMU_INLINE void nvtxMark##ending(const Event*) {}                           \
    CUDA_EMU_INLINE nvtxRangeId_t nvtxRangeStart##ending(const Event*) { return 0; } \
    CUDA_EMU_INLINE int nvtxRangePush##ending(const Event*) { return NVTX_NO_PUSH_POP_TRACKING; }
#define CUDA_EMU_NAMES(ending, Letter)                                                          \
    CUDA_EMU_EVENTS(ending, Letter)                                                             \
    CUDA_EMU_INLINE void nvtxNameCategory##ending(uint32_t, const Letter*) {}                   \
    CUDA_EMU_INLINE void nvtxNameOsThread##ending(uint32_t, const Letter*) {}                   \
    CUDA_EMU_INLINE nvtxDomainHandle_t nvtxDomainCreate##ending(const Letter*) { return NULL; } \
    CUDA_EMU_INLINE void nvtxDomainNameCategory##ending(nvtxDomainHandle_t, uint32_t,           \
                                                        const Letter*) {}                       \
    CUDA_EMU_INLINE nvtxStringHandle_t nvtxDomainRegisterString##ending(nvtxDomainHandle_t,     \
                                                                        const Letter*) {        \
        return NULL;                                                                            \
    }
CUDA_EMU_EVENTS(Ex, nvtxEventAttributes_t)
CUDA_EMU_NAMES(A, char)
CUDA_EMU_NAMES(W, wchar_t)
#ifdef UNICODE
CUDA_EMU_NAMES(, wchar_t)
#else
CUDA_EMU_NAMES(, char)
#endif
#undef CUDA_EMU_NAMES
#undef CUDA_EMU_EVENTS

CUDA_EMU_INLINE void nvtxInitialize(const void*) {}
CUDA_EMU_INLINE void nvtxRangeEnd(nvtxRangeId_t) {}
CUDA_EMU_INLINE int nvtxRangePop(void) { return NVTX_NO_PUSH_POP_TRACKING; }

CUDA_EMU_INLINE void nvtxDomainMarkEx(nvtxDomainHandle_t, const nvtxEventAttributes_t*) {}
CUDA_EMU_INLINE nvtxRangeId_t nvtxDomainRangeStartEx(nvtxDomainHandle_t,
                                                     const nvtxEventAttributes_t*) {
    return 0;
}
CUDA_EMU_INLINE void nvtxDomainRangeEnd(nvtxDomainHandle_t, nvtxRangeId_t) {}
CUDA_EMU_INLINE int nvtxDomainRangePushEx(nvtxDomainHandle_t, const nvtxEventAttributes_t*) {
    return NVTX_NO_PUSH_POP_TRACKING;
}
CUDA_EMU_INLINE int nvtxDomainRangePop(nvtxDomainHandle_t) { return NVTX_NO_PUSH_POP_TRACKING; }
CUDA_EMU_INLINE void nvtxDomainDestroy(nvtxDomainHandle_t) {}

CUDA_EMU_C_END
