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
    unsigned threads = 1;  // of the host, that run blocks
    std::string profile;   // the file to write, if any
    bool reversed = false;
    Checks checks = Checks::sampled;
    bool strict = false;  // a failed assert, or a refused launch that is ignored, fails the program
};

const Settings& settings();

// Set before main by code that was compiled with hooks on every access. AddressSanitizer's hooks
// leave some out, so a program that has those gets the basic checks only.
inline bool sees_every_access = false;

inline bool checks_order() { return sees_every_access && settings().checks != Checks::basic; }

}  // namespace cuda_emu
