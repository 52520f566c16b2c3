// system.h for Linux and macOS.
#pragma once

#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <stdexcept>

#include "system.h"

namespace emu {

inline Words arguments(int argc, char** argv) {
    Words words;
    for (int i = 0; i < argc; ++i) words.push_back(std::string(argv[i]));
    return words;
}

inline std::string real_path(const std::string& path) {
    char real[PATH_MAX];
    return realpath(path.c_str(), real) != nullptr ? real : path;
}

inline std::string own_program() {
#ifdef __APPLE__
    char path[PATH_MAX] = {};
    std::uint32_t size = sizeof path;
    _NSGetExecutablePath(path, &size);
    return real_path(path);
#else
    // Unlike realpath, this serves even once another make has replaced the file.
    char path[PATH_MAX] = {};
    return readlink("/proc/self/exe", path, sizeof path - 1) > 0 ? path : "";
#endif
}

inline std::string working_folder() { return real_path("."); }
inline unsigned long process_number() { return static_cast<unsigned long>(getpid()); }
inline bool errors_go_to_terminal() { return isatty(STDERR_FILENO) != 0; }

inline std::string environment(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

inline void set_environment(const char* name, const std::string& value) {
    setenv(name, value.c_str(), 1);
}

inline bool exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

inline bool is_folder(const std::string& path) {
    struct stat status{};
    return stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode);
}

inline std::FILE* open_file(const std::string& path, const char* mode) {
    return std::fopen(path.c_str(), mode);
}

inline bool make_folder(const std::string& path, bool is_private) {
    return mkdir(path.c_str(), is_private ? 0700 : 0777) == 0;
}

inline bool replace_file(const std::string& from, const std::string& to) {
    return std::rename(from.c_str(), to.c_str()) == 0;
}

inline bool allow_running(const std::string& path) { return chmod(path.c_str(), 0755) == 0; }
inline void remove_file(const std::string& path) { std::remove(path.c_str()); }

// As a shell gives it.
inline int exit_status_of(int wait_status) {
    return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

// For a child that has just been forked.
[[noreturn]] inline void become_program(const Words& command) {
    std::vector<char*> words(command.size() + 1);
    for (std::size_t i = 0; i < command.size(); ++i)
        words[i] = const_cast<char*>(command[i].c_str());
    execvp(words[0], words.data());
    const int cause = errno;
    std::fprintf(stderr, "cannot run %s: %s\n", words[0], std::strerror(cause));
    _exit(cause == ENOENT ? 127 : 126);
}

inline int run_program(const Words& command, std::FILE* output, std::string* errors) {
    std::signal(SIGCHLD, SIG_DFL);  // where our parent ignores it, no exit status could be had
    int ends[2] = {};
    const pid_t child = pipe(ends) == 0 ? fork() : -1;
    if (child < 0)
        throw std::runtime_error("cannot run " + command[0] + ": " + std::strerror(errno));
    if (child == 0) {
        if (output != nullptr) dup2(fileno(output), STDOUT_FILENO);
        if (errors != nullptr) dup2(ends[1], STDERR_FILENO);
        close(ends[0]);
        close(ends[1]);
        become_program(command);
    }

    close(ends[1]);
    char chunk[4096];
    for (ssize_t bytes = 0; errors != nullptr && (bytes = read(ends[0], chunk, sizeof chunk)) > 0;)
        errors->append(chunk, static_cast<std::size_t>(bytes));
    close(ends[0]);
    int status = 0;
    if (waitpid(child, &status, 0) != child)
        throw std::runtime_error("cannot wait for " + command[0] + ": " + std::strerror(errno));
    if (WIFSIGNALED(status) && errors != nullptr)
        *errors += command[0] + ": " + strsignal(WTERMSIG(status)) + "\n";
    return exit_status_of(status);
}

}  // namespace emu
