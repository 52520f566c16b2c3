// Writes the profile as JSON.
#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "../../../../system/json.h"
#include "../../../../system/text.h"
#include "../../base/messages.h"
#include "../../base/settings.h"
#include "../../base/source_lines.h"
#include "profile.h"

namespace cuda_emu {
namespace {

constexpr const char* kTrafficNames[] = {"global_load", "global_store", "shared_load",
                                         "shared_store"};

std::string member(const std::string& name, std::uint64_t value) {
    return ", \"" + name + "\": " + std::to_string(value);
}

std::string flag(const std::string& name, bool value) {
    return ", \"" + name + (value ? "\": true" : "\": false");
}

// The body's type is such as "void space::kernel<4>(float*)::{lambda()#1}".
std::string name_of(const KernelProfile& kernel) {
    char* demangled = kernel.mangled_body != nullptr
                          ? abi::__cxa_demangle(kernel.mangled_body, nullptr, nullptr, nullptr)
                          : nullptr;
    std::string name = demangled != nullptr ? demangled : "";
    std::free(demangled);
    const std::string unnamed = "(anonymous namespace)::";
    for (std::size_t at = 0; (at = name.find(unnamed)) != std::string::npos;)
        name.erase(at, unnamed.size());
    if (name.rfind("void ", 0) == 0) name.erase(0, 5);
    int depth = 0;
    for (std::size_t i = 0; i < name.size(); ++i) {
        depth += name[i] == '<' ? 1 : name[i] == '>' ? -1 : 0;
        if (depth == 0 && name[i] == '(' && name[i + 1] != '\0' && name.find('{') > i)
            return name.substr(0, i);
    }
    return kernel.name;
}

std::string members_of(const Counts& counts) {
    const Counters& counters = counts.counters;
    std::string text;
    for (std::size_t i = 0; i < std::size(kTraffics); ++i) {
        const Traffic& traffic = counters.*kTraffics[i];
        const std::string name = kTrafficNames[i];
        const char* units = name[0] == 'g' ? "sectors" : "wavefronts";
        text += member(name + "_requests", traffic.requests);
        text += member(name + "_" + units, traffic.units);
        text += member(name + "_least_" + units, traffic.least_units);
        text += member(name + "_bytes", traffic.bytes);
    }
    const std::pair<const char*, std::uint64_t> others[] = {
        {"steps", counters.steps},
        {"idle_lanes", counters.idle_lanes},
        {"absent_lanes", counters.absent_lanes},
        {"barriers", counters.barriers},
        {"atomics", counters.atomics},
        {"contended_atomics", counters.contended_atomics},
        {"most_atomics_on_one_address", counts.most_atomics_on_one_address}};
    for (const auto& [name, value] : others) text += member(name, value);
    return text;
}

std::string examples_of(const Counts& counts) {
    std::string text;
    for (std::size_t i = 0; i < std::size(kTraffics); ++i) {
        const Example& example = counts.examples[i];
        if (example.lanes == 0) continue;
        text += format(
            "%s\n   {\"access\": \"%s\", \"bytes\": %zu, \"units\": %u, "
            "\"least_units\": %u, \"offsets\": [",
            text.empty() ? "" : ",", kTrafficNames[i], example.bytes, example.cost.units,
            example.cost.least_units);
        for (unsigned lane = 0; lane < kWarpLanes; ++lane) {
            text += (example.lanes >> lane & 1U) != 0 ? std::to_string(example.addresses[lane])
                                                      : "null";
            text += lane + 1 < kWarpLanes ? ", " : "]}";
        }
    }
    return ", \"worst\": [" + text + "]";
}

// For "file:12".
Counts& at(NamedKernel& kernel, const std::string& place) {
    const auto [file, line] = sys::split_place(place);
    return kernel.lines[{file, static_cast<std::uint64_t>(line)}];
}

}  // namespace

void NamedKernel::add(const KernelProfile& kernel) {
    sums.launches += kernel.launches;
    sums.failed_launches += kernel.failed_launches;
    sums.estimated_launches += kernel.estimated_launches;
    sums.interrupted_launches += kernel.interrupted_launches;
    sums.blocks += kernel.blocks;
    sums.warps += kernel.warps;
    sums.odd_block.keep_worse(kernel.odd_block);
    for (const auto& [code, counts] : kernel.code.instructions)
        at(*this, line_of(code)).add(counts);
    for (const auto& [site, count] : kernel.code.barriers)
        at(*this, text_of(CallSite(0, site.first, site.second))).counters.barriers += count;
}

std::string NamedKernel::text() const {
    Counts total;
    std::string of_lines;
    for (const auto& [place, counts] : lines) {
        total.add(counts);
        of_lines += of_lines.empty() ? "\n  {\"file\": " : ",\n  {\"file\": ";
        of_lines += sys::json_string(place.first) + member("line", place.second);
        of_lines += members_of(counts) + examples_of(counts) + "}";
    }
    std::string text = "\n {\"name\": " + sys::json_string(name);
    text += member("launches", sums.launches);
    text += member("failed_launches", sums.failed_launches);
    text += member("estimated_launches", sums.estimated_launches);
    text += member("interrupted_launches", sums.interrupted_launches);
    text += member("blocks", sums.blocks);
    text += member("warps", sums.warps);
    text += member("odd_block_threads", sums.odd_block.threads);
    return text + members_of(total) + ", \"lines\": [" + of_lines + "]}";
}

void Profile::look_up_names() {
    std::vector<const void*> codes;
    for (const KernelProfile& kernel : kernels_) {
        for (const auto& [code, counts] : kernel.code.instructions) codes.push_back(code);
    }
    learn_lines(codes);

    for (const KernelProfile& kernel : kernels_) {
        const std::string name = name_of(kernel);
        std::size_t i = 0;
        while (i < named_.size() && named_[i].name != name) ++i;
        if (i == named_.size()) named_.emplace_back().name = name;
        named_[i].add(kernel);
    }
    kernels_.clear();
    by_body_.clear();
    kernel_ = nullptr;
}

std::string Profile::text() {
    look_up_names();
    std::string text = "{\"schema\": 1" + member("bytes_to_device", copies_.bytes_to_device);
    text +=
        member("bytes_to_host", copies_.bytes_to_host) + flag("estimated", settings().estimates);
    text += flag("interrupted", is_interrupted_) + ", \"kernels\": [";
    for (const NamedKernel& kernel : named_) {
        if (&kernel != named_.data()) text += ',';
        text += kernel.text();
    }
    return text + "]}\n";
}

}  // namespace cuda_emu
