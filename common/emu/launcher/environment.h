// The environment in which the emulator is the only CUDA toolkit.
#pragma once

#include <cstdlib>
#include <stdexcept>
#include <string>

#include "../channel.h"
#include "../toolkit.h"
#include "request.h"

namespace emu {

// `make install` puts a copy of cuda-emu in the prefix's own bin, apart from the toolkit.
inline Toolkit find_toolkit() {
    Toolkit toolkit = toolkit_of_own_program();
    const Toolkit installed = {toolkit.root + "/lib/cuda-starter/emulator"};
    if (!has_emulators_headers(toolkit.include())) toolkit = installed;
    if (!exists(toolkit.nvcc()) || !has_emulators_headers(toolkit.include()))
        throw std::runtime_error("the emulator's toolkit is missing from " + toolkit.root +
                                 ": run make emulator or make install again");
    if (contains(toolkit.root, ":"))
        throw std::runtime_error("PATH cannot hold a folder with a colon: move " + toolkit.root);
    return toolkit;
}

inline void put_first(const char* variable, const std::string& folder) {
    const std::string rest = environment(variable);
    set_environment(variable, rest.empty() ? folder : folder + ":" + rest);
}

// A conda environment has a toolkit's programs among all its others, and so stays.
inline void take_real_toolkits_off_path() {
    Words kept;
    for (const std::string& folder : split(environment("PATH"), ':')) {
        if (!exists(folder + "/nvcc.profile") || !exists(folder + "/../nvvm") ||
            exists(folder + "/../conda-meta"))
            kept.push_back(folder);
    }
    if (!kept.empty()) set_environment("PATH", join(kept, ":"));
}

inline void wrap_chosen_compilers(const Toolkit& toolkit) {
    for (const ChosenCompiler& chosen : kChosenCompilers) {
        const std::string value = environment(chosen.variable);
        const bool is_wrapped =
            name_of(folder_of(value)) == kWrappersName || exists(toolkit.wrappers() + "/" + value);
        const bool is_program = exists(value) || !find_program(value).empty();
        if (is_wrapped || !is_program || name_of(value) == "nvcc") continue;
        set_environment(chosen.moved_to, value);
        set_environment(chosen.variable, toolkit.wrappers() + "/" + chosen.wrapper);
    }
}

inline constexpr const char* kToolkitVariables =
    "CUDA_PATH CUDA_HOME CUDAHOME CUDA_ROOT CUDA_INSTALL_PATH CUDA_TOOLKIT_ROOT";

inline void make_only_toolkit(const Toolkit& toolkit) {
    set_environment("CUDA_EMU_THRUST", toolkit_with_thrust(""));
    take_real_toolkits_off_path();
    if (environment("PATH").empty()) set_environment("PATH", "/usr/bin:/bin");
    wrap_chosen_compilers(toolkit);
    put_first("PATH", toolkit.root + "/bin");
    put_first("PATH", toolkit.wrappers());
    put_first("CPATH", toolkit.include());
    put_first("LIBRARY_PATH", toolkit.libraries());
    put_first("CMAKE_LIBRARY_PATH", toolkit.libraries());
    put_first("LD_LIBRARY_PATH", toolkit.runtime());
    for (const std::string& name : split(kToolkitVariables, ' '))
        set_environment(name.c_str(), toolkit.root);
    for (const char* name : {"CUDAToolkit_ROOT", "CUDA_BIN_PATH", "CUDA_INC_PATH", "CUDA_LIB_PATH",
                             "CUDA_NVCC_EXECUTABLE", "NVCC"})
        unsetenv(name);
    set_environment("CUDACXX", toolkit.nvcc());
    set_environment("NVCC_PREPEND_FLAGS",
                    kOptionAgainstRealNvcc + (" " + environment("NVCC_PREPEND_FLAGS")));
    // A program that NVIDIA's nvcc built earlier must not run on a GPU, and pass for emulated.
    if (exists("/dev/nvidiactl") || exists("/dev/dxg")) set_environment("CUDA_VISIBLE_DEVICES", "");
}

// Makes the file through which the findings come.
inline void open_channel(const Request& request) {
    std::string path;
    int file = -1;
    for (const std::string& folder : Words{environment("TMPDIR"), "/tmp"}) {
        if (folder.empty()) continue;
        path = real_path(folder) + "/cuda-emu.XXXXXX";
        file = mkstemp(path.data());
        if (file >= 0) break;
    }
    if (file < 0) fail_for_file("cannot make a temporary file in", "/tmp");
    close(file);
    set_environment(channel::kFileVariable, path);
    set_environment(channel::kErrorsVariable, channel::identity_of_stderr());
    if (request.profiles) set_environment(channel::kProfileVariable, "1");
    if (request.estimates) set_environment(channel::kEstimateVariable, "1");
    if (request.report.empty() && request.junit.empty()) return;
    set_environment("CUDA_EMU_CHECK", "full");
    set_environment("CUDA_EMU_STRICT", "1");
}

}  // namespace emu
