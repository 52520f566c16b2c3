// Variables in a GPU's memory spaces stay ordinary C++ variables. Each is announced to the runtime,
// which then knows that kernels may touch it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>

#include "declarations.h"
#include "edits.h"
#include "unsupported.h"

namespace rewriter {

// The call that tells the runtime of a variable.
inline std::string announcement(const Token& name, const char* space) {
    const std::string text(name.text);
    return " ::cuda_emu::declare(" + text + ", \"" + text + "\", ::cuda_emu::Space::" + space +
           ");";
}

// The compiler keeps a flag or a pointer beside some thread_local variables. This lets the runtime
// learn where, so that a kernel may touch those.
inline void begin_declaration(const Source& source, const Declaration& declaration, Edits& edits) {
    std::size_t first = declaration.first;
    for (std::size_t i = first; i < declaration.names.front(); i = source.after(i)) {
        const bool ends_label =
            source[i].is(":") && !source.pair(i, "::") && !source.pair(i - 1, "::");
        if (ends_label) first = i + 1;
    }
    edits.insert_before(source[first], "::cuda_emu::begin_declaration(); ");
}

// Outside a function, `extern __shared__ T name[];` becomes another name for the runtime's array.
// g++ would ignore that in a template, so inside one it becomes `static T (&name)[] = ...;`.
inline void rewrite_dynamic_shared(const Source& source, const Declaration& declaration,
                                   bool in_function, Edits& edits) {
    for (std::size_t i = declaration.first; i < declaration.names.front(); ++i) {
        if (!source[i].is("extern")) continue;
        if (in_function) {
            edits.replace(source[i], "__attribute__((unused)) static thread_local");
        } else {
            edits.insert_after(source[source[i + 1].kind == Kind::literal ? i + 1 : i],
                               " __thread");
        }
    }
    for (const std::size_t index : declaration.names) {
        const std::string name(source[index].text);
        std::size_t end = index + 1;
        if (in_function) {
            while (end < declaration.end && !source[end].is(",")) end = source.after(end);
            edits.replace(source[index], "(&" + name + ")");
            edits.insert_before(source[end], " = reinterpret_cast<decltype(" + name +
                                                 ")>(::cuda_emu_dynamic_shared)");
        } else {
            while (source[end].is("[")) end = source.after(end);
            edits.insert_before(source[end], " __asm__(\"cuda_emu_dynamic_shared\") ");
        }
    }
    if (in_function) edits.insert_after(source[declaration.end], " ::cuda_emu::end_declaration();");
}

// MinGW's g++ forgets that a thread_local variable is volatile, unless it is an array, and a loop
// that waits for such a flag never ends. So there it becomes a reference into an array of one.
inline void keep_volatile(const Source& source, const Declaration& declaration,
                          const Names& volatile_types, Edits& edits) {
    const auto is_volatile = [&](const Token& token) {
        return token.is("volatile") || volatile_types.count(token.text) != 0;
    };
    const auto is_mark = [](const Token& token) { return token.is("cuda_emu_for_mingw"); };
    std::string references;
    if (std::none_of(&source[declaration.first], &source[declaration.names.back()], is_volatile) ||
        std::none_of(source.tokens.begin(), source.tokens.end(), is_mark))
        return;
    for (const std::size_t index : declaration.names) {
        if (source[index + 1].is("[")) continue;
        const std::string array = "cuda_emu_" + std::to_string(index);
        edits.replace(source[index], array);
        edits.insert_after(source[index], "[1]");
        references += " static thread_local auto& " + std::string(source[index].text) + " = " +
                      array + "[0];";
    }
    edits.replace(source[declaration.end], ";" + references);
}

inline bool has_initializer(const Source& source, const Declaration& declaration) {
    for (std::size_t i = declaration.names.front(); i < declaration.end; i = source.after(i)) {
        if (source[i].is_any({"=", "{"})) return true;
    }
    return false;
}

// The `,` or `;` that follows a variable and its initializer.
inline std::size_t end_of_declarator(const Source& source, const Declaration& declaration,
                                     std::size_t name) {
    const auto next = std::upper_bound(declaration.names.begin(), declaration.names.end(), name);
    if (next == declaration.names.end()) return declaration.end;
    std::size_t comma = *next;
    while (!source[comma].is(",")) --comma;
    return comma;
}

// A gap makes an overrun land outside every variable, where it is seen. It is declared along with
// its variable, so that the compiler keeps the two together, and as pointers, which any type has.
// Variables that start as zeros are kept apart from the others, so each sort needs its gap.
inline void leave_gap(const Source& source, const Declaration& declaration, std::size_t name,
                      Edits& edits) {
    for (const char* word : {"auto", "constexpr"}) {
        if (has_specifier(source, declaration, word)) return;
    }
    const std::string gap =
        "cuda_emu_gap_" + std::to_string(name) + "_" + std::string(source[name].text);
    const std::string shape = " alignas(128) [64] __attribute__((used))";
    std::string gaps = ", *" + gap + shape + " = {}";
    if (has_initializer(source, declaration))
        gaps += ", *" + gap + "_set" + shape + " = {reinterpret_cast<decltype(+*" + gap + ")>(1)}";
    // clang would put a static variable off until its first use.
    edits.insert_after(source[name], " [[gnu::used]]");
    edits.insert_before(source[end_of_declarator(source, declaration, name)], gaps);
}

// In `__shared__ alignas(16) int tile[4]` it would come to stand after `static`, where C++ allows
// none. Returns it, for the place after the name.
inline std::string take_alignment(const Source& source, const Declaration& declaration,
                                  Edits& edits) {
    std::string alignment;
    for (std::size_t i = declaration.first; i < declaration.names.front(); i = source.after(i)) {
        if (!source[i].is("alignas")) continue;
        alignment += " " + source.spelling(i, source.after(i + 1));
        edits.erase(i, source.after(i + 1));
    }
    return alignment;
}

inline const char* space_of(const Source& source, const Declaration& declaration) {
    return has_specifier(source, declaration, "__shared__")     ? "shared"
           : has_specifier(source, declaration, "__managed__")  ? "managed"
           : has_specifier(source, declaration, "__constant__") ? "constant"
                                                                : "device";
}

inline void rewrite_variables(const Source& source, const Declaration& declaration,
                              std::size_t keyword, bool in_function, const Names& volatile_types,
                              Edits& edits) {
    if (declaration.names.empty()) fail(source[keyword], "this declaration names nothing");
    const bool shared = has_specifier(source, declaration, "__shared__");
    const std::string alignment = shared ? take_alignment(source, declaration, edits) : "";
    if (shared && in_function) begin_declaration(source, declaration, edits);
    if (has_specifier(source, declaration, "extern")) {
        if (shared) rewrite_dynamic_shared(source, declaration, in_function, edits);
        if (shared || !has_initializer(source, declaration)) return;
    }
    if (source[declaration.first].is("template"))
        refuse(source[keyword], "variable templates in device memory");
    // Each host thread that runs blocks has its own.
    const std::string storage = in_function ? " thread_local " : " ";
    if (shared) {
        const bool is_static = has_specifier(source, declaration, "static");
        edits.replace(source[keyword], (is_static ? "" : "static") + storage);
    }

    if (shared && in_function) keep_volatile(source, declaration, volatile_types, edits);
    std::string added;
    for (const std::size_t index : declaration.names) {
        const std::string unique = "cuda_emu_" + std::to_string(index);
        // A GPU aligns shared arrays generously, and programs rely on it.
        if (shared) edits.insert_after(source[index], " alignas(128)" + alignment);
        leave_gap(source, declaration, index, edits);
        if (!in_function) added += " static const bool " + unique + " __attribute__((unused)) =";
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
