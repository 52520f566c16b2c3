// What a rule says, and the phrases and questions that several rules share.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "../parse.h"
#include "../probes/driver_api.h"

namespace doctor {

// One line of a fix: a command, or advice, which is shown as a comment so that all can be pasted.
struct FixLine {
    std::string text;
    bool is_command = true;

    FixLine(const char* command) : text(command) {}
    FixLine(std::string command, bool runs = true) : text(std::move(command)), is_command(runs) {}
};
using Fix = std::vector<FixLine>;

inline FixLine advice(std::string text) { return {std::move(text), false}; }

// A paste must never restart the machine.
inline FixLine reboot() { return advice("Then restart the machine."); }

// For commands that wait on a step or a judgement of the user's, which a paste would skip.
inline Fix when_ready(const std::string& condition, Fix fix) {
    for (FixLine& line : fix) line = advice("  " + line.text);
    fix.insert(fix.begin(), advice(condition));
    return fix;
}

template <typename Line>
std::vector<Line> followed_by(std::vector<Line> first, const std::vector<Line>& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

struct Explanation {
    std::string cause;
    Lines evidence;
    Fix fix;
};

// Nothing where the rule does not apply.
using Verdict = std::optional<Explanation>;

inline bool on_windows(const Facts& f) { return f.system.platform == Platform::windows; }
inline bool in_container(const Facts& f) { return !f.system.container.empty(); }
inline bool on_plain_linux(const Facts& f) { return f.system.platform == Platform::linux_system; }
inline bool library_loaded(const Facts& f) { return !f.driver.library.empty(); }
inline bool driver_started(const Facts& f) { return f.driver.start_error == 0; }

// One word for the user's shell, whatever the text holds.
inline std::string quoted(const Facts& f, const std::string& text) {
    if (on_windows(f))
        return '"' + starter::join(split(starter::join(split(text, '"'), ""), '%'), "%%cd:~,%") +
               '"';
    return "'" + starter::join(split(text, '\''), "'\\''") + "'";
}

inline std::string unset_command(const Facts& f, const std::string& name) {
    return on_windows(f) ? "set " + name + "=" : "unset " + name;
}
inline std::string setting_text(const Facts& f, const std::string& name) {
    return name + "='" + f.variable(name) + "'";
}
inline std::string level_text(int level) {
    return format("%d.%d", level / 1000, level % 1000 / 10);
}
inline std::string or_unknown(const std::string& text) { return text.empty() ? "unknown" : text; }
inline std::string gpu_text(const Gpu& gpu) {
    return format("GPU %d (%s)", gpu.info.index, or_unknown(gpu.info.name).c_str());
}
inline std::string toolkit_text(const Toolkit& toolkit) {
    return "CUDA " + or_unknown(toolkit.version.text) + " at " + toolkit.nvcc;
}
inline std::string card_text(const Card& card) {
    return format("NVIDIA card %s (device 0x%04x)", card.bus_id.c_str(),
                  static_cast<unsigned>(card.device_id));
}

inline std::string driver_error_text(const Facts& f) {
    if (!library_loaded(f))
        return "the driver's library did not load: " + or_unknown(f.driver.load_error);
    if (!f.driver.start_error) return "the driver did not answer";
    return driver_started(f) ? "the driver started"
                             : format("starting the driver gave error %d", *f.driver.start_error);
}

inline std::string ending_text(const Outcome& outcome) {
    if (outcome.ending == Ending::timed_out) return "did not finish in time";
    if (outcome.ending == Ending::not_run) return "could not be started";
    return format(
        outcome.ending == Ending::crashed ? "crashed (signal or code %d)" : "ended with status %d",
        outcome.status);
}

// Null if there is none.
template <typename Item, typename Test>
const Item* first_that(const std::vector<Item>& items, const Test& test) {
    const auto found = std::find_if(items.begin(), items.end(), test);
    return found == items.end() ? nullptr : &*found;
}

inline const Node* find_node(const Facts& f, const std::string& path) {
    return first_that(f.system.nodes, [&](const Node& node) { return node.path == path; });
}

// /dev/nvidia0 and so on.
inline bool is_gpu_node(const Node& node) {
    return parse_int(text_after(node.path, "/dev/nvidia")).has_value();
}

inline std::size_t count_gpu_nodes(const Facts& f) {
    return static_cast<std::size_t>(
        std::count_if(f.system.nodes.begin(), f.system.nodes.end(), is_gpu_node));
}

// 0 if unknown.
inline std::size_t count_gpus(const Facts& f) {
    if (f.management.gpu_count > 0) return static_cast<std::size_t>(f.management.gpu_count);
    return std::max(count_gpu_nodes(f), on_windows(f) ? 0 : f.system.cards.size());
}

// WSL and Jetson show no card on the bus, so there a GPU may always be.
inline bool has_sign_of_gpu(const Facts& f) {
    const System& s = f.system;
    return !(on_plain_linux(f) || on_windows(f)) || !s.cards.empty() || !s.nodes.empty() ||
           s.module.loaded == true || f.management.gpu_count > 0;
}

// A node that CUDA needs and cannot use. A user or job that was given some of a machine's GPUs is
// kept from the others, and that is as it should be.
inline const Node* needed_node_that_is(const Facts& f, Access access) {
    const bool one_is_usable = first_that(f.system.nodes, [](const Node& node) {
                                   return node.access == Access::allowed && is_gpu_node(node);
                               }) != nullptr;
    return first_that(f.system.nodes, [&](const Node& node) {
        return node.access == access && !(one_is_usable && is_gpu_node(node));
    });
}

// Whether starting the driver, or using any GPU, gave this code.
inline bool failed_with(const Facts& f, int code) {
    return f.driver.start_error == code ||
           first_that(f.driver.gpus, [&](const Gpu& gpu) { return gpu.error == code; }) != nullptr;
}

inline Lines failure_evidence(const Facts& f) {
    Lines lines;
    for (const Gpu& gpu : f.driver.gpus) {
        if (gpu.error != 0)
            lines.push_back(format("%s: %s gave error %d", gpu_text(gpu).c_str(),
                                   gpu.failed_call.c_str(), gpu.error));
    }
    return lines.empty() ? Lines{driver_error_text(f)} : lines;
}

}  // namespace doctor
