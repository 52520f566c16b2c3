// An outcome as JSON, as JUnit XML, and in words. docs/cuda-emu.md describes them.
#pragma once

#include <cstdio>
#include <cwchar>
#include <locale>
#include <string>

#include "outcome.h"

namespace emu {

inline constexpr const char* kEmulated = "emulated on the CPU; no GPU was tested";

// Bytes that are not UTF-8 become U+FFFD, as do the characters that XML cannot hold.
inline std::u32string characters_of(std::string_view text) {
    const auto& utf8 =
        std::use_facet<std::codecvt<char32_t, char, std::mbstate_t>>(std::locale::classic());
    std::u32string characters;
    for (const char *next = text.data(), *end = next + text.size(); next < end;) {
        std::mbstate_t state{};
        const char* start = next;
        char32_t c = 0;
        char32_t* written = nullptr;
        utf8.in(state, start, end, next, &c, &c + 1, written);
        if (written == &c) next = start + 1;
        const bool is_valid = written != &c && (c >= ' ' || c == '\n' || c == '\t') &&
                              (c < 0xD800 || c > 0xDFFF) && c != 0xFFFE && c != 0xFFFF;
        characters += is_valid ? c : U'\uFFFD';
    }
    return characters;
}

inline std::string numbered(const char* pattern, char32_t c) {
    char text[16];
    std::snprintf(text, sizeof text, pattern, static_cast<unsigned>(c));
    return text;
}

inline std::string as_json_escape(char32_t c) {
    constexpr char32_t kFirstPair = 0x10000;
    if (c < kFirstPair) return numbered("\\u%04x", c);
    return numbered("\\u%04x", 0xD800 + ((c - kFirstPair) >> 10U)) +
           numbered("\\u%04x", 0xDC00 + (c & 0x3FFU));
}

// For text that is JSON already.
inline std::string in_ascii(std::string_view json) {
    std::string ascii;
    for (const char32_t c : characters_of(json))
        ascii += c < 0x7F ? std::string(1, static_cast<char>(c)) : as_json_escape(c);
    return ascii;
}

// null if it is empty.
inline std::string json_text(std::string_view text) {
    std::string json;
    for (const char32_t c : characters_of(text)) {
        if (c == '"' || c == '\\') json += '\\';
        json += c >= ' ' && c < 0x7F ? std::string(1, static_cast<char>(c)) : as_json_escape(c);
    }
    return text.empty() ? "null" : '"' + json + '"';
}

inline std::string xml_text(std::string_view text) {
    std::string xml;
    for (const char32_t c : characters_of(text)) {
        const bool is_plain = c >= ' ' && c < 0x7F && c != '<' && c != '>' && c != '&' && c != '"';
        xml += is_plain ? std::string(1, static_cast<char>(c)) : numbered("&#%u;", c);
    }
    return xml;
}

inline std::string json_list(const Words& items) {
    return items.empty() ? "[]" : "[\n    " + join(items, ",\n    ") + "\n  ]";
}

inline std::string as_json(const Outcome& outcome) {
    Words findings;
    for (const Finding& finding : outcome.findings) {
        findings.push_back("{\"kind\": " + json_text(finding.kind) +
                           ", \"severity\": " + json_text(finding.is_error ? "error" : "note") +
                           ", \"kernel\": " + json_text(finding.kernel) +
                           ", \"file\": " + json_text(finding.file) + ", \"line\": " +
                           (finding.line > 0 ? std::to_string(finding.line) : "null") +
                           ", \"count\": " + std::to_string(finding.count) +
                           ", \"message\": " + json_text(finding.message) + "}");
    }
    const Words members = {
        "\"schema\": 1",
        "\"result\": " + json_text(outcome.has_passed() ? "PASS" : "FAIL"),
        "\"exit_status\": " + (outcome.ending ? std::to_string(outcome.ending->status) : "null"),
        std::string("\"timed_out\": ") +
            (outcome.ending && outcome.ending->timed_out ? "true" : "false"),
        "\"findings\": " + json_list(findings),
        "\"kernels\": " + in_ascii(json_list(outcome.kernels))};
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

// A kernel's own counts come ahead of those of its lines.
inline std::string profile_line(const std::string& kernel) {
    const auto count = [&](const std::string& name) {
        const std::size_t at = kernel.find("\"" + name + "\": ");
        return at == std::string::npos ? 0 : std::strtod(&kernel[at + name.size() + 4], nullptr);
    };
    const std::size_t name = kernel.find(": \"") + 3;
    std::string line = "kernel '" + kernel.substr(name, kernel.find("\", ") - name) + "'";
    for (const std::string access :
         {"global_load", "global_store", "shared_load", "shared_store"}) {
        const std::string units = starts_with(access, "global") ? "sectors" : "wavefronts";
        const double requests = count(access + "_requests");
        if (requests == 0) continue;
        char ratios[64];
        std::snprintf(ratios, sizeof ratios, "%.1f (%.1f would do) ",
                      count(access + "_" + units) / requests,
                      count(access + "_least_" + units) / requests);
        line += std::string(", ") + ratios + units + " a " + join(split(access, '_'), " ");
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
