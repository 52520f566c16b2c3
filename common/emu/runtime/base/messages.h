// What the emulator tells the user, all of it on standard error.
#pragma once

#include <string>

namespace cuda_emu {

// To MinGW, "printf" means Microsoft's old one, which has no %zu. C++ programs get a newer one.
#ifdef __MINGW32__
__attribute__((format(gnu_printf, 1, 2)))
#else
__attribute__((format(printf, 1, 2)))
#endif
std::string format(const char* pattern, ...);

void note(const std::string& message);
// For what is no mistake. Where a grader takes standard error, cuda-emu shows it instead.
void note_once(const std::string& message);

// A line that the next message or call replaces. "" removes it.
void show_progress(const std::string& message);

// For a bad setting, which is no mistake of the program's.
[[noreturn]] void refuse_to_run(const std::string& message);

}  // namespace cuda_emu
