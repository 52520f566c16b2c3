// All that the emulator asks of the operating system. posix/ and windows/ each answer it.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <string>
#include <vector>

#include "span.h"

namespace cuda_emu {

// ---- Memory ----

std::size_t page_bytes();
std::size_t installed_bytes();
// How much more this process can use before it is refused or killed.
std::size_t spare_bytes();
// The same for addresses that are only reserved.
std::size_t spare_address_bytes();

// Pages of zeros, which take memory only once they are used. Empty if there are none to be had.
Span map_pages(std::size_t bytes, bool accessible);
bool set_accessible(const Span& pages, bool accessible);
// Gives the memory back, and keeps its addresses taken and inaccessible.
bool discard_pages(const Span& pages);
void unmap_pages(const Span& pages);
bool is_read_only(const void* address);

// A stack that takes memory only as it grows. Empty if there is none to be had. One that overflows
// faults at an address within kStackGuardBytes below its start.
inline constexpr std::size_t kStackGuardBytes = std::size_t{256} << 10U;
Span map_stack(std::size_t bytes);

// ---- Threads ----

int usable_cores();
bool is_main_thread();

// Linux takes every __shared__ variable out of each new thread's stack. This adds as much
// again.
void enlarge_thread_stacks();

// Starts a thread that is never joined, and that none of the program's own signals go to.
bool start_thread(void (*run)(void* argument), void* argument);

using CpuTime = std::chrono::nanoseconds;
CpuTime cpu_time_of_thread();

// ---- Interruptions ----

enum class Fault : std::uint8_t {
    memory,
    division,
    jump,         // to an address that holds no code
    instruction,  // that is not valid, as compilers put where code must never come
};

// Call it in each thread. The handler returns whether it has mended the fault; if not, whoever had
// such faults before gets it.
void catch_faults(bool (*handler)(Fault fault, const void* address));
// Whether the program, or a sanitizer, gets the faults that this handler leaves.
bool has_other_fault_handler();

// Stops the calling thread in the debugger, from where it can go on. With no debugger, it does
// nothing.
void break_in_debugger();

// Interrupts a busy thread about every tenth of a second, but never while a debugger has the
// process stopped.
void start_ticking(void (*tick)());
void stop_ticking();

// Where Ctrl-C or a request to end would have ended the process, another thread calls this instead.
// It must lead to end_as_requested. A second request ends the process at once.
void catch_requests_to_end(void (*answer)());
[[noreturn]] void end_as_requested();

// ---- Code ----

// The return addresses of this thread, innermost first, as far as its stack is intact.
inline constexpr std::size_t kMostFrames = 60;
std::vector<const void*> call_stack();

// The memory of the shared library that holds the address. Empty for the program itself.
Span shared_library_at(const void* address);

// The path of NVIDIA's own runtime, if this process has loaded it too.
std::string real_runtime_library();

// What addr2line, or atos on macOS, prints about the calls that return to these addresses, which
// are all in the program or all in one shared library. It is empty if that tool is missing. The
// limit is what fits in a command on Windows.
inline constexpr std::size_t kMostInOneCommand = 2048;
std::vector<std::string> run_line_tool(const std::vector<const void*>& return_addresses);

// ---- The process ----

bool has_debugger();

std::string working_folder();
// The same path, with `/` between its folders.
std::string with_slashes(std::string path);
// On Windows, only the variable itself has every character of the path. Null if it fails.
std::FILE* create_file_named_by(const char* variable);
bool errors_go_to_terminal();
// By exit, quick_exit or a return from main.
void at_every_exit(void (*last)());
void in_every_forked_child(void (*first)());
[[noreturn]] void exit_at_once(int status);

}  // namespace cuda_emu
