// Code that uses volatile memory counts on threads running at the same time, which here they do
// not.
#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <string_view>

#include "declarations.h"
#include "edits.h"

namespace rewriter {

using Names = std::set<std::string_view>;

inline void note_volatile_name(const Source& source, std::size_t keyword, Names& names) {
    constexpr std::size_t kLongestType = 16;
    for (std::size_t i = keyword + 1; i < keyword + kLongestType && !source[i].closes(); ++i) {
        if (source[i].kind == Kind::word && source[i + 1].is_any({"=", ",", ")", ";", "["})) {
            names.insert(source[i].text);
            return;
        }
    }
}

// Older code relies on a warp's lanes running in step, and marks the memory volatile. So the lanes
// meet on either side of such a store: `v[i] += x;` becomes `v[i] += in_step(x), in_step(0);`.
inline void keep_lanes_in_step(const Source& source, std::size_t name, Edits& edits) {
    if (!source[name + 1].is("[") || !source[name - 1].is_any({";", "{", "}", ")", "else"})) return;
    std::size_t equals = source.after(name + 1);
    if (source[equals].is_any({"+", "-", "*", "/", "&", "|", "^"})) ++equals;
    if (!source[equals].is("=") || source.pair(equals, "==") || source[equals + 1].is("{")) return;
    std::size_t end = equals;
    while (!ends_statement(source[end]) && !source[end].closes() && !source[end].is(",") &&
           end - equals < kLongestSearch) {
        end = source.after(end);
    }
    if (!source[end].is(";")) return;
    edits.insert_after(source[equals], " ::cuda_emu::in_step(");
    edits.insert_before(source[end], ", " + std::to_string(name) + "), ::cuda_emu::in_step(0, " +
                                         std::to_string(end) + ")");
}

// A loop that may be waiting for another thread has to let it run. The hooks see to that, except
// that compilers leave them out where a variable is used by its own name.
inline void let_others_run(const Source& source, std::size_t loop, const Names& local,
                           const Names& global, Edits& edits) {
    const std::size_t open = loop + 1;
    if (!source[open].is("(")) return;
    const bool endless_for = source[open + 1].is(";") && source[open + 2].is(";");
    const bool declares = source[open + 1].kind == Kind::word &&
                          source[open + 2].kind == Kind::word && !source[open + 1].is("not");
    if (source[loop].is("for") ? !endless_for : declares) return;

    const bool ends_do = source[loop - 1].is("}") && source[source[loop - 1].partner - 1].is("do");
    const std::size_t end = source.after(source.after(open));
    for (std::size_t i = ends_do ? source[loop - 1].partner : open; i < end; ++i) {
        if (!source[i].is("volatile") &&
            local.count(source[i].text) + global.count(source[i].text) == 0)
            continue;
        edits.insert_after(source[endless_for ? open + 1 : open],
                           endless_for ? "::cuda_emu::spin(), true" : "::cuda_emu::spin(), ");
        return;
    }
}

}  // namespace rewriter
