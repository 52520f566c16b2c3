// The CUDA_EMU_ variables of the environment. A bad value stops the program.
#pragma once

#include <cstdint>
#include <string>

namespace cuda_emu {

inline constexpr int kMostDevices = 16;
inline constexpr int kMostHostThreads = 1024;

enum class Checks : std::uint8_t { basic, sampled, full };

struct Settings {
    Settings();

    int devices = 1;
    unsigned threads = 1;        // of the host, that run blocks
    std::string profile;         // the file to write, if any
    bool sends_profile = false;  // to cuda-emu
    bool is_trial = false;       // a build system's, of which cuda-emu hears nothing
    bool reversed = false;
    Checks checks = Checks::sampled;
    bool reuses_results = true;  // of a launch, for one that repeats it
    bool estimates = false;      // the profile's counts, from some of a large grid's blocks
    bool strict = false;  // a failed assert, or a refused launch that is ignored, fails the program

    bool profiles() const { return !is_trial && (!profile.empty() || sends_profile); }
};

const Settings& settings();
void read_settings(bool is_trial);
// The full and strict checks, for whichever of the two the environment does not set.
void prefer_strictest_checks();

// AddressSanitizer's hooks leave some accesses out, so a program that has those clears this before
// main, and gets the basic checks only.
inline bool sees_every_access = true;

inline bool checks_order() {
    return sees_every_access && settings().checks != Checks::basic && !settings().estimates;
}

}  // namespace cuda_emu
