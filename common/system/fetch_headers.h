// `make headers` and `cuda-emu --fetch-headers`: CCCL, which is Thrust, CUB and libcu++, for an
// emulator with no toolkit beside it.
//
// NVIDIA's packages for Linux hold no programs, so they serve on every system. One is unpacked in
// a temporary folder, and its headers get their place only once they are whole.
#pragma once

#include <cerrno>
#include <cstdio>
#include <stdexcept>
#include <string>

#include "packages.h"
#include "tool_search.h"
#include "toolkit_choice.h"

namespace sys {

inline bool has_cccl(const std::string& folder) {
    for (const char* file : {"thrust/version.h", "cub/version.cuh", "cuda/version", "nv/target"}) {
        if (!is_file(folder + "/include/cccl/" + file)) return false;
    }
    return true;
}

// Empty if there is none. Debian's Python may lack pip, and Windows' may only lead to its store.
inline std::string find_python_with_pip() {
    for (const char* python : {"python3", "python", "py"}) {
        if (ask({python, "-m", "pip", "--version"}).succeeded()) return python;
    }
    return "";
}

// These two give the folder below `folder` that holds include/cccl, or else an empty string.
// With --target, pip needs no virtual environment, even where the system manages Python's packages.
inline std::string fetch_cccl_with_pip(const std::string& python, const std::string& folder) {
    Words words = pip_install(python);
    append(words, {"--target", folder, "--platform", "manylinux2014_x86_64", "--no-deps",
                   std::string("nvidia-cuda-cccl==") + kHeadersVersion});
    // The user's settings for installing into Python would stop it, and nothing goes there.
    const Words variables = {"PIP_USER=0", "PIP_REQUIRE_VIRTUALENV=0",
                             "PIP_ROOT_USER_ACTION=ignore", "PIP_DISABLE_PIP_VERSION_CHECK=1"};
    return succeeds({words, Capture::nothing, variables}) ? folder + "/nvidia/cu13" : "";
}

inline std::string fetch_cccl_with_conda(const std::string& conda, const std::string& folder) {
    Words words = conda_create(conda, folder);
    // Unless it is quiet, it says how to activate an environment that is about to go.
    append(words, {"--quiet", std::string("cuda-cccl_linux-64=") + kHeadersVersion});
    // conda would refuse it beside an older driver, which the emulator never uses.
    const Words variables = {std::string("CONDA_OVERRIDE_CUDA=") + kHeadersVersion};
    return succeeds({words, Capture::nothing, variables}) ? folder + "/targets/x86_64-linux" : "";
}

// Gives a folder in `work` that has all of the headers. conda is tried if pip fails too, since a
// network may let only one of them through.
inline std::string fetch_cccl(const std::string& python, const std::string& conda,
                              const TemporaryFolder& work) {
    std::string failures;
    for (const bool is_pip : {true, false}) {
        if ((is_pip ? python : conda).empty()) continue;
        const std::string name = is_pip ? "pip" : conda;
        std::printf("Fetching Thrust, CUB and libcu++ with %s.\n", name.c_str());
        std::string fetched = is_pip ? fetch_cccl_with_pip(python, work.file("pip"))
                                     : fetch_cccl_with_conda(conda, work.file("conda"));
        if (!fetched.empty() && has_cccl(fetched)) return fetched;
        failures += (failures.empty() ? "" : ", and ") + name +
                    (fetched.empty() ? " failed" : " brought only a part of the headers");
    }
    throw std::runtime_error(failures +
                             ". Nothing was changed. See the messages above, check your network, "
                             "and run this again");
}

// It takes the place of a damaged copy. Another run may have been faster, and a build may be
// reading what that one brought.
inline void put_cccl_in_place(const std::string& fetched, const std::string& folder,
                              const TemporaryFolder& work) {
    if (has_cccl(folder)) return;
    replace_file(folder, work.file("damaged"));
    if (replace_file(fetched, folder)) return;
    const int cause = errno;
    if (has_cccl(folder)) return;
    replace_file(work.file("damaged"), folder);
    errno = cause;
    fail_for_file("cannot write", folder);
}

inline void provide_headers() {
    const std::string folder = fetched_headers_folder();
    if (has_cccl(folder)) {
        std::printf("Thrust, CUB and libcu++ are already in %s.\n", folder.c_str());
        return;
    }
    const std::string python = find_python_with_pip();
    const std::string conda = find_conda();
    if (python.empty() && conda.empty())
        throw std::runtime_error(
            "this needs pip, or else micromamba, mamba or conda. Install Python 3 with its pip (on "
            "Debian and Ubuntu, the package python3-pip), or micromamba, which needs no root. Then "
            "run this again");

    const std::string parent = folder_of(folder);
    if (!make_folders(parent) || !can_write(parent))
        throw std::runtime_error("cannot write in " + parent +
                                 ": set XDG_DATA_HOME to a folder of your own");
    catch_interrupts();
    const TemporaryFolder work({parent});
    put_cccl_in_place(fetch_cccl(python, conda, work), folder, work);
    std::printf(
        "Thrust, CUB and libcu++ are ready in %s.\n"
        "The emulator uses them wherever no CUDA toolkit has them.\n",
        folder.c_str());
}

}  // namespace sys
