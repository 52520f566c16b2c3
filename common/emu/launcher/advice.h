// For a build that has failed with no finding: looks for a build file that names NVIDIA's nvcc by
// its path, and gives the one setting that puts the emulator's in its place.
#pragma once

#include <glob.h>

#include <algorithm>
#include <cstddef>
#include <string>

#include "../toolkit.h"
#include "environment.h"

namespace emu {

// The build files in and just below the folders that the command names, and its scripts.
inline Words build_files_of(const Words& command) {
    Words files;
    Words folders = {"."};
    for (const std::string& word : command) {
        if (is_folder(word)) folders.push_back(word);
        if (is_among(extension_of(word), ".sh .py .mk") && exists(word)) files.push_back(word);
    }
    for (const std::string& folder : folders) {
        std::string start;
        for (const char c : folder) start.append(contains("*?[\\", {&c, 1}) ? "\\" : "") += c;
        for (const char* depth : {"/", "/*/"}) {
            for (const char* name :
                 {"[Mm]ake*", "GNUmakefile", "*.mk", "CMakeLists.txt", "CMakeCache.txt"}) {
                glob_t found{};
                glob((start + depth + name).c_str(), 0, nullptr, &found);
                for (std::size_t i = 0; i < found.gl_pathc; ++i)
                    files.push_back(found.gl_pathv[i] + (folder == "." ? 2 : 0));
                globfree(&found);
            }
        }
    }
    return files;
}

struct Mention {
    std::string path;         // as the line has it
    std::string replacement;  // the emulator's
};

// A toolkit's folder, its bin or its nvcc. The wrappers see to its headers and libraries.
inline Mention toolkit_named_in(const std::string& line, const Toolkit& toolkit) {
    constexpr const char* kEnds = " \t\r\"'=(),;:";
    for (std::size_t start = 0, end = 0; start < line.size(); start = end + 1) {
        end = std::min(line.find_first_of(kEnds, start), line.size());
        const std::string path = line.substr(start, end - start);
        const bool follows_variable = start > 0 && line[start - 1] == ')';
        if (!starts_with(path, "/") || follows_variable || starts_with(path, toolkit.root))
            continue;
        std::string root = ends_with(path, "/") ? path.substr(0, path.size() - 1) : path;
        const bool is_nvcc = ends_with(root, "/bin/nvcc");
        const std::string rest = is_nvcc ? "/bin/nvcc" : ends_with(root, "/bin") ? "/bin" : "";
        root.erase(root.size() - rest.size());
        const bool is_toolkit = name_of(root) == "cuda" || starts_with(name_of(root), "cuda-1") ||
                                name_of(folder_of(root)) == "cuda" ||
                                starts_with(name_of(root), "cuda-9") ||
                                starts_with(name_of(root), "cuda-8");
        if ((is_nvcc || is_toolkit) &&
            !is_among(name_of(root), "include lib lib64 samples extras targets") &&
            !has_emulators_headers(root + "/include"))
            return {path, toolkit.root + rest + (ends_with(path, "/") ? "/" : "")};
    }
    return {};
}

// Empty if the line does no harm.
inline std::string cure_for(const std::string& file, const std::string& line,
                            const Mention& mention, const Toolkit& toolkit, const Words& command) {
    if (name_of(file) == "CMakeCache.txt")
        return starts_with(line, "CMAKE_CUDA_COMPILER:") ||
                       starts_with(line, "CUDA_NVCC_EXECUTABLE:")
                   ? "Configure a new build folder, under cuda-emu."
                   : "";
    if (name_of(file) == "CMakeLists.txt")
        return contains(line, "CMAKE_CUDA_COMPILER") || contains(line, "_ROOT")
                   ? "Configure a new build folder, and give cmake this: " +
                         for_shell("-DCMAKE_PROJECT_INCLUDE_BEFORE=" + toolkit.root +
                                   "/cmake/UseEmulator.cmake")
                   : "";

    const std::size_t equals = line.find('=');
    const Words names = split(line.substr(0, std::min(equals, line.find_first_of(":?+"))), ' ');
    if (equals > line.find(mention.path) || names.empty() || line[0] == '\t' ||
        is_among(extension_of(file), ".sh .py"))
        return ends_with(mention.path, "/nvcc")
                   ? "No setting can change that, so write just nvcc there."
                   : "";
    const std::string name = split(names.back(), '\t').front();
    const auto sets_it = [&](const std::string& word) { return starts_with(word, name + "="); };
    if ((line[equals - 1] == '?' && is_among(name, kToolkitVariables)) ||
        std::any_of(command.begin(), command.end(), sets_it))
        return "";
    std::string value = line.substr(equals + 1);
    value.replace(value.find(mention.path), mention.path.size(), mention.replacement);
    value =
        value.substr(0, value.find_last_not_of(" \t") + 1).substr(value.find_first_not_of(" \t"));
    return "Give make this: " + for_shell(name + "=" + value);
}

// Empty if there is none.
inline std::string advice_for(const Words& command, const Toolkit& toolkit) {
    constexpr std::size_t kMostFiles = 1000;
    Words files = build_files_of(command);
    for (std::size_t i = 0; i < std::min(files.size(), kMostFiles); ++i) {
        const std::string file = files[i];
        const bool is_generated =
            exists(folder_of(file) + "/CMakeFiles") && name_of(file) == "Makefile";
        if (is_folder(file) || is_generated || access(file.c_str(), R_OK) != 0) continue;
        for (const std::string& whole_line : split(read_file(file), '\n')) {
            const std::string line = whole_line.substr(0, whole_line.find('#'));
            if (const Words words = split(line, ' ');
                words.size() > 1 && is_among(words[0], "include -include"))
                files.push_back(folder_of(file) == "." || starts_with(words[1], "/")
                                    ? words[1]
                                    : folder_of(file) + "/" + words[1]);
            const Mention mention = toolkit_named_in(line, toolkit);
            const std::string cure =
                mention.path.empty() ? "" : cure_for(file, line, mention, toolkit, command);
            if (!cure.empty())
                return file + " names " + mention.path + ", which is not the emulator. " + cure;
        }
    }
    return "";
}

}  // namespace emu
