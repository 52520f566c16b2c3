// What came of a run: how the command ended, and what the programs below it found.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "../../system/json_reader.h"
#include "../channel.h"
#include "../system.h"
#include "processes.h"

namespace emu {

struct Finding {
    std::string kind;
    bool is_error;
    std::string kernel;  // each of these three is empty, or 0, if there is none
    std::string file;
    long line;
    std::int64_t count;
    std::string message;
};

struct Outcome {
    Words command;
    std::optional<Ending> ending;  // none while it runs
    double elapsed_s = 0;
    std::vector<Finding> findings = {};
    std::size_t programs = 0;
    Words remarks = {};
    Words kernels = {};  // each a JSON object
    bool has_lost_report = false;
    bool is_estimate = false;

    std::size_t count(bool errors) const {
        const auto is_counted = [&](const Finding& finding) { return finding.is_error == errors; };
        return static_cast<std::size_t>(
            std::count_if(findings.begin(), findings.end(), is_counted));
    }

    // Empty if the command ended well, whatever was found.
    std::string trouble() const {
        if (!ending) return "cuda-emu has not finished";
        if (ending->timed_out) return "the time ran out";
        if (ending->interrupting_signal != 0) return "the run was interrupted";
        if (has_lost_report) return "a report could not be written";
        if (is_estimate) return "the counts are estimates, and results were not computed";
        return ending->status == 0
                   ? ""
                   : "the command's exit status was " + std::to_string(ending->status);
    }

    bool has_passed() const { return trouble().empty() && count(true) == 0; }

    int exit_status() const {
        if (!ending || ending->timed_out) return 1;
        if (ending->interrupting_signal != 0) return 128 + ending->interrupting_signal;
        return ending->status != 0 ? ending->status : has_passed() ? 0 : 1;
    }
};

// One that a killed process left unfinished is passed over.
inline std::vector<channel::Record> decode(const std::string& bytes) {
    std::vector<channel::Record> records;
    for (const std::string& text : split(bytes, channel::kStart)) {
        Words fields(1);
        for (const char c : text)
            c == channel::kEndOfField ? void(fields.emplace_back()) : fields.back().push_back(c);
        if (fields.size() != 7 || text.back() != channel::kEnd) continue;
        records.push_back({static_cast<channel::Type>(text[0]), fields[1], fields[2], fields[3],
                           fields[4], fields[5], std::strtoll(fields[6].c_str(), nullptr, 10)});
    }
    return records;
}

// From cuda-emu's own folder, if the file is there.
inline std::string path_from_here(const std::string& file, const std::string& folder) {
    const std::string whole = starts_with(file, "/") ? file : folder + "/" + file;
    const std::string path = exists(whole) ? real_path(whole) : file;
    const std::string here = working_folder() + "/";
    return starts_with(path, here) ? path.substr(here.size()) : path;
}

inline Finding finding_of(const channel::Record& record) {
    Finding finding = {record.kind, record.type != channel::Type::note, record.kernel, "", 0, 0,
                       record.text};
    const Place place = split_place(record.place);
    if (!place.file.empty()) finding.file = path_from_here(place.file, record.folder);
    finding.line = place.line;
    return finding;
}

inline void add_kernels(const std::string& profile, Outcome& outcome) {
    try {
        const Json json = read_json(profile);
        outcome.is_estimate |= json["estimated"].number != 0;
        for (const Json& kernel : json["kernels"].items)
            outcome.kernels.emplace_back(kernel.source);
    } catch (const std::runtime_error& error) {
        outcome.remarks.push_back(std::string("A program's profile was lost: ") + error.what());
    }
}

inline void add_records(const std::vector<channel::Record>& records, Outcome& outcome) {
    std::map<std::tuple<channel::Type, std::string, std::string, std::string>, std::size_t> places;
    for (const channel::Record& record : records) {
        if (record.type == channel::Type::program) {
            ++outcome.programs;
        } else if (record.type == channel::Type::remark) {
            if (std::count(outcome.remarks.begin(), outcome.remarks.end(), record.text) == 0)
                outcome.remarks.push_back(record.text);
        } else if (record.type == channel::Type::profile) {
            add_kernels(record.text, outcome);
        } else if (record.type != channel::Type::host_error || !outcome.trouble().empty()) {
            const auto [place, is_new] = places.try_emplace(
                {record.type, record.folder, record.place, record.text}, outcome.findings.size());
            if (is_new) outcome.findings.push_back(finding_of(record));
            outcome.findings[place->second].count += record.count;
        }
    }
    const auto is_taken_back = [](const Finding& finding) { return finding.count <= 0; };
    std::vector<Finding>& findings = outcome.findings;
    findings.erase(std::remove_if(findings.begin(), findings.end(), is_taken_back), findings.end());
}

}  // namespace emu
