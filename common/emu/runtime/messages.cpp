#include "messages.h"

#include <unistd.h>

#include <atomic>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>

#include "sanitizers.h"

namespace cuda_emu {
namespace {

// A mistake in a loop would bury the first message, which is the one that matters.
constexpr int kMostShown = 10;
std::atomic<int> mistakes{0};

void fail_if_mistaken() {
    if (mistakes == 0) return;
    note(format("FAILED: the program made %d mistake%s, shown above.", mistakes.load(),
                mistakes == 1 ? "" : "s"));
    std::fflush(nullptr);
    _exit(1);
}

// Before the program's own static objects, so that the check comes after their destructors.
__attribute__((constructor(101))) void announce() {
    std::fputs("[emulator] CUDA is emulated on the CPU; no GPU is used.\n", stderr);
    std::atexit(fail_if_mistaken);
}

}  // namespace

std::string format(const char* pattern, ...) {
    char text[2048];
    va_list arguments;
    va_start(arguments, pattern);
    std::vsnprintf(text, sizeof text, pattern, arguments);
    va_end(arguments);
    return text;
}

std::string text_of(const Site& site) { return format("%s:%d", site.file, site.line); }

void note(const std::string& message) {
    std::fflush(stdout);
    std::fprintf(stderr, "[emulator] %s\n", message.c_str());
}

void report_mistake(const std::string& message) {
    if (++mistakes > kMostShown) return;
    note("error: " + message);
    print_source_lines();
}

void stop(const std::string& message) {
    note("error: " + message);
    print_source_lines();
    _exit(1);
}

}  // namespace cuda_emu
