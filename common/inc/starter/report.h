// What a program found, shown as text while it runs or as one JSON object at its end.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "json.h"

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
    Report(std::string sample, bool json, bool emulated);

    bool json() const { return json_; }

    // Text for people. With --json it is dropped, so that standard output is JSON alone.
    void print(const std::string& text) const;

    // A line to go after the Result line, where it cannot upset scripts that count lines.
    void add_note(const std::string& line);

    void add_device(const Json::Members& device);

    void add_measurement(const Measurement& m);

    void add_skipped(const std::string& name, const std::string& reason);

    // A further member of the top-level object.
    void add_member(const std::string& name, const Json& value);

    // `reason` says why the result is not a pass.
    std::string to_json(Result result, const std::string& reason) const;

    // Prints the verdict and returns the exit status that goes with it.
    int finish(Result result, const std::string& reason) const;

  private:
    int show(Result result, const std::string& reason) const;
    static const char* name_of(Result result);

    std::string to_text(Result result, const std::string& reason) const;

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

#ifndef STARTER_LIBRARY
#include "impl/report.h"
#endif
