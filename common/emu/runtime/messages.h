// What the emulator tells the user, all of it on standard error.
#pragma once

#include <string>

#include "../include/cuda_emu/site.h"

namespace cuda_emu {

__attribute__((format(printf, 1, 2))) std::string format(const char* pattern, ...);

// "file.cu:12"
std::string text_of(const Site& site);

void note(const std::string& message);

// The program goes on and sees a GPU's error code, but its exit status will be 1 whatever it does
// about it: many programs check nothing.
void report_mistake(const std::string& message);

// For a mistake after which there is no going on.
[[noreturn]] void stop(const std::string& message);

}  // namespace cuda_emu
