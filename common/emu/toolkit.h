// The emulator's toolkit, as its programs find it, and what they need to know of NVIDIA's.
//
//     bin/             nvcc and cuda-emu
//     include/         the headers
//     lib64/           a file for each of NVIDIA's libraries, which leads the linker to the runtime
//     lib64/runtime/   the runtime, as objects for programs and as a shared library
//     host-wrappers/   g++ and its kin, as cuda-emu puts them on PATH
#pragma once

#include <array>
#include <string>

#include "system.h"

namespace emu {

inline constexpr const char* kWrappersName = "host-wrappers";

// cuda-emu gives it to every nvcc below it. NVIDIA's stops at it, and ours passes over it.
inline constexpr const char* kOptionAgainstRealNvcc =
    "--this-is-the-nvcc-of-NVIDIA-but-cuda-emu-needs-its-own";

struct Toolkit {
    std::string root;

    std::string nvcc() const { return root + "/bin/nvcc"; }
    std::string include() const { return root + "/include"; }
    std::string libraries() const { return root + "/lib64"; }
    std::string runtime() const { return libraries() + "/runtime"; }
    std::string wrappers() const { return root + "/" + kWrappersName; }
};

inline bool has_emulators_headers(const std::string& folder) {
    return exists(folder + "/cuda_emu/library_hooks.h");
}

inline Toolkit toolkit_of_own_program() { return {folder_of(folder_of(own_program()))}; }

// `CXX=/opt/gcc/bin/g++` would pass the wrappers by. So cuda-emu moves that value aside, and names
// a wrapper that calls it.
struct ChosenCompiler {
    const char* variable;
    const char* moved_to;
    const char* wrapper;
    const char* usual;  // for a build folder that is used again without cuda-emu
};
inline constexpr std::array<ChosenCompiler, 2> kChosenCompilers = {
    {{"CC", "CUDA_EMU_CC", "chosen-cc", "cc"}, {"CXX", "CUDA_EMU_CXX", "chosen-c++", "c++"}}};

// Without this, a wrapper would find itself in place of the compiler.
inline void take_wrappers_off_path() {
    Words kept;
    const Words folders = split(environment("PATH"), kPathSeparator);
    for (const std::string& folder : folders) {
        if (name_of(folder) != kWrappersName) kept.push_back(folder);
    }
    if (kept.size() < folders.size())
        set_environment("PATH", join(kept, std::string(1, kPathSeparator)));
}

// Where one of NVIDIA's toolkits has its headers.
inline Words header_folders_of(const std::string& toolkit) {
    Words folders;
    for (const char* target : {"/", "/targets/x86_64-linux/", "/targets/sbsa-linux/"}) {
        for (const char* folder : {"include/cccl", "include"})
            folders.push_back(toolkit + target + folder);
    }
    return folders;
}

// The first toolkit that has Thrust, of the one that is named and those in the usual places, or
// else the folder of `make headers`. Empty if there is none.
inline std::string toolkit_with_thrust(const std::string& named) {
    Words candidates = {named, environment("CUDA_EMU_THRUST"), environment("CUDA_PATH"),
                        environment("CUDA_HOME")};
    // Under cuda-emu, the first on PATH is our own.
    for (const std::string& folder : split(environment("PATH"), kPathSeparator)) {
        if (exists(folder + "/nvcc")) candidates.push_back(toolkit_of(real_path(folder + "/nvcc")));
    }
    for (const std::string& nvcc : installed_nvccs())
        candidates.push_back(toolkit_of(usable_nvcc(nvcc)));
    candidates.push_back(fetched_headers_folder());
    for (const std::string& toolkit : candidates) {
        for (const std::string& folder : header_folders_of(toolkit)) {
            if (!toolkit.empty() && exists(folder + "/thrust/version.h")) return toolkit;
        }
    }
    return "";
}

}  // namespace emu
