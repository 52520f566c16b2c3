// Keeps NVIDIA's own headers and libraries out of a command, wherever a build file names them.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "../toolkit.h"

namespace emu {

// The runtime or a header stands in for the first two lines. The emulator refuses a use of
// the rest, but many programs link them and never call them.
inline constexpr const char* kNvidiasLibraries =
    "cuda cudart cudadevrt culibos cublas cublasLt curand "
    "nvToolsExt nvtx3interop "
    "cufft cufftw cusparse cusolver nvrtc nvjpeg nppc cudnn nccl nvJitLink";

// For `-lNAME`, and for a path such as lib64/libcudart.so.13.
inline bool is_nvidias_library(const std::string& word) {
    const bool is_file = !starts_with(word, "-") || starts_with(word, "-l:");
    std::string name = starts_with(word, "-l") ? word.substr(is_file ? 3 : 2)
                       : is_file               ? name_of(word)
                                               : "";
    if (is_file) {
        const Words parts = split(name, '.');
        if (parts.size() < 2 || !starts_with(parts[0], "lib") || !is_among(parts[1], "so a dylib"))
            return false;
        name = parts[0].substr(3);
        // Any other archive is the project's own, as a libcuda.a is.
        if (parts[1] == "a" && !ends_with(name, "_static") && !is_among(name, "cudadevrt culibos"))
            return false;
    }
    if (ends_with(name, "_static")) name.erase(name.rfind('_'));
    return is_among(name, kNvidiasLibraries);
}

// Some machines have NVIDIA's headers among the compiler's own, where no option hides them. This
// gives the first that a preprocessed program has included, if any. Thrust's are in folders of
// their own, and NVML belongs to the driver.
inline std::string real_header_in(std::string_view text) {
    bool is_in_system_header = false;
    for (std::size_t at = 0; (at = text.find("\n# ", at)) != std::string_view::npos;) {
        const std::string_view marker = text.substr(at + 1, text.find('\n', at + 1) - at - 1);
        at += marker.size();
        const std::size_t open = marker.find('"');
        const std::size_t close = marker.rfind('"');
        if (open >= close) continue;
        const std::string_view flags = marker.substr(close + 1);
        if (!std::exchange(is_in_system_header, contains(flags, "3")) && contains(flags, "1")) {
            std::string path(marker.substr(open + 1, close - open - 1));
            const std::string folder = folder_of(path);
            if (exists(folder + "/cuda_runtime.h") && !has_emulators_headers(folder) &&
                name_of(path) != "nvml.h" && exists(path) &&
                contains(read_file(path).substr(0, 500), "NVIDIA"))
                return path;
        }
    }
    return "";
}

// What to pass in place of `OPTION FOLDER`. The emulator's headers must be found first, so a folder
// that has NVIDIA's among others, as a conda environment's does, moves to the end of the search.
inline Words option_for_headers(const std::string& option, const std::string& folder) {
    if (has_emulators_headers(folder)) return {};
    const bool has_cuda = exists(folder + "/cuda_runtime.h");
    if (has_cuda && !exists(folder + "/stdio.h") && !exists(folder + "/../conda-meta")) return {};
    return {has_cuda || exists(folder + "/thrust/version.h") ? "-idirafter" : option, folder};
}

// Whether `-lcuda` means a project's own archive.
inline bool has_own_libcuda(const Words& words) {
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (!starts_with(words[i], "-L")) continue;
        const bool is_apart = words[i] == "-L" && i + 1 < words.size();
        if (exists((is_apart ? words[i + 1] : words[i].substr(2)) + "/libcuda.a")) return true;
    }
    return false;
}

inline Words without_real_toolkit(const Words& words) {
    Words kept;
    for (std::size_t i = 0; i < words.size(); ++i) {
        const std::string& word = words[i];
        const std::string next = i + 1 < words.size() ? words[i + 1] : "";
        const std::string option = starts_with(word, "-I")         ? "-I"
                                   : starts_with(word, "-isystem") ? "-isystem"
                                                                   : "";
        if (!option.empty()) {
            append(kept,
                   option_for_headers(option, word == option ? next : word.substr(option.size())));
            i += word == option ? 1 : 0;
        } else if ((word == "-l" && is_nvidias_library("-l" + next)) ||
                   (word == "-Xlinker" && is_nvidias_library(next))) {
            ++i;
        } else if (!is_nvidias_library(word) || (i > 0 && words[i - 1] == "-o") ||
                   (word == "-lcuda" && has_own_libcuda(words))) {
            kept.push_back(word);
        }
    }
    return kept;
}

}  // namespace emu
