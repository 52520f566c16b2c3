// Reads the file that the emulator writes for CUDA_EMU_PROFILE.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

#include "../../system/json_reader.h"
#include "counts.h"

namespace tool::profile {

// A control character could upset the terminal.
inline std::string printable(std::string name) {
    for (char& c : name) c = static_cast<unsigned char>(c) < ' ' ? '?' : c;
    return name;
}

inline std::int64_t whole_number(const Json& json, double least, double most) {
    if (json.number < least || json.number > most)
        throw std::runtime_error(formatted("the number %g is out of range", json.number));
    return static_cast<std::int64_t>(json.number);
}

inline Counts counts_from(const Json& json) {
    Counts counts;
    for (const Access& access : kAccesses) {
        const std::string name = access.name;
        const char* units = access.is_shared ? "wavefronts" : "sectors";
        counts.traffic[access.index] = {
            json[name + "_requests"].number, json[name + "_" + units].number,
            json[name + "_least_" + units].number, json[name + "_bytes"].number};
    }
    counts.steps = json["steps"].number;
    counts.idle_lanes = json["idle_lanes"].number;
    counts.absent_lanes = json["absent_lanes"].number;
    counts.barriers = json["barriers"].number;
    counts.atomics = json["atomics"].number;
    counts.contended_atomics = json["contended_atomics"].number;
    counts.most_atomics_on_one_address = json["most_atomics_on_one_address"].number;
    return counts;
}

inline Example example_from(const Json& json) {
    constexpr double kLargestOffset = 9e18;
    const std::vector<Json>& offsets = json["offsets"].items;
    if (offsets.size() != kWarpLanes) throw std::runtime_error("an access must have 32 offsets");
    Example example;
    example.bytes = static_cast<int>(whole_number(json["bytes"], 1, kSectorBytes));
    example.units = json["units"].number;
    example.least_units = json["least_units"].number;
    for (int lane = 0; lane < kWarpLanes; ++lane) {
        example.takes_part[lane] = offsets[lane].kind != Json::Kind::null;
        example.offsets[lane] = whole_number(offsets[lane], 0, kLargestOffset);
    }
    return example;
}

inline void read_line(const Json& json, Line& line) {
    line.file = printable(json["file"].string);
    line.number = json["line"].number;
    line.counts = counts_from(json);
    for (const Json& example : json["worst"].items) {
        for (const Access& access : kAccesses) {
            if (example["access"].string == access.name)
                line.worst[access.index] = example_from(example);
        }
    }
}

inline void read_kernel(const Json& json, Kernel& kernel) {
    constexpr double kMostThreads = 1024;
    kernel.name = printable(json["name"].string);
    kernel.launches = json["launches"].number;
    kernel.failed_launches = json["failed_launches"].number;
    kernel.estimated_launches = json["estimated_launches"].number;
    kernel.interrupted_launches = json["interrupted_launches"].number;
    kernel.blocks = json["blocks"].number;
    kernel.warps = json["warps"].number;
    kernel.odd_block_threads =
        static_cast<int>(whole_number(json["odd_block_threads"], 0, kMostThreads));
    kernel.counts = counts_from(json);
    for (const Json& line : json["lines"].items) read_line(line, kernel.lines.emplace_back());
}

// Throws if the text is no profile.
inline Profile profile_from_json(const std::string& text) {
    const Json json = read_json(text);
    if (json["kernels"].kind != Json::Kind::array)
        throw std::runtime_error("it has no list of kernels");
    Profile profile;
    profile.bytes_to_device = json["bytes_to_device"].number;
    profile.bytes_to_host = json["bytes_to_host"].number;
    profile.is_estimate = json["estimated"].number != 0;
    profile.is_interrupted = json["interrupted"].number != 0;
    for (const Json& kernel : json["kernels"].items)
        read_kernel(kernel, profile.kernels.emplace_back());
    return profile;
}

}  // namespace tool::profile
