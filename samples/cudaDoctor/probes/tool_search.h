// Where toolkits and compilers are looked for. The order is that of common/cuda.mk, which
// docs/make.md sets out, and a test compares the two.
#pragma once

#include <algorithm>
#include <string>

#include <starter/terminal.h>

#include "../system/files.h"

namespace doctor {

using starter::environment;

inline constexpr const char* kNvccInToolkit = kWindows ? "bin/nvcc.exe" : "bin/nvcc";

inline void append(Lines& list, const Lines& more) {
    list.insert(list.end(), more.begin(), more.end());
}

inline Lines newest_first(Lines paths) {
    const auto version = [](const std::string& nvcc) {
        return find_version(name_of(folder_of(folder_of(nvcc))) + ".0").parts;
    };
    std::stable_sort(paths.begin(), paths.end(), [&](const std::string& a, const std::string& b) {
        return version(a) > version(b);
    });
    return paths;
}

// The variable that names a toolkit, which is then the only candidate.
inline std::string toolkit_setting() {
    return !environment("CUDA_PATH").empty()   ? "CUDA_PATH"
           : !environment("CUDA_HOME").empty() ? "CUDA_HOME"
                                               : "";
}

inline std::string private_toolkit_folder() {
    if (!environment("TOOLKIT_DIR").empty()) return environment("TOOLKIT_DIR");
    const std::string data = environment("XDG_DATA_HOME");
    return (data.empty() ? environment("HOME") + "/.local/share" : data) + "/cuda-starter/toolkit";
}

// Every nvcc that would be considered with no toolkit named, best first.
inline Lines installed_nvccs() {
    Lines found;
    const auto add = [&](const std::string& folder, const std::string& pattern) {
        if (!folder.empty()) append(found, matching(folder, pattern));
    };
    if (kWindows) {
        found.push_back(find_program("nvcc"));
        append(found, newest_first(matching(environment("ProgramFiles"),
                                            "NVIDIA GPU Computing Toolkit/CUDA/v*/bin/nvcc.exe")));
    } else {
        add(private_toolkit_folder(), "current/bin/nvcc");
        found.push_back(find_program("nvcc"));
        add(environment("CONDA_PREFIX"), "bin/nvcc");
        for (const std::string& prefix :
             {environment("VIRTUAL_ENV"), environment("CONDA_PREFIX"),
              folder_of(folder_of(find_program("python3"))), environment("HOME") + "/.local"}) {
            add(prefix, "lib/python3*/*-packages/nvidia/cu1*/bin/nvcc");
        }
        const std::string root = environment("SYSTEM_ROOT");
        append(found, matching(root, "usr/local/cuda/bin/nvcc"));
        append(found, newest_first(matching(root, "usr/local/cuda-*/bin/nvcc")));
        append(found, matching(root, "opt/cuda/bin/nvcc"));
        const Lines hpc = matching(root, "opt/nvidia/hpc_sdk/*/*/compilers/bin/nvcc");
        found.insert(found.end(), hpc.rbegin(), hpc.rend());
    }
    found.erase(std::remove_if(found.begin(), found.end(),
                               [](const std::string& path) { return !is_program(path); }),
                found.end());
    return found;
}

inline std::string choose_nvcc() {
    const std::string setting = toolkit_setting();
    const Lines candidates = setting.empty()
                                 ? installed_nvccs()
                                 : matching(environment(setting.c_str()), kNvccInToolkit);
    if (candidates.empty() || !is_program(candidates.front())) return "";
    // nvcc finds its other parts beside itself, so a lone link to it is followed.
    const std::string& nvcc = candidates.front();
    return !exists(nvcc + ".profile") && exists(real_path(nvcc) + ".profile") ? real_path(nvcc)
                                                                              : nvcc;
}

// An activated conda environment names its compiler in NVCC_PREPEND_FLAGS. As in make, it becomes
// the first candidate and leaves the variable.
struct PrependedFlags {
    std::string compiler;
    std::string others;
};

inline PrependedFlags split_prepended_flags(const std::string& flags) {
    PrependedFlags result;
    const Lines words = words_of(flags);
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (words[i] == "-ccbin" && i + 1 < words.size()) {
            result.compiler = words[++i];
        } else if (starts_with(words[i], "-ccbin=")) {
            result.compiler = text_after(words[i], "=");
        } else {
            result.others += words[i] + " ";
        }
    }
    return result;
}

// The installed compilers to offer nvcc, best first.
inline Lines compiler_candidates(const std::string& nvcc, const System& system) {
    Lines names = {environment("HOST_COMPILER")};
    if (names.front().empty() && kWindows) {
        names = {"cl"};
        for (const VisualStudio& studio : system.visual_studios) names.push_back(studio.compiler);
    } else if (names.front().empty()) {
        names = {split_prepended_flags(environment("NVCC_PREPEND_FLAGS")).compiler,
                 environment("NVCC_CCBIN"), environment("CXX"), "g++"};
        for (int version = 16; version >= 8; --version) names.push_back(format("g++-%d", version));
        names.emplace_back("clang++");
        for (int version = 22; version >= 10; --version)
            names.push_back(format("clang++-%d", version));
        names.emplace_back("c++");
        append(names, matching(folder_of(nvcc), "*-conda-linux-gnu-c++"));
    }
    Lines compilers;
    for (const std::string& name : names) {
        const std::string path = find_program(name);
        if (!path.empty() && std::count(compilers.begin(), compilers.end(), path) == 0)
            compilers.push_back(path);
    }
    return compilers;
}

}  // namespace doctor
