// `make toolkit`: installs a private CUDA toolkit, with no root, and never touches the driver.
//
// Each installation has a folder of its own. The link `current`, which the search for nvcc follows,
// moves to it only after a trial compile, so a failure leaves the earlier one in use.
#pragma once

#include <cstdio>
#include <exception>
#include <string>

#include "../../system/gpus.h"
#include "../../system/packages.h"
#include "kit.h"
#include "toolkit_inputs.h"

namespace tool::project {

inline void require_linux_pc() {
#ifndef __linux__
    throw std::runtime_error(
        "this works on Linux and in WSL. On macOS use emu=1, and on Windows NVIDIA's installer");
#else
    const std::string release = environment("SYSTEM_ROOT") + "/etc/nv_tegra_release";
    if (is_file(release)) throw std::runtime_error(advice_for_jetson(read_file(release)));
#endif
}

// nvidia-smi also sees GPUs that are hidden from CUDA.
inline Machine ask_driver(const std::string& doctor) {
    Machine machine = read_probe(ask({doctor, "--probe=kernels"}).output);
    if (machine.driver_level <= 0)
        machine.driver_level = level_in_banner(ask({nvidia_smi()}).output);
    for (const std::string& sm : architectures_of_gpus("")) machine.add_gpu(leading_number(sm));
    machine.glibc_level = level_of(glibc_version());
    return machine;
}

struct Route {
    std::string program;
    std::string packages;
    bool is_pip = false;
};

inline Route choose_route(const Choice& choice) {
    if (const std::string conda = find_conda(); !conda.empty())
        return {conda, conda_packages(choice)};
    if (!pip_packages(choice).empty() && !find_program("python3").empty())
        return {"python3", pip_packages(choice), true};
    throw std::runtime_error(
        "this needs micromamba, mamba or conda, since pip has nvcc only for CUDA 13 and needs "
        "python3.\nInstall micromamba, which is one file and needs no root, and run make toolkit "
        "again:\n    " +
        std::string(kGetMicromamba));
}

// Installs below `folder`, and gives the folder that holds bin/nvcc.
inline std::string fetch(const Route& route, const std::string& folder) {
    const std::string toolkit = folder + (route.is_pip ? "/venv" : "/conda");
    Words words = conda_create(route.program, toolkit);
    if (route.is_pip) {
        if (!succeeds({{route.program, "-m", "venv", toolkit}}))
            throw std::runtime_error(
                "python3 cannot make a virtual environment: install python3-venv, or micromamba");
        words = pip_install(toolkit + "/bin/python");
    }
    append(words, split(route.packages, ' '));
    if (!succeeds({words}))
        throw std::runtime_error((route.is_pip ? "pip" : route.program) +
                                 " could not install that: see its message above");
    const Words in_wheels = matching(toolkit, "lib/python3*/site-packages/nvidia/cu*/bin/nvcc");
    return route.is_pip && !in_wheels.empty() ? toolkit_of(in_wheels.back()) : toolkit;
}

// The kit is reached through a link, since make cannot include a path with spaces.
inline bool compiles(const std::string& toolkit, const std::string& kit) {
    const TemporaryFolder work({environment("TMPDIR"), "/tmp"});
    const std::string trial = work.file("trial");
    write_anew(trial + "/Makefile", "include common/cuda.mk\n");
    write_anew(trial + "/trial.cu",
               "__global__ void set(int* x) { *x = 1; }\n"
               "int main() { set<<<1, 1>>>(nullptr); }\n");
    if (!make_link(absolute_path(kit), trial + "/common")) fail_for_file("cannot write in", trial);

    const File unheard(work.file("output"), "wb");
    const Words make = {"make", "-s", "-C", trial, "emu=0", "BIN_DIR=bin", "SOURCES=trial.cu"};
    const Words variables = {"MAKEFLAGS", "NVCC", "CUDA_PATH=" + toolkit};
    return succeeds({make, Capture::nothing, variables, unheard.get()});
}

// conda's compiler has an old C library of its own, so it serves where the system's is too new.
inline bool compiles_with_own_compiler(const std::string& toolkit, const std::string& kit) {
    if (own_compilers(toolkit + "/bin/nvcc").empty()) return false;
    std::puts("Trying again with the toolkit's own C++ compiler, which make will then prefer.");
    write_file(toolkit + kPrefersOwnCompiler, "");
    return compiles(toolkit, kit);
}

// In a toolkit's folder, this file says what was fetched.
inline constexpr const char* kPackagesFile = "/.packages";

inline void install_toolkit(const Route& route, const std::string& current,
                            const std::string& kit) {
    const std::string parent = folder_of(current);
    std::printf("Fetching with %s, into %s: %s\n", route.program.c_str(), parent.c_str(),
                route.packages.c_str());
    if (exists(current) && !is_link(current))
        throw std::runtime_error(current + " is in the way, and was not made by make toolkit");
    const std::string name = "install." + std::to_string(process_number());
    const std::string folder = parent + "/" + aside_names(parent, name).next;
    if (!make_folders(parent) || !make_folder(folder, false))
        throw std::runtime_error("cannot write in " + parent +
                                 ": set TOOLKIT_DIR to a folder of your own");

    const std::string earlier = link_target(current);
    try {
        const std::string toolkit = fetch(route, folder);
        std::puts("Compiling a trial program.");
        if (!compiles(toolkit, kit) && !compiles_with_own_compiler(toolkit, kit))
            throw std::runtime_error(
                "the new toolkit cannot compile here, so it was removed again");
        write_file(toolkit + kPackagesFile, route.packages + "\n");
        if (!make_link(toolkit, folder + "/link")) fail_for_file("cannot write in", folder);
        move_file(folder + "/link", current);
    } catch (const std::exception&) {
        remove_folder(folder);
        throw;
    }
    if (!earlier.empty())
        std::printf("The earlier toolkit is no longer used, and may be deleted: %s\n",
                    earlier.c_str());
}

inline void provide_toolkit(const std::string& kit, const std::string& wanted,
                            const std::string& doctor) {
    require_linux_pc();
    require_version(wanted);
    const Choice choice = choose_version(ask_driver(doctor), wanted);
    std::fputs(choice.reasons.c_str(), stdout);
    const Route route = choose_route(choice);

    catch_interrupts();
    try_to_store_what_is_built("");  // for the trial compile's make
    const std::string current = absolute_path(private_toolkit_folder()) + "/current";
    const std::string packages = current + kPackagesFile;
    if (is_file(packages) && trimmed(read_file(packages)) == route.packages &&
        compiles(current, kit)) {
        std::printf("That toolkit is already installed. To fetch it anew, remove %s.\n",
                    current.c_str());
    } else {
        install_toolkit(route, current, kit);
    }

    const std::string about = ask({current + "/bin/nvcc", "--version"}).output;
    std::printf("CUDA %s is ready in %s.\n", between(about, ", V", "\n").c_str(), current.c_str());
    if (!toolkit_setting().empty())
        std::puts(
            "CUDA_PATH or CUDA_HOME names another toolkit. For make to use this one: "
            "unset CUDA_PATH CUDA_HOME");
}

}  // namespace tool::project
