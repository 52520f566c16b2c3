// How findings reach cuda-emu. It names a file in the environment, and each emulated program and
// each compile below it adds records to that file as they happen, so that a crash loses none.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>

#ifndef _WIN32
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace channel {

inline constexpr const char* kFileVariable = "CUDA_EMU_RUN";
inline constexpr const char* kProfileVariable = "CUDA_EMU_RUN_PROFILE";
inline constexpr const char* kEstimateVariable = "CUDA_EMU_ESTIMATE";
inline constexpr int kStatusOfEstimate = 77;  // that of a skipped test
inline constexpr const char* kErrorsVariable = "CUDA_EMU_RUN_STDERR";
// Of `make test`, which counts the notes on every system, and with or without cuda-emu.
inline constexpr const char* kNotesVariable = "CUDA_EMU_RUN_NOTES";

enum class Type : char {
    error = 'E',
    note = 'N',
    host_error = 'H',  // of a compile with no CUDA in it, which may be a build's own trial
    program = 'P',     // an emulated program has started
    remark = 'R',      // `text` is for cuda-emu to show, and is no finding
    profile = 'C',     // `text` is its counts, as JSON
};

// Records that differ only in their counts are one finding, and their counts add up.
struct Record {
    Type type = Type::error;
    std::string kind = {};
    std::string kernel = {};
    std::string place = {};   // "main.cu:12"
    std::string folder = {};  // from which that path starts
    std::string text = {};
    std::int64_t count = 1;
};

// A record is its fields in that order, between these.
inline constexpr char kStart = '\x1d';
inline constexpr char kEndOfField = '\x1f';
inline constexpr char kEnd = '\x1e';

inline std::string encode(const Record& record) {
    std::string bytes = {kStart, static_cast<char>(record.type), kEndOfField};
    for (const std::string* field :
         {&record.kind, &record.kernel, &record.place, &record.folder, &record.text}) {
        for (const char c : *field) bytes += c >= kStart && c <= kEndOfField ? '?' : c;
        bytes += kEndOfField;
    }
    return bytes + std::to_string(record.count) + kEnd;
}

inline bool is_open() { return std::getenv(kFileVariable) != nullptr; }

// Tells one destination of standard error from another.
inline std::string identity_of_stderr() {
#ifndef _WIN32
    struct stat status{};
    if (fstat(STDERR_FILENO, &status) == 0)
        return std::to_string(status.st_dev) + ":" + std::to_string(status.st_ino);
#endif
    return "";
}

// Whether something between cuda-emu and this process takes its standard error, as a grader does
// that compares all that a program prints.
inline bool is_stderr_captured() {
    const char* theirs = std::getenv(kErrorsVariable);
    return is_open() && theirs != nullptr && identity_of_stderr() != theirs;
}

// False if it cannot be written. The file is then removed, by which cuda-emu knows that it has not
// heard everything.
inline bool send_bytes([[maybe_unused]] const std::string& bytes) {
#ifndef _WIN32
    const char* path = std::getenv(kFileVariable);
    if (path == nullptr) return true;
    const int file = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    const bool is_whole =
        write(file, bytes.data(), bytes.size()) == static_cast<long>(bytes.size());
    if (file >= 0) close(file);
    if (!is_whole) std::remove(path);
    return is_whole;
#else
    return true;
#endif
}

inline bool send(const Record& record) { return !is_open() || send_bytes(encode(record)); }

// `name` tells one note from another, and is the same in both orders of threads.
inline void list_note(const std::string& name) {
    const char* path = std::getenv(kNotesVariable);
    std::FILE* file = path != nullptr ? std::fopen(path, "a") : nullptr;
    if (file == nullptr) return;
    std::fprintf(file, "%s\n", name.c_str());
    std::fclose(file);
}

#ifdef __linux__

inline std::string about_process(long process, const char* what) {
    std::string text;
    const int file =
        open(("/proc/" + std::to_string(process) + "/" + what).c_str(), O_RDONLY | O_CLOEXEC);
    char chunk[4096];
    for (long bytes = 0; (bytes = read(file, chunk, sizeof chunk)) > 0;)
        text.append(chunk, static_cast<std::size_t>(bytes));
    if (file >= 0) close(file);
    return text;
}

// Its `stat` reads "NUMBER (NAME) STATE PARENT ...". 0 if it is gone.
inline long parent_in(const std::string& stat) {
    const std::size_t name_end = stat.rfind(')');
    return name_end == std::string::npos ? 0 : std::strtol(&stat[name_end + 3], nullptr, 10);
}

// Graders often clear a program's environment. This takes our variables back from the nearest
// cuda-emu among the process's ancestors. False if that one is another account's, whose variables
// cannot be read.
inline bool rejoin() {
    for (long process = getppid(); process > 0 && !is_open();) {
        const std::string stat = about_process(process, "stat");
        const bool is_cuda_emu = stat.find("(cuda-emu)") != std::string::npos;
        const std::string variables = is_cuda_emu ? about_process(process, "environ") : "";
        if (is_cuda_emu && variables.empty()) return false;
        for (const char* entry = variables.c_str(); entry < variables.data() + variables.size();
             entry += std::strlen(entry) + 1) {
            const char* equals = std::strchr(entry, '=');
            if (equals != nullptr && std::strncmp(entry, "CUDA_EMU_", 9) == 0)
                setenv(std::string(entry, equals).c_str(), equals + 1, 0);
        }
        process = parent_in(stat);
    }
    return true;
}

#else

inline bool rejoin() { return true; }

#endif

}  // namespace channel
