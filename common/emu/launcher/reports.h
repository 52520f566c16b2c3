// An outcome as JSON, as JUnit XML, and in words. docs/cuda-emu.md describes them.
#pragma once

#include <string>

#include "../../system/json.h"
#include "../../system/json_reader.h"
#include "../../system/xml.h"
#include "outcome.h"

namespace emu {

inline constexpr const char* kEmulated = "emulated on the CPU; no GPU was tested";

inline std::string string_or_null(std::string_view text) {
    return text.empty() ? "null" : json_string(text);
}

inline std::string json_list(const Words& items) {
    return items.empty() ? "[]" : "[\n    " + join(items, ",\n    ") + "\n  ]";
}

inline std::string as_json(const Outcome& outcome) {
    Words findings;
    for (const Finding& finding : outcome.findings) {
        findings.push_back("{\"kind\": " + string_or_null(finding.kind) +
                           ", \"severity\": " + json_string(finding.is_error ? "error" : "note") +
                           ", \"kernel\": " + string_or_null(finding.kernel) +
                           ", \"file\": " + string_or_null(finding.file) + ", \"line\": " +
                           (finding.line > 0 ? std::to_string(finding.line) : "null") +
                           ", \"count\": " + std::to_string(finding.count) +
                           ", \"message\": " + string_or_null(finding.message) + "}");
    }
    const Words members = {
        "\"schema\": 1",
        "\"result\": " + json_string(outcome.has_passed() ? "PASS" : "FAIL"),
        "\"exit_status\": " + (outcome.ending ? std::to_string(outcome.ending->status) : "null"),
        std::string("\"timed_out\": ") +
            (outcome.ending && outcome.ending->timed_out ? "true" : "false"),
        "\"findings\": " + json_list(findings),
        "\"kernels\": " + json_list(outcome.kernels)};
    return "{\n  " + join(members, ",\n  ") + "\n}\n";
}

inline std::string attribute(const char* name, const std::string& value) {
    return " " + std::string(name) + "=\"" + xml_text(value) + '"';
}

inline std::string place_of(const Finding& finding) {
    return finding.file.empty() ? "" : " at " + finding.file + ":" + std::to_string(finding.line);
}

inline std::string test_case(const std::string& name, const std::string& attributes,
                             const std::string& content) {
    return "    <testcase" + attribute("classname", "cuda-emu") + attribute("name", name) +
           attributes + ">" + content + "</testcase>\n";
}

inline std::string failure(const std::string& type, const std::string& message) {
    return "<failure" + attribute("type", type) + attribute("message", message) + ">" +
           xml_text(message) + "</failure>";
}

// The command is one test, and each finding is another. A note passes.
inline std::string as_junit(const Outcome& outcome) {
    const std::string trouble = outcome.trouble();
    const std::string time = attribute("time", std::to_string(outcome.elapsed_s));
    const bool timed_out = outcome.ending && outcome.ending->timed_out;
    std::string cases =
        test_case(for_shell(outcome.command), time,
                  trouble.empty() ? "" : failure(timed_out ? "timeout" : "exit-status", trouble));
    for (const Finding& finding : outcome.findings) {
        const std::string kernel = finding.kernel.empty() ? "" : " in " + finding.kernel;
        cases += test_case(
            finding.kind + kernel + place_of(finding),
            finding.file.empty()
                ? ""
                : attribute("file", finding.file) + attribute("line", std::to_string(finding.line)),
            finding.is_error ? failure(finding.kind, finding.message)
                             : "<system-out>" + xml_text(finding.message) + "</system-out>");
    }
    const std::string totals =
        attribute("tests", std::to_string(1 + outcome.findings.size())) +
        attribute("failures", std::to_string(outcome.count(true) + (trouble.empty() ? 0 : 1))) +
        attribute("errors", "0") + time;
    return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites" + totals + ">\n  <testsuite" +
           attribute("name", std::string("cuda-emu (") + kEmulated + ")") + totals + ">\n" + cases +
           "  </testsuite>\n</testsuites>\n";
}

inline std::string counted(std::size_t count, const char* thing) {
    return std::to_string(count) + " " + thing + (count == 1 ? "" : "s");
}

inline std::string profile_line(const Json& kernel) {
    std::string line = "kernel '" + kernel["name"].string + "'";
    if (kernel["estimated_launches"].number > 0) line += " (estimated)";
    if (kernel["interrupted_launches"].number > 0) line += " (interrupted)";
    for (const std::string access :
         {"global_load", "global_store", "shared_load", "shared_store"}) {
        const std::string units = starts_with(access, "global") ? "sectors" : "wavefronts";
        const double requests = kernel[access + "_requests"].number;
        if (requests == 0) continue;
        line += formatted(", %.1f (%.1f would do) ", kernel[access + "_" + units].number / requests,
                          kernel[access + "_least_" + units].number / requests);
        line += units + " a " + replaced(access, "_", " ");
    }
    return line;
}

// The programs' own messages may never have reached the terminal, so they are listed here.
inline Words summary_of(const Outcome& outcome) {
    constexpr std::size_t kMostListed = 10;
    Words lines = outcome.remarks;
    lines.resize(std::min(lines.size(), kMostListed));
    for (const bool errors : {false, true}) {
        std::size_t listed = 0;
        for (const Finding& finding : outcome.findings) {
            if (finding.is_error == errors && listed++ < kMostListed)
                lines.push_back((errors ? "error: " : "note: ") + finding.kind + place_of(finding) +
                                ": " + finding.message);
        }
    }
    if (outcome.ending && outcome.ending->left_running > 0)
        lines.push_back("Stopped " + std::to_string(outcome.ending->left_running) +
                        " of the command's processes, which outlived it.");
    const std::string trouble = outcome.trouble();
    lines.push_back(
        std::string(outcome.has_passed() ? "PASS" : "FAIL") + " (" + kEmulated +
        "): " + (trouble.empty() ? "" : trouble + "; ") + counted(outcome.count(true), "error") +
        " and " + counted(outcome.count(false), "note") + ", and " +
        (outcome.programs == 0 ? "no CUDA program" : counted(outcome.programs, "CUDA program")) +
        " ran.");
    return lines;
}

}  // namespace emu
