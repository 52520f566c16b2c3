// What a program found, shown as text while it runs or as one JSON object at its end.
#pragma once

#include <cstdint>
#include <cstdio>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "environment.h"
#include "json.h"
#include "terminal.h"
#include "text.h"

namespace starter {

enum class Result : std::uint8_t { pass, fail, skip };

struct Measurement {
    std::string name;
    int device = 0;
    std::uint64_t bytes = 0;
    double value = 0;
    std::string unit;
    std::optional<double> limit;  // the hardware's ceiling, in the same unit
    double elapsed_ms = 0;
};

class Report {
  public:
    Report(std::string sample, bool json, bool emulated)
        : sample_(std::move(sample)), json_(json), emulated_(emulated) {}

    bool json() const { return json_; }

    // Text for people. With --json it is dropped, so that standard output is JSON alone.
    void print(const std::string& text) const {
        if (!json_) std::fputs(text.c_str(), stdout);
    }

    // A line to go after the Result line, where it cannot upset scripts that count lines.
    void add_note(const std::string& line) { notes_ += line + "\n"; }

    void add_device(const Json::Members& device) { devices_.push_back(Json::object(device)); }

    void add_measurement(const Measurement& m) {
        measurements_.push_back(Json::object({{"name", m.name},
                                              {"device", m.device},
                                              {"bytes", m.bytes},
                                              {"value", m.value},
                                              {"unit", m.unit},
                                              {"limit", m.limit},
                                              {"elapsed_ms", m.elapsed_ms}}));
    }

    void add_skipped(const std::string& name, const std::string& reason) {
        skipped_.push_back(Json::object({{"name", name}, {"reason", reason}}));
    }

    // A further member of the top-level object.
    void add_member(const std::string& name, const Json& value) {
        extra_.emplace_back(name, value);
    }

    // `reason` says why the result is not a pass.
    std::string to_json(Result result, const std::string& reason) const {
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

    // Prints the verdict and returns the exit status that goes with it.
    int finish(Result result, const std::string& reason) const {
        if (result == Result::fail) {
            std::fflush(stdout);
            std::fprintf(stderr, "%s: %s\n", sample_.c_str(), reason.c_str());
        }
        std::fputs((json_ ? to_json(result, reason) : to_text(result, reason)).c_str(), stdout);
        return result == Result::pass ? 0 : result == Result::fail ? 1 : 77;
    }

  private:
    static const char* name_of(Result result) {
        return result == Result::pass ? "PASS" : result == Result::fail ? "FAIL" : "SKIP";
    }

    std::string to_text(Result result, const std::string& reason) const {
        const Colour colour = result == Result::pass   ? Colour::green
                              : result == Result::fail ? Colour::red
                                                       : Colour::yellow;
        std::string text = coloured(std::string("Result = ") + name_of(result), colour);
        if (result == Result::skip) text += ": " + reason;
        if (result == Result::pass && emulated_)
            text += " (emulated on the CPU; no GPU was tested)";
        return text + "\n" + (notes_.empty() ? "" : "\n" + notes_);
    }

    std::string sample_;
    bool json_;
    bool emulated_;
    std::string notes_;
    std::vector<Json> devices_;
    std::vector<Json> measurements_;
    std::vector<Json> skipped_;
    Json::Members extra_;
};

}  // namespace starter
