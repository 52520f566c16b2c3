// Reads the parameters of a function or a template, as far as to tell their names.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "declarations.h"

namespace rewriter {

// All are token indices.
struct Parameter {
    std::size_t first = 0;
    std::size_t end = 0;  // before its default, if it has one
    std::size_t name = kNone;
    bool is_pack = false;
};

// Like Source::after, but it also steps over template arguments. A `<` with no `>` is a comparison.
inline std::size_t after_angles(const Source& source, std::size_t first, std::size_t limit) {
    if (source.pair(first, "<<") || source.pair(first, "<=")) return first + 2;
    if (!source[first].is("<")) return source.after(first);
    int depth = 1;
    for (std::size_t i = first + 1; i < std::min(limit, first + kLongestSearch);
         i = source.after(i)) {
        depth += change_of_angles(source, i);
        if (depth == 0) return i + 1;
    }
    return first + 1;
}

// The name is the first word that is not needed for the type.
inline std::size_t name_of_parameter(const Source& source, std::size_t first, std::size_t end) {
    bool has_type = false;
    for (std::size_t i = first; i < end;) {
        const Token& token = source[i];
        if (token.is("(") && (source[i + 1].is_any({"*", "&"}) || source.pair(i + 2, "::"))) {
            end = std::min(end, token.partner);  // as in `int (*choose)(int)`
            ++i;
            continue;
        }
        if (takes_parentheses(token)) {
            has_type |= !token.is_any({"__attribute__", "alignas"});
        } else if (token.is_any({"void", "bool", "char", "short", "int", "long", "signed",
                                 "unsigned", "float", "double", "auto", "__int128"})) {
            has_type = true;
        } else if (token.kind == Kind::word && !source.pair(i + 1, "::") &&
                   !token.is_any({"const", "volatile", "__restrict__", "__restrict", "register",
                                  "struct", "class", "union", "enum", "typename", "template"})) {
            if (has_type && !source.pair(i - 2, "::")) return i;
            has_type = true;
        }
        i = after_angles(source, i, end);
    }
    return kNone;
}

// In a template's head, `typename T` declares T.
inline std::size_t name_of_template_parameter(const Source& source, const Parameter& parameter) {
    const std::size_t last = parameter.end - 1;
    if (source[last].is_any({"typename", "class"})) return kNone;
    if (source[last].kind == Kind::word && source[last - 1].is_any({"typename", "class", "."}))
        return last;
    return name_of_parameter(source, parameter.first, parameter.end);
}

// `open` is the `(` of a function's parameters, or the `<` of a template's. They end by `limit`.
inline std::vector<Parameter> read_parameters(const Source& source, std::size_t open,
                                              std::size_t limit) {
    const bool of_template = source[open].is("<");
    const auto is_close = [&](std::size_t i) {
        return i >= limit || (of_template && source[i].is(">") && !source.pair(i, ">="));
    };
    std::vector<Parameter> parameters;
    for (std::size_t i = open + 1; !is_close(i);) {
        Parameter& parameter = parameters.emplace_back();
        for (parameter.first = i; !is_close(i) && !source[i].is_any({",", "="});) {
            parameter.is_pack |= source.pair(i, "..");
            i = after_angles(source, i, limit);
        }
        parameter.end = i;
        parameter.name = of_template ? name_of_template_parameter(source, parameter)
                                     : name_of_parameter(source, parameter.first, i);
        while (!is_close(i) && !source[i].is(",")) i = after_angles(source, i, limit);
        if (source[i].is(",")) ++i;
    }
    return parameters;
}

}  // namespace rewriter
