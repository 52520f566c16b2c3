// nvcc preprocesses a file twice: for the device with __CUDA_ARCH__ defined, and for the host
// without. This joins the two results into one. The device's text is the base, and a function whose
// body differs gets the body of each side that can call it.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "declarations.h"
#include "edits.h"
#include "lookup.h"
#include "ptx/statements.h"
#include "unsupported.h"

namespace rewriter {

// Where a body opens: file, line, and how many bodies opened on that line before it.
using BodyPlace = std::tuple<std::string_view, std::size_t, std::size_t>;

inline bool opens_function_body(const Source& source, std::size_t i) {
    const Token& before = source[i - 1];
    if (!source[i].is("{")) return false;
    if (before.is_any({"const", "volatile", "&", "noexcept", "override", "mutable"})) return true;
    if (before.is(")")) return !takes_parentheses(source[before.partner - 1]);
    // A trailing return type, or the last of a constructor's initializers.
    for (std::size_t j = start_of_declaration(source, i); j < i; j = source.after(j)) {
        if (source[j - 1].is(")") && source.pair(j, "->")) return true;
    }
    return before.is("}");
}

// A place has several bodies if its file is included several times.
using Bodies = std::map<BodyPlace, std::vector<std::size_t>>;

inline Bodies outermost_bodies(const Source& source) {
    Bodies bodies;
    BodyPlace last;
    // Of the system's headers, only Thrust, CUB and libcu++ tell the sides apart.
    const bool has_cccl = sys::contains(source.text, "nv/target");
    for (std::size_t i = 0; i < source.tokens.size(); ++i) {
        if ((source[i].in_system_header && !has_cccl) || !opens_function_body(source, i)) continue;
        const auto [file, line, count] = last;
        last = {source[i].file, source[i].line,
                file == source[i].file && line == source[i].line ? count + 1 : 0};
        bodies[last].push_back(i);
        i = source[i].partner;
    }
    return bodies;
}

// Where the same body opens on the device's side and on the host's. If one side includes a file
// more often than the other, there is no telling which of its bodies belong together.
inline std::map<std::size_t, std::size_t> paired_bodies(const Source& device, const Source& host) {
    Bodies host_bodies = outermost_bodies(host);
    std::map<std::size_t, std::size_t> pairs;
    for (const auto& [place, opens] : outermost_bodies(device)) {
        const std::vector<std::size_t>& host_opens = host_bodies[place];
        if (host_opens.size() != opens.size()) continue;
        for (std::size_t i = 0; i < opens.size(); ++i) pairs[opens[i]] = host_opens[i];
    }
    return pairs;
}

// Which sides can call the function whose body opens at `open`.
struct Callers {
    bool device = false;
    bool host = false;
};

inline Callers callers_of(const Source& source, std::size_t open) {
    std::size_t first = start_of_declaration(source, open);
    // Back over a constructor's initializers in braces, `: a{1}, b{2}`.
    while (source[first - 1].is("}") && source[first].is_any({",", "{"})) {
        first = start_of_declaration(source, source[first - 1].partner);
        if (open - first > kLongestSearch) break;
    }
    const bool device =
        mentions(source, first, open, "__device__") || mentions(source, first, open, "__global__");
    return {device, !device || mentions(source, first, open, "__host__")};
}

// A function may also be written out for each side, under `#ifdef __CUDA_ARCH__` and `#else`.
inline void pair_twins(const Outline& device, const Outline& host,
                       std::map<std::size_t, std::size_t>& pairs) {
    const auto parameters_of = [](const Source& source, const Entity& function) {
        return source.spelling(function.parameters, source.after(function.parameters));
    };
    for (const Entity& function : device.entities) {
        if (!function.is_users || function.body == kNone || pairs.count(function.body) != 0)
            continue;
        const std::string_view name = device.name_of(function);
        const Entity* twin = only_function(host.source, host.named(name));
        if (twin != nullptr && only_function(device.source, device.named(name)) == &function &&
            parameters_of(device.source, function) == parameters_of(host.source, *twin))
            pairs[function.body] = twin->body;
    }
}

// In place of `asm` in the host's body of a function, where it is no PTX.
inline constexpr std::string_view kHostsAsm = "cuda_emu_hosts_asm";

inline std::string hosts_text(const Source& host, std::size_t first, std::size_t last) {
    std::string text = line_marker(host[first]);
    std::size_t copied = host.offset(host[first]);
    for (std::size_t i = first; i < last; ++i) {
        if (!ptx::is_asm(host[i])) continue;
        text.append(host.text, copied, host.offset(host[i]) - copied).append(kHostsAsm);
        copied = host.offset(host[i]) + host[i].text.size();
    }
    return text.append(host.text, copied, host.offset(host[last]) + 1 - copied);
}

// libcu++ defines some helpers for the host alone. Those that a host's body names go before its
// function, once.
inline void add_hosts_helpers(const Outline& device, const Outline& host, std::size_t on_device,
                              std::size_t on_host, Names& added, Edits& edits) {
    const Source& source = host.source;
    for (std::size_t i = on_host; i < source[on_host].partner; ++i) {
        if (source[i].kind != Kind::word || !device.named(source[i].text).empty()) continue;
        const Entities& helpers = host.named(source[i].text);
        const auto is_helper = [&](const Entity& entity) {
            return entity.body != kNone && !entity.is_member &&
                   source[entity.name].file == source[on_host].file;
        };
        if (!holds_for_all(helpers, is_helper) || !added.insert(source[i].text).second) continue;
        const Token& start = device.source[start_of_declaration(device.source, on_device)];
        for (const Entity* helper : helpers)
            edits.insert_before(
                start, hosts_text(source, helper->first, helper->last) + line_marker(start));
    }
}

inline std::string merge_host_device(const Outline& device_side, const Outline& host_side) {
    const Source& device = device_side.source;
    const Source& host = host_side.source;
    std::map<std::size_t, std::size_t> pairs = paired_bodies(device, host);
    pair_twins(device_side, host_side, pairs);
    Edits edits(device);
    Names helpers;
    for (const auto& [open, on_host] : pairs) {
        const std::size_t close = device[open].partner;
        const Token& host_open = host[on_host];
        Callers callers = callers_of(device, open);
        if (host_open.line != device[open].line) callers.host = callers_of(host, on_host).host;
        if (!callers.host ||
            device.spelling(open, close) == host.spelling(on_host, host_open.partner)) {
            continue;
        }
        if (mentions(device, open, close, "__device__")) {
            refuse(device[open], "__CUDA_ARCH__ in a host function that holds a __device__ lambda");
        }
        const std::string host_body =
            hosts_text(host, on_host, host_open.partner) + line_marker(device[close]);
        if (host_open.in_system_file)
            add_hosts_helpers(device_side, host_side, open, on_host, helpers, edits);
        if (callers.device) {
            edits.insert_before(device[open], "{ if (::cuda_emu::on_device()) ");
            edits.insert_after(device[close], " else " + host_body + "}");
        } else {
            edits.erase(open, close + 1);
            edits.insert_after(device[close], host_body);
        }
    }
    return edits.apply();
}

}  // namespace rewriter
