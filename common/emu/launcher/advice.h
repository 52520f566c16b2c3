// For a build that has failed with no finding: looks for a build file that names NVIDIA's nvcc or
// a C++ compiler by its path, and gives the one setting that puts the emulator's in its place.
#pragma once

#include <glob.h>

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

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

struct Line {
    std::string file;
    std::string text;  // without its remark
};

// Those of the files, and of the files that they include.
inline std::vector<Line> lines_of(Words files) {
    constexpr std::size_t kMostFiles = 1000;
    std::vector<Line> lines;
    for (std::size_t i = 0; i < std::min(files.size(), kMostFiles); ++i) {
        const std::string file = files[i];
        const bool is_generated =
            exists(folder_of(file) + "/CMakeFiles") && name_of(file) == "Makefile";
        if (is_folder(file) || is_generated || access(file.c_str(), R_OK) != 0) continue;
        for (const std::string& whole_line : split(read_file(file), '\n')) {
            lines.push_back({file, whole_line.substr(0, whole_line.find('#'))});
            if (const Words words = split(lines.back().text, ' ');
                words.size() > 1 && is_among(words[0], "include -include"))
                files.push_back(folder_of(file) == "." || starts_with(words[1], "/")
                                    ? words[1]
                                    : folder_of(file) + "/" + words[1]);
        }
    }
    return lines;
}

// A variable's value, as in `cuda-$(VERSION)`, is part of its word.
inline Words words_in(const std::string& line) {
    Words words(1);
    int depth = 0;
    for (std::size_t i = 0; i < line.size(); ++i) {
        const char c = line[i];
        if (c == '(' && i > 0 && line[i - 1] == '$') ++depth;
        const bool is_blank = c == ' ' || c == '\t';
        if (is_blank || (depth == 0 && contains("\"'=(),;:", {&c, 1}))) {
            words.emplace_back();
        } else {
            words.back() += c;
        }
        depth = is_blank ? 0 : c == ')' ? std::max(depth - 1, 0) : depth;
    }
    return words;
}

struct Mention {
    enum { nothing, toolkit_folder, nvcc_or_its_folder, host_compiler } what = nothing;
    std::string path;         // as the line has it
    std::string replacement;  // the emulator's
};

// The wrappers see to a toolkit's headers and libraries, unless a path leads past them.
inline Mention mention_in(const std::string& line, const Toolkit& toolkit) {
    for (const std::string& path : words_in(line)) {
        if (!starts_with(path, "/") || starts_with(path, toolkit.root)) continue;
        if (contains(name_of(path), "++") && exists(toolkit.wrappers() + "/" + name_of(path)))
            return {Mention::host_compiler, path, name_of(path)};
        std::string root = ends_with(path, "/") ? path.substr(0, path.size() - 1) : path;
        const bool is_nvcc = ends_with(root, "/bin/nvcc");
        const std::string rest = is_nvcc ? "/bin/nvcc" : ends_with(root, "/bin") ? "/bin" : "";
        root.erase(root.size() - rest.size());
        const bool is_toolkit = name_of(root) == "cuda" || name_of(folder_of(root)) == "cuda" ||
                                is_among(name_of(root).substr(0, 6), "cuda-1 cuda-8 cuda-9 cuda-$");
        if ((is_nvcc || is_toolkit) &&
            !is_among(name_of(root), "include lib lib64 samples extras targets") &&
            !has_emulators_headers(root + "/include")) {
            return {rest.empty() ? Mention::toolkit_folder : Mention::nvcc_or_its_folder, path,
                    toolkit.root + rest + (ends_with(path, "/") ? "/" : "")};
        }
    }
    return {};
}

inline bool leads_to_programs(const std::string& variable, const std::vector<Line>& lines) {
    return std::any_of(lines.begin(), lines.end(), [&](const Line& line) {
        const std::size_t at =
            std::min(line.text.find("(" + variable + ")"), line.text.find("{" + variable + "}"));
        return line.text.find("bin", at) != std::string::npos;
    });
}

// Each of these two is empty if the line does no harm.
inline std::string cure_for_cmake(const Line& line, const Toolkit& toolkit) {
    if (name_of(line.file) == "CMakeCache.txt") {
        return starts_with(line.text, "CMAKE_CUDA_COMPILER:") ||
                       starts_with(line.text, "CUDA_NVCC_EXECUTABLE:")
                   ? "Configure a new build folder, under cuda-emu."
                   : "";
    }
    return contains(line.text, "CMAKE_CUDA_COMPILER") || contains(line.text, "_ROOT")
               ? "Configure a new build folder, and give cmake this: " +
                     for_shell("-DCMAKE_PROJECT_INCLUDE_BEFORE=" + toolkit.root +
                               "/cmake/UseEmulator.cmake")
               : "";
}

inline std::string cure_for_make(const Line& line, const Mention& mention, const Toolkit& toolkit,
                                 const Words& command, const std::vector<Line>& lines) {
    const std::string& text = line.text;
    const std::size_t equals = text.find('=');
    const Words names = split(text.substr(0, std::min(equals, text.find_first_of(":?+"))), ' ');
    if (equals > text.find(mention.path) || names.empty() || text[0] == '\t' ||
        is_among(extension_of(line.file), ".sh .py")) {
        return ends_with(mention.path, "/nvcc") || mention.what == Mention::host_compiler
                   ? "No setting can change that, so write just " + name_of(mention.path) +
                         " there."
                   : "";
    }
    const std::string name = split(names.back(), '\t').front();
    const auto sets_it = [&](const std::string& word) { return starts_with(word, name + "="); };
    if ((text[equals - 1] == '?' && is_among(name, kToolkitVariables)) ||
        std::any_of(command.begin(), command.end(), sets_it) ||
        (mention.what == Mention::toolkit_folder && !leads_to_programs(name, lines)))
        return "";
    if (name == "PATH") {
        return "Give make this: PATH=" +
               for_shell(toolkit.wrappers() + ":" + toolkit.root + "/bin") + ":\"$PATH\"";
    }
    std::string value = text.substr(equals + 1);
    value.replace(value.find(mention.path), mention.path.size(), mention.replacement);
    value =
        value.substr(0, value.find_last_not_of(" \t") + 1).substr(value.find_first_not_of(" \t"));
    return "Give make this: " + for_shell(name + "=" + value);
}

// Empty if there is none. The nvcc comes first, since a host compiler's path often does no harm.
inline std::string advice_for(const Words& command, const Toolkit& toolkit) {
    const std::vector<Line> lines = lines_of(build_files_of(command));
    std::string about_compiler;
    for (const Line& line : lines) {
        const Mention mention = mention_in(line.text, toolkit);
        if (mention.what == Mention::nothing) continue;
        const std::string cure = starts_with(name_of(line.file), "CMake")
                                     ? cure_for_cmake(line, toolkit)
                                     : cure_for_make(line, mention, toolkit, command, lines);
        if (cure.empty()) continue;
        const std::string start = line.file + " names " + mention.path;
        if (mention.what != Mention::host_compiler)
            return start + ", which is not the emulator. " + cure;
        if (about_compiler.empty())
            about_compiler = start + ", which may take NVIDIA's headers and libraries. " + cure;
    }
    return about_compiler;
}

}  // namespace emu
