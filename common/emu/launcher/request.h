// cuda-emu's command line.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <stdexcept>
#include <string>

#include "../system.h"

namespace emu {

inline constexpr const char* kUsage =
    "Usage: cuda-emu [--report=FILE] [--junit=FILE] [--timeout=SECONDS] [--profile] [--estimate] "
    "COMMAND "
    "[ARGUMENT...]";

inline constexpr const char* kDescription = R"(
Runs a command with the CPU emulator as its only CUDA toolkit, and collects what the emulator finds
in every program below it. For example: cuda-emu make, or cuda-emu python3 grader.py

  --report=FILE      write the findings as JSON; the checks are then full and strict
  --junit=FILE       the same, as JUnit XML
  --timeout=SECONDS  stop the command, and all that it has started, after this long
  --profile          count each kernel's memory traffic
  --estimate         the same, from a few blocks of each large grid; this never gives a PASS
  --toolkit          print the folder of the emulator's toolkit, and run nothing
  --fetch-headers    download Thrust, CUB and libcu++, for a machine with no CUDA toolkit

The exit status is the command's if that is not 0. Otherwise it is 1 if there was an error or the
time ran out. It is 2 for bad usage.
)";

struct Request {
    std::string report;
    std::string junit;
    double timeout_s = 0;
    bool profiles = false;
    bool estimates = false;
    std::string question;  // such as --help
    Words command;
};

inline double read_seconds(const std::string& text) {
    constexpr double kMost = 1e7;
    char* end = nullptr;
    const double seconds = std::strtod(text.c_str(), &end);
    if (*end != '\0' || !(seconds >= 0.001 && seconds <= kMost))
        throw std::runtime_error(
            "--timeout takes a number of seconds, from 0.001 to 10000000; got '" + text + "'");
    return seconds;
}

// Of a file that may not be there yet.
inline std::string whole_path(const std::string& file) {
    return real_path(real_path(folder_of(file)) + "/" + name_of(file));
}

inline Request read_request(const Words& arguments) {
    Request request;
    std::size_t i = 1;
    for (; i < arguments.size() && starts_with(arguments[i], "-"); ++i) {
        const std::string& word = arguments[i];
        const std::size_t equals = word.find('=');
        const std::string name = word.substr(0, equals);
        const std::string value = equals == std::string::npos ? "" : word.substr(equals + 1);
        if (word == "--") {
            ++i;
            break;
        }
        if (is_among(word, "--help -h --version --toolkit"))
            return {"", "", 0, false, false, word, {}};
        if (word == "--fetch-headers") {
            // Otherwise a command would seem to have passed, and never have run.
            if (arguments.size() > 2)
                throw std::runtime_error("run cuda-emu --fetch-headers alone, with no command");
            return {"", "", 0, false, false, word, {}};
        }
        if (is_among(word, "--profile --estimate")) {
            request.profiles = true;
            request.estimates |= word == "--estimate";
        } else if (!is_among(name, "--report --junit --timeout")) {
            throw std::runtime_error("unknown option '" + word + "'");
        } else if (value.empty()) {
            throw std::runtime_error(name + " needs a value, as in " + name +
                                     (name == "--timeout" ? "=60" : "=FILE"));
        } else if (name == "--timeout") {
            request.timeout_s = read_seconds(value);
        } else {
            (name == "--report" ? request.report : request.junit) =
                value == "-" ? "/dev/stdout" : value;
        }
    }
    request.command.assign(arguments.begin() + static_cast<std::ptrdiff_t>(i), arguments.end());
    if (request.command.empty()) throw std::runtime_error("name a command to run");
    if (!request.report.empty() && whole_path(request.report) == whole_path(request.junit))
        throw std::runtime_error("--report and --junit name the same file");
    return request;
}

}  // namespace emu
