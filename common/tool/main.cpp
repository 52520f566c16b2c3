// cuda-starter: the logic behind cuda.mk and the CMake files, which both run it. It is not for
// people to run, so its commands may change with any release.
#include <cstdio>
#include <exception>

#include "commands.h"

namespace {

struct NamedCommand {
    const char* name;
    int (*run)(const tool::Arguments&);
    const char* speaker;  // the name that users know it by, for messages
};

constexpr NamedCommand kCommands[] = {
    {"settings", tool::settings_command, "cuda-starter"},
    {"cmake", tool::cmake_command, "cuda-starter"},
    {"emulator", tool::emulator_command, "The emulator"},
    {"compile-commands", tool::compile_commands_command, "compile_commands.json"},
    {"take-turn", tool::take_turn_command, "make"},
    {"step", tool::step_command, "cuda-starter"},
    {"run", tool::run_command, "make run"},
    {"test", tool::test_command, "make test"},
    {"count-notes", tool::count_notes_command, "make test"},
    {"ask-nvcc", tool::ask_nvcc_command, "make test"},
    {"smoke", tool::smoke_command, "make"},
    {"profile-emulated", tool::profile_emulated_command, "profile"},
    {"profile-gpu", tool::profile_gpu_command, "profile"},
    {"new", tool::new_command, "cuda-new"},
    {"install", tool::install_command, "make install"},
    {"uninstall", tool::uninstall_command, "make uninstall"},
    {"dist", tool::dist_command, "make dist"},
    {"toolkit", tool::toolkit_command, "make toolkit"},
    {"headers", tool::headers_command, "make headers"},
};

int run(const NamedCommand& command, const sys::Words& words) {
    try {
        return command.run(tool::read_arguments(words));
    } catch (const std::exception& error) {
        std::fflush(stdout);
        std::fprintf(stderr, "%s: %s\n", command.speaker, error.what());
        return dynamic_cast<const tool::UsageError*>(&error) != nullptr ? 2 : 1;
    }
}

}  // namespace

int main(int argc, char** argv) {
    const sys::Words words = sys::arguments(argc, argv);
    for (const NamedCommand& command : kCommands) {
        if (words.size() > 1 && words[1] == command.name)
            return run(command, {words.begin() + 2, words.end()});
    }
    std::fputs("This program is run by cuda.mk and by CMake. `make help` lists their goals.\n",
               stderr);
    return 2;
}
