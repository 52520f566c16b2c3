// The tool's commands. Each gives the exit status, or throws, and its definition says what it
// takes. They are in small files, since a first build waits for the slowest to compile.
#pragma once

#include "arguments.h"

namespace tool {

// prepare/
int settings_command(const Arguments& arguments);
int cmake_command(const Arguments& arguments);
int emulator_command(const Arguments& arguments);
int compile_commands_command(const Arguments& arguments);

// run/
int take_turn_command(const Arguments& arguments);
int step_command(const Arguments& arguments);
int run_command(const Arguments& arguments);
int test_command(const Arguments& arguments);
int count_notes_command(const Arguments& arguments);
int ask_nvcc_command(const Arguments& arguments);
int smoke_command(const Arguments& arguments);

// profile/
int profile_emulated_command(const Arguments& arguments);
int profile_gpu_command(const Arguments& arguments);

// project/
int new_command(const Arguments& arguments);
int install_command(const Arguments& arguments);
int uninstall_command(const Arguments& arguments);
int dist_command(const Arguments& arguments);
int toolkit_command(const Arguments& arguments);
int headers_command(const Arguments& arguments);

}  // namespace tool
