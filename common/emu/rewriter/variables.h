// Variables in a GPU's memory spaces stay ordinary C++ variables. Each is announced to the runtime,
// which then knows that kernels may touch it.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "declarations.h"
#include "edits.h"
#include "unsupported.h"

namespace rewriter {

#ifdef __APPLE__
inline constexpr std::string_view kDynamicShared = "_cuda_emu_dynamic_shared";
#else
inline constexpr std::string_view kDynamicShared = "cuda_emu_dynamic_shared";
#endif

// Whether the lambda with this body indexes or reads a name that is none of its parameters.
inline bool uses_outer(const Source& source, std::size_t body, std::string_view name) {
    std::size_t first = body;
    while (!source[first - 1].is("]") && body - first < kLongestSearch)
        first = source[first - 1].closes() ? source[first - 1].partner : first - 1;
    for (std::size_t i = first; i < source[body].partner; ++i) {
        if (!source[i].is(name)) continue;
        const bool is_declared = source[i - 1].kind == Kind::word && !source[i - 1].is("return");
        return i > body && !is_declared;
    }
    return false;
}

// The call that tells the runtime of a variable.
inline std::string announcement(const Token& name, const char* space) {
    const std::string text(name.text);
    return " ::cuda_emu::declare(" + text + ", \"" + text + "\", ::cuda_emu::Space::" + space +
           ");";
}

// Outside a function, `extern __shared__ T name[];` becomes another name for the runtime's array.
// g++ would ignore that in a template, so inside one it becomes a reference. A lambda could not
// capture that, and gets its own.
inline void rewrite_dynamic_shared(const Source& source, const Declaration& declaration,
                                   const Scope* function, Edits& edits) {
    for (std::size_t i = declaration.first; i < declaration.names.front(); ++i) {
        if (!source[i].is("extern")) continue;
        if (function != nullptr) {
            edits.replace(source[i], "__attribute__((unused))");
        } else {
            edits.insert_after(source[source[i + 1].kind == Kind::literal ? i + 1 : i],
                               " __thread");
        }
    }
    for (const std::size_t index : declaration.names) {
        const std::string name(source[index].text);
        std::size_t end = index + 1;
        while (source[end].is("[")) end = source.after(end);
        if (function == nullptr) {
            edits.insert_before(source[end], " __asm__(\"" + std::string(kDynamicShared) + "\") ");
            continue;
        }
        while (end < declaration.end && !source[end].is(",")) end = source.after(end);
        edits.replace(source[index], "(&" + name + ")");
        edits.insert_before(source[end], " = ::cuda_emu::dynamic_shared<decltype(" + name + ")>()");

        std::size_t end_of_scope = end;
        while (end_of_scope < function->end && !source[end_of_scope].closes())
            end_of_scope = source.after(end_of_scope);
        const std::string type = "cuda_emu_" + std::to_string(index);
        edits.insert_after(source[declaration.end],
                           " using " + type + " __attribute__((unused)) = decltype(" + name + ");");
        for (const std::size_t body : function->lambdas) {
            if (body < end || body > end_of_scope || !uses_outer(source, body, name)) continue;
            edits.insert_after(source[body], " " + type + " " + name +
                                                 " = ::cuda_emu::dynamic_shared<" + type + ">();");
        }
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
                              std::size_t keyword, const Scope* function, Edits& edits) {
    if (declaration.names.empty()) fail(source[keyword], "this declaration names nothing");
    const bool shared = has_specifier(source, declaration, "__shared__");
    if (has_specifier(source, declaration, "extern")) {
        if (shared) rewrite_dynamic_shared(source, declaration, function, edits);
        if (shared || !has_initializer(source, declaration)) return;
    }
    if (source[declaration.first].is("template"))
        refuse(source[keyword], "variable templates in device memory");
    // Each host thread that runs blocks has its own.
    const std::string storage = function != nullptr ? " thread_local " : " ";
    if (shared) {
        const bool is_static = has_specifier(source, declaration, "static");
        edits.replace(source[keyword], (is_static ? "" : "static") + storage);
        if (function != nullptr)
            edits.insert_before(source[declaration.first], "::cuda_emu::begin_declaration(); ");
    }

    std::string added;
    for (const std::size_t index : declaration.names) {
        const std::string unique = "cuda_emu_" + std::to_string(index);
        if (shared) {
            // A GPU aligns shared arrays generously, and programs rely on it. The gap makes an
            // overrun land outside every variable, where it is seen.
            edits.insert_after(source[index], " alignas(128)");
            added += " __attribute__((used)) static" + storage + "char " + unique + "_gap[512];";
        }
        if (function == nullptr)
            added += " static const bool " + unique + " __attribute__((unused)) =";
        added += announcement(source[index], space_of(source, declaration));
    }
    edits.insert_after(source[declaration.end], added);
}

// A static variable of a __host__ __device__ function has one value here, for both sides.
inline void share_with_host(const Source& source, const Declaration& declaration, Edits& edits) {
    for (const std::size_t index : declaration.names) {
        edits.insert_after(source[declaration.end], " if (::cuda_emu::in_kernel())" +
                                                        announcement(source[index], "managed"));
    }
}

}  // namespace rewriter
