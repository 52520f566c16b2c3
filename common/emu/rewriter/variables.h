// Variables in a GPU's memory spaces stay ordinary C++ variables. Each is announced to the runtime,
// which then knows that kernels may touch it.
#pragma once

#include <cstddef>
#include <string>

#include "declarations.h"
#include "edits.h"
#include "unsupported.h"

namespace rewriter {

// `extern __shared__ T name[];` becomes `static T (&name)[] = ...;`. The compiler works that
// out by itself, so no kernel runs code to set it.
inline void rewrite_dynamic_shared(const Source& source, const Declaration& declaration,
                                   Edits& edits) {
    for (std::size_t i = declaration.first; i < declaration.names.front(); ++i) {
        if (source[i].is("extern")) edits.replace(source[i], "__attribute__((unused)) static");
    }
    for (const std::size_t name : declaration.names) {
        edits.replace(source[name], "(&" + std::string(source[name].text) + ")");
        std::size_t end = name;
        while (end < declaration.end && !source[end].is(",")) end = source.after(end);
        edits.insert_before(source[end], " = reinterpret_cast<decltype(" +
                                             std::string(source[name].text) +
                                             ")>(::cuda_emu::dynamic_shared_memory)");
    }
}

inline bool has_initializer(const Source& source, const Declaration& declaration) {
    for (std::size_t i = declaration.names.front(); i < declaration.end; i = source.after(i)) {
        if (source[i].is_any({"=", "{"})) return true;
    }
    return false;
}

inline const char* space_of(const Source& source, const Declaration& declaration) {
    return has_specifier(source, declaration, "__shared__")     ? "shared"
           : has_specifier(source, declaration, "__managed__")  ? "managed"
           : has_specifier(source, declaration, "__constant__") ? "constant"
                                                                : "device";
}

inline void rewrite_variables(const Source& source, const Declaration& declaration,
                              std::size_t keyword, bool in_function, Edits& edits) {
    if (declaration.names.empty()) fail(source[keyword], "this declaration names nothing");
    const bool shared = has_specifier(source, declaration, "__shared__");
    if (has_specifier(source, declaration, "extern")) {
        if (shared) rewrite_dynamic_shared(source, declaration, edits);
        if (shared || !has_initializer(source, declaration)) return;
    }
    if (source[declaration.first].is("template"))
        refuse(source[keyword], "variable templates in device memory");
    if (shared && !has_specifier(source, declaration, "static"))
        edits.replace(source[keyword], "static");

    std::string added;
    for (const std::size_t index : declaration.names) {
        const std::string name(source[index].text);
        const std::string unique = "cuda_emu_" + std::to_string(index);
        if (shared) {
            // A GPU aligns shared arrays generously, and programs rely on it. The gap makes an
            // overrun land outside every variable, where it is seen.
            edits.insert_after(source[index], " alignas(128)");
            added += " __attribute__((used)) static char " + unique + "_gap[512];";
        }
        if (!in_function) added += " static const bool " + unique + " __attribute__((unused)) =";
        added += " ::cuda_emu::declare(" + name + ", \"" + name +
                 "\", ::cuda_emu::Space::" + space_of(source, declaration) + ");";
    }
    edits.insert_after(source[declaration.end], added);
}

// A static variable of a __host__ __device__ function has one value here, for both sides.
inline void share_with_host(const Source& source, const Declaration& declaration, Edits& edits) {
    for (const std::size_t index : declaration.names) {
        const std::string name(source[index].text);
        edits.insert_after(source[declaration.end],
                           " if (::cuda_emu::in_kernel()) ::cuda_emu::declare(" + name + ", \"" +
                               name + "\", ::cuda_emu::Space::managed);");
    }
}

}  // namespace rewriter
