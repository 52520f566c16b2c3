// `nvcc --make-libraries`, the last step in building the toolkit. From the runtime's objects it
// makes all that toolkit.h lists in lib64 and host-wrappers.
#pragma once

#include <algorithm>
#include <string>

#include "link.h"

namespace emu {

// Those that the runtime defines itself. Instances of templates stay private, or the program's own
// copies, which have hooks, would take their place.
inline std::string exported_symbols(Tools& tools) {
    std::string table;
    tools.run(
        Command(tools.companion("nm")).split("-g -P").add_all(runtime_objects(tools.toolkit, true)),
        &table);
    std::string list;
    for (const std::string& line : split(table, '\n')) {
        const Words columns = split(line, ' ');
        if (!ends_with(line, ":") && columns.size() > 1 && is_among(columns[1], "T D B"))
            list += "  " + columns[0] + ";\n";
    }
    return list;
}

inline void link_library(Tools& tools, Command command, const std::string& path) {
    const Draft draft(path);
    tools.run(command.add_all(system_libraries(tools)).add("-o").add(draft.path()));
    draft.publish();
}

// The libraries have no name of their own, so what is linked to them keeps their whole paths. It
// then runs with no setting, and never finds NVIDIA's in their place. The version on their symbols
// does the same in a process that has loaded both.
inline void make_libraries_for_linux(Tools& tools) {
    const std::string runtime = tools.toolkit.runtime();
    const std::string symbols = exported_symbols(tools);
    write_whole_file(runtime + kExportList, "{\n" + symbols + "};\n");
    const std::string versions = tools.temporary_file("versions");
    write_file(versions, "CUDA_EMULATOR {\n global:\n" + symbols + " local: *;\n};\n");

    const Command shared = Command(tools.compiler).split("-shared -Wl,-z,nodelete");
    link_library(tools, Command(shared).add(runtime + "/storage.o"), runtime + kStorageLibrary);
    link_library(tools,
                 Command(shared)
                     .add_all(runtime_objects(tools.toolkit, false))
                     .add("-Xlinker")
                     .add("--version-script=" + versions)
                     .add("-L" + runtime)
                     .split("-lcudart_storage -Wl,-rpath,$ORIGIN"),
                 runtime + kRuntimeLibrary);

    const std::string script =
        std::string("/* The CPU emulator stands in for this library. */\nINPUT(AS_NEEDED(runtime") +
        kRuntimeLibrary + " runtime" + kStorageLibrary + " -lstdc++ -lm))\n";
    for (const std::string& name : split(kNvidiasLibraries, ' ')) {
        write_whole_file(tools.toolkit.libraries() + "/lib" + name + ".so", script);
        write_whole_file(tools.toolkit.libraries() + "/lib" + name + "_static.a", script);
    }
}

inline void make_allocator(Tools& tools) {
    const Draft draft(tools.toolkit.runtime() + kAllocatorObject);
    tools.run(Command(tools.compiler)
                  .split("-std=c++17 -O2 -w -fPIC -fno-builtin -fno-exceptions -x c++ -c")
                  .add(tools.toolkit.include() + "/cuda_emu/allocator.h")
                  .add("-o")
                  .add(draft.path()));
    draft.publish();
}

// Its linker reads no scripts, so each name gets a copy.
inline void make_libraries_for_mac(Tools& tools) {
    const std::string library = tools.toolkit.runtime() + kMacLibrary;
    link_library(tools,
                 Command(tools.compiler)
                     .add("-dynamiclib")
                     .add("-install_name")
                     .add(std::string("@rpath") + kMacLibrary)
                     .add_all(runtime_objects(tools.toolkit, true)),
                 library);
    for (const char* name : {"cudart", "cublas", "cublasLt", "curand"}) {
        const Draft draft(tools.toolkit.libraries() + "/lib" + name + ".dylib");
        tools.run(Command("cp").add(library).add(draft.path()));
        draft.publish();
    }
}

// Only for the compilers that are installed, since build files ask which ones are.
inline void make_wrappers(const Toolkit& toolkit, const std::string& system) {
    constexpr int kOldest = 8;
    constexpr int kNewest = 30;
    Words names = {"cc", "c++", system + "-gcc", system + "-g++"};
    for (const std::string name : {"gcc", "g++", "clang", "clang++"}) {
        names.push_back(name);
        for (int version = kOldest; version <= kNewest; ++version)
            names.push_back(name + "-" + std::to_string(version));
    }
    const auto is_absent = [](const std::string& name) { return find_program(name).empty(); };
    names.erase(std::remove_if(names.begin(), names.end(), is_absent), names.end());
    for (const ChosenCompiler& chosen : kChosenCompilers) names.emplace_back(chosen.wrapper);
    make_folder(toolkit.wrappers(), false);
    for (const std::string& name : names) {
        const Draft draft(toolkit.wrappers() + "/" + name);
        write_file(draft.path(),
                   "#!/bin/sh\nexec \"${0%/*}/../bin/nvcc\" --wrap \"${0##*/}\" \"$@\"\n");
        if (!allow_running(draft.path())) fail_for_file("cannot write", draft.path());
        draft.publish();
    }
}

inline void make_libraries(Tools& tools) {
    if (tools.traits().defines("__linux__")) {
        make_libraries_for_linux(tools);
        make_allocator(tools);
    }
    if (tools.traits().defines("__APPLE__")) make_libraries_for_mac(tools);
    if (!kOnWindows)
        make_wrappers(tools.toolkit, tools.traits().defines("__x86_64__") ? "x86_64-linux-gnu"
                                                                          : "aarch64-linux-gnu");
    const bool has_folder = name_of(tools.compiler) != tools.compiler;
    write_whole_file(tools.toolkit.runtime() + "/compiler",
                     has_folder ? tools.compiler : find_program(tools.compiler));
}

}  // namespace emu
