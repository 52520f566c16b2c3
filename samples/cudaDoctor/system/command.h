// A program to run, with no shell in between. process_posix.h and process_windows.h run it.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>

#include "../facts.h"

namespace doctor {

using VariableChanges = std::map<std::string, std::optional<std::string>>;  // nullopt removes one

struct Command {
    Lines words;
    VariableChanges variables;
    int timeout_s = 0;  // of silence, so that a machine with many GPUs has time for each
};

// Even a program that keeps talking is stopped after this many timeouts.
inline constexpr int kMostTimeouts = 10;

// Output past this is dropped, and no longer counts as a sign of life.
inline constexpr std::size_t kMostOutputBytes = 1U << 18U;

}  // namespace doctor
