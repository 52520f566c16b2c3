// What the emulator's programs ask of the operating system. Paths and arguments are UTF-8 on
// Windows too, and the paths that come from here have `/` between their folders.
#pragma once

#include <cstdio>
#include <string>

#include "text.h"

namespace emu {

#ifdef _WIN32
inline constexpr bool kOnWindows = true;
#else
inline constexpr bool kOnWindows = false;
#endif

inline Words arguments(int argc, char** argv);
// With links followed.
inline std::string own_program();
inline std::string working_folder();
inline unsigned long process_number();
inline bool errors_go_to_terminal();

// Empty if it is not set.
inline std::string environment(const char* name);
inline void set_environment(const char* name, const std::string& value);

inline bool exists(const std::string& path);
inline bool is_folder(const std::string& path);
// With links followed; unchanged if that fails.
inline std::string real_path(const std::string& path);

// Each gives null or false if it fails, and sets errno.
inline std::FILE* open_file(const std::string& path, const char* mode);
inline bool make_folder(const std::string& path, bool is_private);
inline bool replace_file(const std::string& from, const std::string& to);
inline bool allow_running(const std::string& path);
// An empty folder too.
inline void remove_file(const std::string& path);

// Runs a program, found by PATH, and gives its exit status. Its standard output goes to `output`,
// and its standard error is added to `errors`, where those are not null.
inline int run_program(const Words& command, std::FILE* output, std::string* errors);

}  // namespace emu

#ifdef _WIN32
#include "for_windows.h"
#else
#include "for_posix.h"
#endif
