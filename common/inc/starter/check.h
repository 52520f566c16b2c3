// STARTER_CHECK(call) throws if a CUDA call fails, saying where, why and what to do next.
#pragma once

#include <cuda_runtime.h>

#include <cstdlib>
#include <initializer_list>
#include <string>

#include "advice.h"
#include "errors.h"
#include "text.h"

// The architectures of the file being compiled. They differ from file to file, so they are read
// where the macro is used and never inside an inline function, which must be the same everywhere.
#ifdef __CUDA_ARCH_LIST__
#define STARTER_BUILT_ARCHITECTURES __CUDA_ARCH_LIST__
#else
#define STARTER_BUILT_ARCHITECTURES
#endif
#define STARTER_CALL_SITE(text)                                     \
    ::starter::CallSite {                                           \
        (text), __FILE__, __LINE__, { STARTER_BUILT_ARCHITECTURES } \
    }

#define STARTER_CHECK(...) ::starter::check((__VA_ARGS__), STARTER_CALL_SITE(#__VA_ARGS__))

namespace starter {

#ifdef CUDA_STARTER_EMULATOR
inline constexpr bool kEmulated = true;
#else
inline constexpr bool kEmulated = false;
#endif

struct CallSite {
    const char* call;
    const char* file;
    int line;
    std::initializer_list<int> architectures;  // 900 for sm_90
};

// Any of these calls may fail on a broken machine, which leaves that fact unknown.
inline ErrorFacts gather_error_facts(cudaError_t status, const CallSite& site) {
    ErrorFacts facts;
    facts.code = static_cast<int>(status);
    facts.runtime_version = CUDART_VERSION;
    cudaDriverGetVersion(&facts.driver_version);
    int device = 0;
    cudaDeviceProp properties{};
    if (cudaGetDevice(&device) == cudaSuccess &&
        cudaGetDeviceProperties(&properties, device) == cudaSuccess) {
        facts.device_sm = properties.major * 10 + properties.minor;
    }
    for (const int architecture : site.architectures) facts.built_sms.push_back(architecture / 10);
    if (const char* visible = std::getenv("CUDA_VISIBLE_DEVICES")) facts.visible_devices = visible;
    return facts;
}

inline std::string describe_error(cudaError_t status, const CallSite& site) {
    const Advice advice =
        advise(gather_error_facts(status, site))
            .value_or(Advice{cudaGetErrorString(status),
                             "run `make doctor` or cudaDoctor, then `make sanitize`"});
    return format("CUDA error at %s:%d code=%d(%s) \"%s\"\n  Likely cause: %s.\n  Next step: %s.",
                  site.file, site.line, static_cast<int>(status), cudaGetErrorName(status),
                  site.call, advice.cause.c_str(), advice.next_step.c_str());
}

inline void check(cudaError_t status, const CallSite& site) {
    if (status != cudaSuccess) throw Failure(describe_error(status, site));
}

}  // namespace starter
