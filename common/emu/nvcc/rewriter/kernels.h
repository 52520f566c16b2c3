// A kernel's body becomes a lambda, which captures the parameters and which the runtime calls once
// for each thread. The kernel stays a function, and tells the runtime its own address and type, by
// which calls such as cudaLaunchKernel find it.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "device_code.h"
#include "parameters.h"

namespace rewriter {

// "<T, N>" for a template. A parameter that has no name gets one.
inline std::string own_template_arguments(const Source& source, const Declaration& kernel,
                                          std::size_t keyword, Edits& edits) {
    std::size_t head = kernel.first;
    while (head < keyword && !source[head].is("template")) head = source.after(head);
    if (head >= keyword || !source[head + 1].is("<")) return "";
    std::string arguments;
    for (const Parameter& parameter : read_parameters(source, head + 1, keyword)) {
        std::string name(source[parameter.name].text);
        if (parameter.name == kNone) {
            name = "cuda_emu_" + std::to_string(parameter.first);
            edits.insert_before(source[parameter.end], " " + name + " ");
        }
        arguments += (arguments.empty() ? "" : ", ") + name;
        // A pack would take all that follows it, so the rest is left to be deduced.
        if (parameter.is_pack) return "<" + arguments + "...>";
    }
    return "<" + arguments + ">";
}

inline bool is_reference(const Source& source, const Parameter& parameter) {
    std::size_t i = parameter.name - 1;
    while (source[i].is_any({".", "__restrict__", "__restrict"})) --i;
    return source[i].is("&");
}

// g++ matches no type at all with a function that takes `T* __restrict__... pointers`.
inline void drop_restrict_of_pack(const Source& source, const Parameter& pack, Edits& edits) {
    std::size_t i = pack.name - 1;
    while (source[i].is(".")) --i;
    if (source[i].is_any({"__restrict__", "__restrict"})) edits.erase(i, i + 1);
}

// `name` is the index of the kernel's name.
inline void wrap_kernel(const Source& source, const Declaration& kernel, std::size_t keyword,
                        std::size_t name, Edits& edits) {
    std::string bounds;
    for (std::size_t i = kernel.first; i < kernel.end; ++i) {
        if (source[i].is("__launch_bounds__"))
            bounds = source.spelling(i + 2, source.after(i + 1) - 1);
    }
    std::string self = source.spelling(name, kernel.parameters);
    if (name + 1 == kernel.parameters)
        self += own_template_arguments(source, kernel, keyword, edits);

    std::string types;
    std::string namesake;
    std::string captures = "=";
    for (const Parameter& parameter :
         read_parameters(source, kernel.parameters, source[kernel.parameters].partner)) {
        if (!types.empty()) types += ", ";
        if (parameter.name == kNone) {
            types += source.spelling(parameter.first, parameter.end);
            continue;
        }
        std::string own(source[parameter.name].text);
        const std::string dots = parameter.is_pack ? "..." : "";
        if (parameter.is_pack) drop_restrict_of_pack(source, parameter, edits);
        if (is_reference(source, parameter)) captures += ", &" + own + dots;
        // A parameter with the kernel's name would hide it, so it gets that name only later.
        if (own == source[name].text) {
            namesake = " __attribute__((unused)) decltype(cuda_emu_namesake) " + own +
                       " = cuda_emu_namesake;";
            edits.replace(source[parameter.name], own = "cuda_emu_namesake");
        }
        types += "decltype(" + own + ")" + dots;
    }
    edits.insert_before(source[keyword], "__attribute__((noinline)) ");
    edits.insert_after(source[kernel.end],
                       " __attribute__((unused)) static const char* const cuda_emu_signature = "
                       "__PRETTY_FUNCTION__; using cuda_emu_self = ::cuda_emu::Entry<void(" +
                           types + "), &" + self + ", ::cuda_emu::most_threads(" + bounds + "), " +
                           (is_in_cccl(source[name]) ? "true>;" : "false>;") + namesake +
                           " ::cuda_emu::run<cuda_emu_self>(\"" + std::string(source[name].text) +
                           "\", ::cuda_emu::Closure{[" + captures + "]() mutable {");
}

// When its traits are known.
inline void finish_kernel(const Source& source, const DeviceFunction& kernel, Edits& edits) {
    edits.insert_before(source[kernel.end],
                        "}}, " + describe_kernel(source, kernel.parameters, kernel.traits) + "); ");
}

}  // namespace rewriter
