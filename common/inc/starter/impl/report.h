// The definitions for ../report.h.
#pragma once

#include <cstdio>
#include <utility>

#include "../environment.h"
#include "../library.h"
#include "../report.h"
#include "../terminal.h"

namespace starter {

STARTER_INLINE Report::Report(std::string sample, bool json, bool emulated)
    : sample_(std::move(sample)), json_(json), emulated_(emulated) {}

STARTER_INLINE void Report::print(const std::string& text) const {
    if (!json_) std::fputs(text.c_str(), stdout);
}

STARTER_INLINE void Report::add_note(const std::string& line) { notes_ += line + "\n"; }

STARTER_INLINE void Report::add_device(const Json::Members& device) {
    devices_.push_back(Json::object(device));
}

STARTER_INLINE void Report::add_measurement(const Measurement& m) {
    measurements_.push_back(Json::object({{"name", m.name},
                                          {"device", m.device},
                                          {"bytes", m.bytes},
                                          {"value", m.value},
                                          {"unit", m.unit},
                                          {"limit", m.limit},
                                          {"elapsed_ms", m.elapsed_ms}}));
}

STARTER_INLINE void Report::add_skipped(const std::string& name, const std::string& reason) {
    skipped_.push_back(Json::object({{"name", name}, {"reason", reason}}));
}

STARTER_INLINE void Report::add_member(const std::string& name, const Json& value) {
    extra_.emplace_back(name, value);
}

STARTER_INLINE std::string Report::to_json(Result result, const std::string& reason) const {
    Json::Members members = {{"schema", 1},
                             {"sample", sample_},
                             {"result", name_of(result)},
                             {"emulated", emulated_},
                             {"host", host_name()},
                             {"devices", Json::array(devices_)},
                             {"measurements", Json::array(measurements_)},
                             {"error", result == Result::pass ? Json() : Json(reason)}};
    if (!skipped_.empty()) members.emplace_back("skipped", Json::array(skipped_));
    for (const auto& member : extra_) members.push_back(member);
    return Json::object(members).text() + "\n";
}

STARTER_INLINE int Report::finish(Result result, const std::string& reason) const {
    if (emulated_ && environment("CUDA_EMU_ESTIMATE") == "1")
        return show(Result::skip, "a profile was estimated, so the results prove nothing");
    return show(result, reason);
}

STARTER_INLINE int Report::show(Result result, const std::string& reason) const {
    if (result == Result::fail) {
        std::fflush(stdout);
        std::fprintf(stderr, "%s: %s\n", sample_.c_str(), reason.c_str());
    }
    std::fputs((json_ ? to_json(result, reason) : to_text(result, reason)).c_str(), stdout);
    return result == Result::pass ? 0 : result == Result::fail ? 1 : 77;
}

STARTER_INLINE const char* Report::name_of(Result result) {
    return result == Result::pass ? "PASS" : result == Result::fail ? "FAIL" : "SKIP";
}

STARTER_INLINE std::string Report::to_text(Result result, const std::string& reason) const {
    const Colour colour = result == Result::pass   ? Colour::green
                          : result == Result::fail ? Colour::red
                                                   : Colour::yellow;
    std::string text = coloured(std::string("Result = ") + name_of(result), colour);
    if (result == Result::skip) text += ": " + reason;
    if (result == Result::pass && emulated_) text += " (emulated on the CPU; no GPU was tested)";
    return text + "\n" + (notes_.empty() ? "" : "\n" + notes_);
}

}  // namespace starter
