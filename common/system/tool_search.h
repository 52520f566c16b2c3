// Where toolkits and compilers are looked for, by make, CMake, the doctor and the emulator alike.
// docs/make.md sets out the order. SYSTEM_ROOT stands for the root folder, for tests.
#pragma once

#include <algorithm>
#include <string>

#include "folders.h"

namespace sys {

// Where CUDA Starter keeps what belongs to this user.
inline std::string data_folder() {
    std::string data = environment("XDG_DATA_HOME");
    if (data.empty())
        data = kOnWindows ? environment("LOCALAPPDATA") : with_home_folder("~/.local/share");
    return (kOnWindows ? replaced(data, "\\", "/") : data) + "/cuda-starter";
}

// Where `make toolkit` installs.
inline std::string private_toolkit_folder() {
    const std::string named = environment("TOOLKIT_DIR");
    return named.empty() ? data_folder() + "/toolkit" : with_home_folder(named);
}

// NVIDIA's number for the package of CCCL 3.0.1, which is that of CUDA 13.0.
inline constexpr const char* kHeadersVersion = "13.0.85";

// Where `make headers` puts it, laid out as in a toolkit. Each version has a folder, since a user's
// projects may be of several releases.
inline std::string fetched_headers_folder() {
    return absolute_path(data_folder()) + "/headers/" + kHeadersVersion;
}

// The variable that names a toolkit, which is then the only candidate. Empty if none does.
inline std::string toolkit_setting() {
    for (const char* name : {"CUDA_PATH", "CUDA_HOME"}) {
        if (!environment(name).empty()) return name;
    }
    return "";
}

inline std::string toolkit_of(const std::string& nvcc) { return folder_of(folder_of(nvcc)); }

// By the toolkit's folder, such as cuda-12.10 or v13.0.
inline Words newest_first(Words nvccs) {
    const auto version = [](const std::string& nvcc) {
        const std::string name = name_of(toolkit_of(nvcc));
        const std::string number =
            name.substr(std::min(name.find_first_of("123456789"), name.size()));
        return 1000 * leading_number(number) + leading_number(between(number, ".", "."));
    };
    for (std::size_t i = 0; i < nvccs.size(); ++i) {
        for (std::size_t j = i; j > 0 && version(nvccs[j]) > version(nvccs[j - 1]); --j)
            nvccs[j].swap(nvccs[j - 1]);
    }
    return nvccs;
}

// Every nvcc that would be considered with no toolkit named, best first.
inline Words installed_nvccs() {
    Words found;
    const auto add = [&](const Words& paths) {
        for (const std::string& path : paths) {
            // pip's nvidia/cuda_nvcc is no toolkit, as its nvidia/cu13 is.
            if (is_program(path) && !contains(path, "/nvidia/cuda_nvcc/")) found.push_back(path);
        }
    };
    if (kOnWindows) {
        add({find_program("nvcc")});
        add(newest_first(matching(environment("ProgramFiles"),
                                  "NVIDIA GPU Computing Toolkit/CUDA/v*/bin/nvcc.exe")));
        return found;
    }
    add({private_toolkit_folder() + "/current/bin/nvcc", find_program("nvcc")});
    const std::string conda = environment("CONDA_PREFIX");
    if (!conda.empty()) add({conda + "/bin/nvcc"});
    const std::string python = find_program("python3");
    for (const std::string& prefix :
         {environment("VIRTUAL_ENV"), conda, python.empty() ? "" : folder_of(folder_of(python)),
          with_home_folder("~/.local")}) {
        if (!prefix.empty()) add(matching(prefix, "lib/python3*/*-packages/nvidia/cu*/bin/nvcc"));
    }
    const std::string root = environment("SYSTEM_ROOT");
    add({root + "/usr/local/cuda/bin/nvcc"});
    add(newest_first(matching(root, "usr/local/cuda-*/bin/nvcc")));
    add({root + "/opt/cuda/bin/nvcc"});
    const Words hpc_sdks = matching(root, "opt/nvidia/hpc_sdk/*/*/compilers/bin/nvcc");
    for (std::size_t i = hpc_sdks.size(); i > 0; --i) add({hpc_sdks[i - 1]});
    return found;
}

// nvcc finds its other parts beside itself, so a lone link to it is followed.
inline std::string usable_nvcc(const std::string& nvcc) {
    const std::string real = real_path(nvcc);
    return !exists(nvcc + ".profile") && exists(real + ".profile") ? real : absolute_path(nvcc);
}

// Empty if there is none.
inline std::string choose_nvcc() {
    const std::string setting = toolkit_setting();
    const Words candidates =
        setting.empty()
            ? installed_nvccs()
            : Words{with_home_folder(environment(setting.c_str())) + "/bin/nvcc" + kExe};
    return candidates.empty() || !is_program(candidates[0]) ? "" : usable_nvcc(candidates[0]);
}

// Options for nvcc, with the host compiler that they name taken out, so that nvcc is not given two.
// An activated conda environment names its own in NVCC_PREPEND_FLAGS.
struct NvccOptions {
    std::string compiler;
    std::string others;
};

inline NvccOptions take_out_compiler(const std::string& options) {
    NvccOptions result;
    const Words words = split(replaced(options, "--compiler-bindir", "-ccbin"), ' ');
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (words[i] == "-ccbin" && i + 1 < words.size()) {
            result.compiler = words[++i];
        } else if (starts_with(words[i], "-ccbin=")) {
            result.compiler = between(words[i], "=", " ");
        } else {
            result.others += (result.others.empty() ? "" : " ") + words[i];
        }
    }
    return result;
}

// A toolkit from conda has one.
inline Words own_compilers(const std::string& nvcc) {
    return nvcc.empty() ? Words{} : matching(folder_of(nvcc), "*-conda-*-c++");
}

// `make toolkit` leaves this file in a toolkit's folder if the system's compiler failed with it.
inline constexpr const char* kPrefersOwnCompiler = "/.prefers-own-compiler";

// The names of g++ and clang++ to try, best first: with an nvcc, those to offer it.
inline Words compiler_names(const std::string& nvcc) {
    if (!environment("HOST_COMPILER").empty()) return {environment("HOST_COMPILER")};
    Words names;
    if (!nvcc.empty())
        names = {take_out_compiler(environment("NVCC_PREPEND_FLAGS")).compiler,
                 environment("NVCC_CCBIN")};
    if (exists(toolkit_of(nvcc) + kPrefersOwnCompiler)) append(names, own_compilers(nvcc));
    append(names, {environment("CXX"), "g++"});
    for (int version = 16; version >= 8; --version)
        names.push_back("g++-" + std::to_string(version));
    names.push_back("clang++");
    for (int version = 22; version >= 10; --version)
        names.push_back("clang++-" + std::to_string(version));
    names.push_back("c++");
    append(names, own_compilers(nvcc));
    return names;
}

// The paths of those that are installed, each once.
inline Words find_programs(const Words& names) {
    Words paths;
    for (const std::string& name : names) {
        const std::string path = find_program(name);
        if (!path.empty()) add_once(paths, absolute_path(path));
    }
    return paths;
}

}  // namespace sys
