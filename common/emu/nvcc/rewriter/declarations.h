// Just enough of C++'s grammar to see what a CUDA keyword belongs to: a function or variables.
#pragma once

#include <cstddef>
#include <set>
#include <string_view>
#include <vector>

#include "source.h"

namespace rewriter {

inline constexpr std::size_t kNone = static_cast<std::size_t>(-1);

// A bound on every search keeps the whole rewrite linear, whatever the input.
inline constexpr std::size_t kLongestSearch = 2000;

using Names = std::set<std::string_view>;

// All are token indices.
struct Declaration {
    std::size_t first = 0;
    std::size_t end = 0;             // the `;`, or the `{` of a function's body
    std::size_t parameters = kNone;  // a function's `(`
    std::vector<std::size_t> names;  // of variables
    bool is_function = false;
};

inline bool ends_statement(const Token& token) {
    return token.kind == Kind::end || token.is_any({";", "{", "}"});
}

inline bool mentions(const Source& source, std::size_t first, std::size_t end,
                     std::string_view word) {
    for (std::size_t i = first; i < end; ++i) {
        if (source[i].is(word)) return true;
    }
    return false;
}

inline bool is_lone_colon(const Source& source, std::size_t i) {
    return source[i].is(":") && !source.pair(i, "::") && !source.pair(i - 1, "::");
}

// From a token of an expression to the `;`, `,` or bracket that ends it.
inline std::size_t end_of_expression(const Source& source, std::size_t first) {
    std::size_t end = first;
    while (!ends_statement(source[end]) && !source[end].closes() && !source[end].is(",") &&
           end - first < kLongestSearch) {
        end = source.after(end);
    }
    return end;
}

// Words whose parentheses are not a function's parameters.
inline bool takes_parentheses(const Token& token) {
    return token.is_any({"__attribute__", "__launch_bounds__", "__cluster_dims__", "__maxnreg__",
                         "alignas", "decltype", "__typeof__", "typeof", "explicit"});
}

// Words whose operand does not run.
inline bool is_never_evaluated(const Token& keyword) {
    return takes_parentheses(keyword) ||
           keyword.is_any({"sizeof", "alignof", "__alignof__", "noexcept", "typeid",
                           "static_assert", "requires", "__builtin_offsetof"});
}

// The `<` that this `>` would close, or kNone.
inline std::size_t opening_angle(const Source& source, std::size_t close) {
    std::size_t depth = 0;
    for (std::size_t i = close; close - i < kLongestSearch; --i) {
        if (source[i].closes()) {
            i = source[i].partner;
        } else if (ends_statement(source[i]) || source[i].opens()) {
            break;
        } else if (source.pair(i - 1, "<<") || source.pair(i - 1, "->")) {
            --i;
        } else if (source[i].is(">")) {
            ++depth;
        } else if (source[i].is("<") && --depth == 0) {
            return i;
        }
    }
    return kNone;
}

inline std::size_t start_of_declaration(const Source& source, std::size_t keyword) {
    std::size_t first = keyword;
    for (std::size_t steps = 0; steps < kLongestSearch; ++steps) {
        const Token& before = source[first - 1];
        if (ends_statement(before) || before.opens()) return first;
        first = before.closes() ? before.partner : first - 1;
    }
    fail(source[keyword], "this declaration is too long");
}

// Whether `word` stands, outside brackets, before the declaration's names or parameters.
inline bool has_specifier(const Source& source, const Declaration& declaration,
                          std::string_view word) {
    const std::size_t end =
        !declaration.names.empty() ? declaration.names.front() : declaration.end;
    for (std::size_t i = declaration.first; i < end; i = source.after(i)) {
        if (source[i].is(word)) return true;
    }
    return false;
}

// From a function's parameters to its body's `{`, or to whatever ends it without one.
inline std::size_t end_of_function_head(const Source& source, std::size_t from) {
    bool in_initializers = false;
    std::size_t i = from;
    for (std::size_t steps = 0; steps < kLongestSearch; ++steps, i = source.after(i)) {
        const Token& token = source[i];
        if (is_lone_colon(source, i)) in_initializers = true;
        const bool member_braces = in_initializers && !source[i - 1].is_any({")", "}", "."});
        if (token.is("{") ? !member_braces : ends_statement(token) || token.closes()) return i;
    }
    fail(source[from], "this declaration is too long");
}

// Whether the token at `i` shows that a declaration is a function's. `(*name)` is a pointer's.
inline bool starts_function(const Source& source, std::size_t i) {
    return source[i].is("operator") ||
           (source[i].is("(") && !source[i + 1].is("*") && !source[i - 1].is(")"));
}

// By how many levels of template arguments this token goes in or out. Those may hold comparisons
// and shifts, as in `enable_if_t<sizeof(T) < 4>`.
inline int change_of_angles(const Source& source, std::size_t i) {
    if (source[i].is(">")) return source.pair(i, ">=") || source.pair(i - 1, "->") ? 0 : -1;
    const bool follows_name = source[i - 1].kind == Kind::word;
    return source[i].is("<") && follows_name && !source.pair(i, "<=") && !source.pair(i, "<<") &&
                   !(source[i + 1].kind == Kind::literal && !source.joined(i) &&
                     !source.joined(i + 1))
               ? 1
               : 0;
}

// As in `[=] __device__ (int i) {}`.
inline bool follows_captures(const Source& source, std::size_t keyword) {
    const std::size_t before = source[keyword - 1].is("__host__") ? keyword - 2 : keyword - 1;
    return source[before].is("]") && !source[before - 1].is("]");
}

// Reads the declaration to which the specifier at `keyword` belongs.
inline Declaration read_declaration(const Source& source, std::size_t keyword) {
    Declaration declaration;
    const bool lambda = follows_captures(source, keyword);
    declaration.first = lambda ? keyword : start_of_declaration(source, keyword);
    std::size_t name = kNone;
    int angles = 0;
    bool in_initializer = false;
    std::size_t i = keyword + 1;
    for (std::size_t steps = 0; !source[i].is(";"); ++steps, i = source.after(i)) {
        const Token& token = source[i];
        if (token.kind == Kind::end || token.closes() || steps == kLongestSearch) {
            fail(source[keyword],
                 "this " + std::string(source[keyword].text) + " declaration has no ';'");
        }
        if (takes_parentheses(token) && source[i + 1].is("(")) {
            ++i;
        } else if (angles > 0) {
            angles += change_of_angles(source, i);
        } else if (token.is("<") && !in_initializer) {
            ++angles;
        } else if (!in_initializer && declaration.names.empty() &&
                   (starts_function(source, i) || (lambda && token.is("{")))) {
            declaration.is_function = true;
            declaration.parameters = i;
            declaration.end = end_of_function_head(source, i);
            return declaration;
        } else if (token.is(",")) {
            if (name != kNone) declaration.names.push_back(name);
            name = kNone;
            in_initializer = false;
        } else if (token.is("=")) {
            in_initializer = true;
        } else if (!in_initializer && token.kind == Kind::word) {
            name = i;
        } else if (!in_initializer && token.is("(") && source[i + 1].is("*") &&
                   source[i + 2].kind == Kind::word) {
            name = i + 2;
        }
    }
    if (name != kNone) declaration.names.push_back(name);
    declaration.end = i;
    return declaration;
}

}  // namespace rewriter
