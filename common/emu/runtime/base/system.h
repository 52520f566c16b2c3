// All that the emulator asks of the operating system.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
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

// ---- Threads ----

int usable_cores();

// The system takes every __shared__ variable out of each new thread's stack. This adds as much
// again.
void enlarge_thread_stacks();

// Starts a thread that is never joined, and that none of the program's own signals go to.
bool start_thread(void (*run)(void* argument), void* argument);

using CpuTime = std::chrono::nanoseconds;
CpuTime cpu_time_of_thread();

// ---- Interruptions ----

enum class Fault : std::uint8_t { memory, division };

// Call it in each thread. The handler returns whether it has mended the fault; if not, whoever had
// the signal before gets it.
void catch_faults(bool (*handler)(Fault fault, const void* address));

// Interrupts the process for each tenth of a second of its CPU time, so never while a debugger has
// it stopped.
void start_ticking(void (*tick)());
void stop_ticking();

// ---- Code ----

// The return addresses of this thread, innermost first.
std::vector<const void*> call_stack();

// For each return address, "file:line" of it and of each call that was inlined there, innermost
// first. Those are empty if the program has no line table, or the tool that reads it is missing.
std::vector<std::vector<std::string>> look_up_lines(
    const std::vector<const void*>& return_addresses);

// ---- The process ----

std::string working_folder();
bool errors_go_to_terminal();
// By exit, quick_exit or a return from main.
void at_every_exit(void (*last)());
[[noreturn]] void exit_at_once(int status);

}  // namespace cuda_emu
