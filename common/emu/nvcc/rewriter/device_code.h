// What changes inside the body of a kernel or a __device__ function.
#pragma once

#include <cstddef>
#include <string>

#include "declarations.h"
#include "edits.h"
#include "kernel_traits.h"
#include "own_names.h"
#include "unsupported.h"
#include "volatile_memory.h"

namespace rewriter {

// The outermost device function around the token being read.
struct DeviceFunction {
    std::size_t end = 0;         // its `}`
    std::size_t parameters = 0;  // its `(`
    std::size_t unmarked_until = 0;
    KernelTraits traits;
    bool also_on_host = false;
    std::string kernel_name;  // empty for a __device__ function
    Names volatile_names;
};

// Thrust has functions of its own with such names.
inline bool calls_library(const Outline& outline, std::size_t i) {
    const Source& source = outline.source;
    if (source[i].in_system_header && source[i].is_any({"malloc", "free"})) return false;
    return source[i + 1].is("(") && !is_users_own(outline, i);
}

// Sends a call of the C library to the device's version.
inline void redirect_call(const Source& source, std::size_t i, Edits& edits) {
    edits.erase(start_of_qualifiers(source, i), i);
    edits.replace(
        source[i],
        "cuda_emu_" + std::string(source[i].text.substr(source[i].text.find_first_not_of('_'))));
}

// MinGW's assert leaves out the function's name, and under UNICODE its strings are wide.
inline void redirect_mingw_assert(const Source& source, std::size_t name,
                                  const DeviceFunction& function, Edits& edits) {
    const std::size_t close = source[name + 1].partner;
    edits.replace(source[name], "cuda_emu_assert_fail");
    for (std::size_t i = name + 2; i < close; ++i) {
        if (source[i].is("L")) edits.erase(i, i + 1);
    }
    edits.insert_before(source[close], function.kernel_name.empty() ? ", __PRETTY_FUNCTION__"
                                                                    : ", cuda_emu_signature");
}

// `delete[] p` becomes `delete[] deleted(p)`, so that the heap has room for its bytes again.
inline void announce_delete(const Source& source, std::size_t keyword, Edits& edits) {
    const std::size_t first = source[keyword + 1].is("[") ? source.after(keyword + 1) : keyword + 1;
    const std::size_t end = end_of_expression(source, first);
    if (end == first || !source[end].is(";")) return;
    edits.insert_after(source[first - 1], " ::cuda_emu::deleted(");
    edits.insert_before(source[end], ")");
}

// See cuda_emu/device_runtime.h.
inline bool is_of_device_runtime(const Token& token) {
    return starts_with(token.text, "cuda") &&
           token.is_any({"cudaGetLastError", "cudaPeekAtLastError", "cudaGetDevice",
                         "cudaGetDeviceCount", "cudaDeviceGetAttribute",
                         "cudaStreamCreateWithFlags", "cudaStreamDestroy", "cudaStreamWaitEvent",
                         "cudaEventCreateWithFlags", "cudaEventDestroy", "cudaEventRecord",
                         "cudaMemcpyAsync", "cudaMemsetAsync", "cudaMalloc", "cudaFree"});
}

inline void rewrite_device_word(const Outline& outline, std::size_t i, DeviceFunction& function,
                                Edits& edits) {
    const Source& source = outline.source;
    const Token& token = source[i];
    const std::string position = std::to_string(i);  // tells apart two calls on one line
    if (token.is("printf") && calls_library(outline, i)) {
        redirect_call(source, i, edits);
        edits.insert_after(source[i + 1], position + ", ");
    } else if (token.is_any({"malloc", "free", "clock", "__assert_fail", "__assert_rtn"}) ||
               is_of_device_runtime(token)) {
        if (calls_library(outline, i)) redirect_call(source, i, edits);
    } else if (token.is_any({"_assert", "_wassert"}) && calls_library(outline, i)) {
        redirect_mingw_assert(source, i, function, edits);
    } else if (token.is("cudaDeviceSynchronize") && !function.also_on_host &&
               calls_library(outline, i)) {
        fail(token,
             "CUDA 12 removed cudaDeviceSynchronize() from kernels, so nvcc refuses this too. Move "
             "the work that needs the children's results to a kernel of its own, and launch that "
             "with <<<grid, block, 0, cudaStreamTailLaunch>>>");
    } else if (token.is_any({"__syncthreads", "__activemask"}) && source[i + 1].is("(") &&
               source[i + 2].is(")")) {
        edits.insert_after(source[i + 1], position);
    } else if (token.is("new") && !source[i + 1].is("(") && !source[i - 1].is("operator")) {
        edits.insert_after(token, " (::cuda_emu::Heap{})");
    } else if (token.is("delete") && !source[i - 1].is_any({"operator", "="})) {
        announce_delete(source, i, edits);
    } else if (!function.kernel_name.empty() && token.is_any({"__func__", "__FUNCTION__"})) {
        edits.replace(token, '"' + function.kernel_name + '"');
    } else if (!function.kernel_name.empty() && token.is("__PRETTY_FUNCTION__")) {
        edits.replace(token, "cuda_emu_signature");
    } else if (function.volatile_names.count(token.text) != 0) {
        keep_lanes_in_step(source, i, edits);
    }
}

}  // namespace rewriter
