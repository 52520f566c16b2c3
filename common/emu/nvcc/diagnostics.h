// The errors among a compiler's or a linker's messages, and cuda-emu's findings about them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <string>
#include <vector>

#include "../channel.h"
#include "job.h"

namespace emu {

struct Diagnostic {
    std::string file;  // empty if it names no line of source
    std::size_t line = 0;
    std::string text;
};

inline std::string without_colours(const std::string& messages) {
    std::string plain;
    std::size_t copied = 0;
    for (std::size_t at = 0; (at = messages.find("\x1b[", copied)) != std::string::npos;) {
        plain.append(messages, copied, at - copied);
        copied = std::min(messages.find_first_of("mK", at), messages.size() - 1) + 1;
    }
    return plain.append(messages, copied);
}

// From "FILE:LINE" or "FILE:LINE:COLUMN".
inline Diagnostic diagnostic_at(std::string place, const std::string& text) {
    Diagnostic found = {"", 0, text};
    for (int i = 0; i < 2; ++i) {
        const std::size_t colon = place.rfind(':');
        if (colon == std::string::npos || !is_number(place.substr(colon + 1))) break;
        found.line = std::strtoul(&place[colon + 1], nullptr, 10);
        found.file = place.erase(colon);
    }
    return found;
}

// An error with no line is about the command, such as a bad option or a missing library, unless the
// linker misses a function or has it twice.
inline std::vector<Diagnostic> errors_in(const std::string& messages) {
    std::vector<Diagnostic> errors;
    Diagnostic origin;  // the line that asked for a template, to which its library's errors belong
    for (const std::string& line : split(without_colours(messages), '\n')) {
        if (line[0] == ' ') continue;  // source, quoted
        if (const std::size_t at = line.find(":   required from here"); at != std::string::npos)
            origin = diagnostic_at(line.substr(0, at), "");
        const std::size_t count_before = errors.size();
        for (const std::string_view mark : {": error: ", ": fatal error: "}) {
            const std::size_t at = line.find(mark);
            if (at == std::string::npos) continue;
            Diagnostic error = diagnostic_at(line.substr(0, at), line.substr(at + mark.size()));
            if (!origin.file.empty() && contains(error.file, "/include/c++/"))
                error = {origin.file, origin.line, error.text};
            if (!error.file.empty()) errors.push_back(error);
        }
        if (errors.size() > count_before) continue;
        for (const char* mark : {"undefined reference to", "multiple definition of",
                                 "undefined symbol", "Undefined symbols", "duplicate symbol"}) {
            const std::size_t at = line.find(mark);
            if (at == std::string::npos || at < 2 || contains(line, ": warning: ")) {
                if (at == 0) errors.push_back({"", 0, line});
                continue;
            }
            const std::size_t start = line.rfind(": ", at - 3);
            const std::size_t place = start == std::string::npos ? 0 : start + 2;
            errors.push_back(diagnostic_at(line.substr(place, at - 2 - place), line.substr(at)));
        }
    }
    return errors;
}

// Whether a build system is only finding out what the compiler can do. It may read all that the
// program prints.
inline bool is_trial(const Job& job) {
    const std::string paths = working_folder() + "/ /" + job.output + " /" + join(job.inputs, " /");
    if (contains(paths, "/conftest.") && exists("confdefs.h")) return true;  // Autoconf
    for (const char* mark :
         {"/CMakeFiles/CMakeTmp/", "/CMakeFiles/CMakeScratch/", "/CMakeFiles/cmTC_",
          "/CompilerIdC/", "/CompilerIdCXX/", "/CompilerIdCUDA/", "/meson-private/"}) {
        if (contains(paths, mark)) return true;
    }
    return false;
}

// After a failure. A build file tries a compiler on text that it pipes in.
inline void tell_cuda_emu(const Job& job, const std::string& messages, channel::Type type) {
    constexpr std::size_t kMostErrors = 20;
    if (is_trial(job) || std::any_of(job.inputs.begin(), job.inputs.end(), is_stream)) return;
    std::vector<Diagnostic> errors = errors_in(messages);
    for (const std::string& input : job.inputs) {
        if (language_by_name(input) != Language::none && !exists(input))
            errors.push_back({"", 0, "there is no file " + input});
    }
    errors.resize(std::min(errors.size(), kMostErrors));
    for (const Diagnostic& error : errors) {
        const bool is_our_lack = contains(error.text, "the CPU emulator ");
        channel::send({type, is_our_lack ? "unsupported" : "compile", "",
                       error.file.empty() ? "" : error.file + ":" + std::to_string(error.line),
                       working_folder(), error.text});
    }
}

}  // namespace emu
