// What the runtime is told about a kernel's source. See Traits in cuda_emu/launch.h.
#pragma once

#include <cstddef>
#include <string>

#include "declarations.h"

namespace rewriter {

struct Traits {
    bool may_wait = false;
    bool casts_to_vectors = false;
};

// As in `while (atomicCAS(lock, 0, 1) != 0)`.
inline bool waits_on_atomic(const Source& source, std::size_t loop) {
    if (!source[loop].is("while")) return false;
    const std::size_t end = std::min(source.after(loop + 1), loop + kLongestSearch);
    for (std::size_t i = loop + 1; i < end; ++i) {
        if (starts_with(source[i].text, "atomic") || source[i].is("__ldcv")) return true;
    }
    return false;
}

// As in `(float4*)p` and `reinterpret_cast<const int2*>(p)`.
inline bool is_cast_to_vector(const Source& source, std::size_t i) {
    const char last = source[i].text.back();
    return (last == '2' || last == '4') && source[i + 1].is_any({"*", "&"}) &&
           source[i + 2].is_any({")", ">"});
}

// "{true, false}, {::cuda_emu::elements_of(a), ...}", with each parameter that is a pointer.
inline std::string describe_kernel(const Source& source, std::size_t parameters,
                                   const Traits& traits) {
    const auto truth = [](bool value) { return std::string(value ? "true" : "false"); };
    std::string pointers;
    bool after_star = false;
    for (std::size_t i = parameters + 1; i < source[parameters].partner; i = source.after(i)) {
        if (source[i].is_any({"const", "volatile", "__restrict__", "__restrict"})) continue;
        if (after_star && source[i].kind == Kind::word && source[i + 1].is_any({",", ")", "="}))
            pointers += "::cuda_emu::elements_of(" + std::string(source[i].text) + "), ";
        after_star = source[i].is("*");
    }
    return "{" + truth(traits.may_wait) + ", " + truth(traits.casts_to_vectors) + "}, {" +
           pointers + "}";
}

}  // namespace rewriter
