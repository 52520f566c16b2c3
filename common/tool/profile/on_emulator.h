// Runs an emulated program, and reports what was counted, with a picture for each kernel.
#pragma once

#include <cstddef>
#include <cstdio>
#include <stdexcept>
#include <string>

#include "../../emu/channel.h"
#include "../../system/folders.h"
#include "../../system/interrupt.h"
#include "../../system/process.h"
#include "from_json.h"
#include "picture.h"
#include "report.h"

namespace tool::profile {

// Of accesses that waste nothing, the one with most requests stands for the kernel. Empty if it
// has no access.
inline std::string picture_of_worst_access(const Kernel& kernel) {
    const Line* worst_line = nullptr;
    const Access* worst_access = nullptr;
    Traffic worst;
    for (const Line& line : kernel.lines) {
        for (const Access& access : kAccesses) {
            const Traffic& traffic = line.counts.traffic[access.index];
            if (traffic.waste() > worst.waste() ||
                (traffic.waste() == worst.waste() && traffic.requests > worst.requests)) {
                worst_line = &line;
                worst_access = &access;
                worst = traffic;
            }
        }
    }
    if (worst_line == nullptr) return "";
    return picture_of(kernel.name + ", " + worst_line->place(), *worst_access,
                      worst_line->worst[worst_access->index]);
}

// "tiled<0u>" gives "tiled-0u".
inline std::string file_name_for(const std::string& kernel) {
    constexpr std::size_t kLongest = 100;
    constexpr const char* kPlain =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    std::string name;
    for (const char c : kernel) {
        if (contains(kPlain, {&c, 1})) {
            name += c;
        } else if (!ends_with(name, "-")) {
            name += '-';
        }
    }
    if (ends_with(name, "-")) name.pop_back();
    return name.substr(0, kLongest);
}

// Gives whether there was any to write.
inline bool write_pictures(const Profile& profile, const std::string& folder) {
    Words taken;  // in lower case, as some file systems ignore case
    for (std::size_t i = 0; i < profile.kernels.size(); ++i) {
        const std::string picture = picture_of_worst_access(profile.kernels[i]);
        if (picture.empty()) continue;
        std::string name = file_name_for(profile.kernels[i].name);
        if (name.empty() || has(taken, lower_case(name)))
            name += (name.empty() ? "kernel." : ".") + std::to_string(i + 1);
        taken.push_back(lower_case(name));
        write_file(folder + "/" + name + ".svg", picture);
    }
    return !taken.empty();
}

inline Profile read_profile(const std::string& file, const std::string& text) {
    try {
        return profile_from_json(text);
    } catch (const std::runtime_error& error) {
        throw std::runtime_error("cannot read " + file + ": " + error.what());
    }
}

// The folder gets the pictures, and the counts too unless CUDA_EMU_PROFILE names a file for them.
inline int run_on_emulator(const std::string& given_folder, const Words& program) {
    if (!make_folders(given_folder)) fail_for_file("cannot create", given_folder);
    const std::string folder = real_path(given_folder);
    std::string file = environment("CUDA_EMU_PROFILE");
    if (file.empty()) file = folder + "/profile.json";

    // A program that never starts must not be given the last run's results.
    for (const std::string& picture : matching(folder, "*.svg")) remove_file(picture);
    if (is_file(file)) write_file(file, "");

    catch_interrupts();  // Ctrl-C goes to the program too, which then writes what it has
    const Outcome outcome = run({program, Capture::nothing, {"CUDA_EMU_PROFILE=" + file}});
    std::fputs(outcome.errors.c_str(), stderr);
    if (outcome.ending == Ending::crashed)
        std::fprintf(stderr, "%s\n", name_of_crash(outcome.status).c_str());
    const std::string text = is_file(file) ? read_file(file) : "";
    if (text.empty()) {
        std::fputs("There is no profile, because the program did not come to an orderly end.\n",
                   stderr);
        return 1;
    }

    const Profile profile = read_profile(file, text);
    std::printf("\n%s", report_of(profile).c_str());
    if (write_pictures(profile, folder))
        std::printf("\nA picture of each kernel's worst access is in %s\n", folder.c_str());
    const int status = outcome.exit_status();
    return profile.is_estimate && status == channel::kStatusOfEstimate ? 0 : status;
}

}  // namespace tool::profile
