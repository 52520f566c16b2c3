// Looking at files in ways that cannot block, run on for ever, or throw.
#pragma once

#include <sys/stat.h>

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <string>

#ifdef _WIN32
#include <starter/windows_api.h>
#else
#include <dirent.h>
#include <unistd.h>
#endif

#include <starter/files.h>

#include "../parse.h"

namespace doctor {

#ifdef _WIN32
inline constexpr bool kWindows = true;
#else
inline constexpr bool kWindows = false;
#endif
inline constexpr char kListSeparator = kWindows ? ';' : ':';

inline std::string joined(const std::string& folder, const std::string& name) {
    return folder + (kWindows ? "\\" : "/") + name;
}
inline std::string folder_of(const std::string& path) {
    return path.substr(0, path.find_last_of(kWindows ? "/\\" : "/"));
}
inline std::string name_of(const std::string& path) {
    return path.substr(path.find_last_of(kWindows ? "/\\" : "/") + 1);
}

inline bool exists(const std::string& path) {
    struct stat status{};
    return stat(path.c_str(), &status) == 0;
}

inline bool is_plain_file(const std::string& path) {
    struct stat status{};
    return stat(path.c_str(), &status) == 0 && (status.st_mode & S_IFMT) == S_IFREG;
}

inline bool is_folder(const std::string& path) {
    struct stat status{};
    return stat(path.c_str(), &status) == 0 && (status.st_mode & S_IFMT) == S_IFDIR;
}

inline bool is_program(const std::string& path) {
#ifdef _WIN32
    return is_plain_file(path);
#else
    return is_plain_file(path) && access(path.c_str(), X_OK) == 0;
#endif
}

// Empty if it cannot be read. A pipe or a device is not opened, since that could block.
inline std::string text_of(const std::string& path, std::size_t limit = 1U << 16U) {
    return is_plain_file(path) ? starter::read_file(path, limit).value_or("") : "";
}

// Sorted, and without hidden entries.
inline Lines names_in(const std::string& folder) {
    constexpr std::size_t kMostNames = 8192;
    Lines names;
#ifdef _WIN32
    WIN32_FIND_DATAA entry{};
    const HANDLE search = FindFirstFileA(joined(folder, "*").c_str(), &entry);
    if (search == INVALID_HANDLE_VALUE) return names;
    do {
        if (entry.cFileName[0] != '.') names.emplace_back(entry.cFileName);
    } while (names.size() < kMostNames && FindNextFileA(search, &entry) != 0);
    FindClose(search);
#else
    DIR* entries = opendir(folder.c_str());
    if (entries == nullptr) return names;
    for (const dirent* entry = nullptr;
         names.size() < kMostNames && (entry = readdir(entries)) != nullptr;) {
        if (entry->d_name[0] != '.') names.emplace_back(entry->d_name);
    }
    closedir(entries);
#endif
    std::sort(names.begin(), names.end());
    return names;
}

// The paths below `folder` that match `pattern`, whose parts may each hold one *. The folder is
// never taken as a pattern.
inline Lines matching(const std::string& folder, const std::string& pattern) {
    Lines paths = {folder};
    for (const std::string& part : split(pattern, '/')) {
        const std::size_t star = part.find('*');
        const std::string tail = part.substr(star + 1);
        Lines longer;
        for (const std::string& path : paths) {
            for (const std::string& name :
                 star == std::string::npos ? Lines{part} : names_in(path + "/")) {
                const bool fits =
                    star == std::string::npos ||
                    (name.size() + 1 >= part.size() && starts_with(name, part.substr(0, star)) &&
                     name.substr(name.size() - tail.size()) == tail);
                if (fits && exists(joined(path, name))) longer.push_back(joined(path, name));
            }
        }
        paths = longer;
    }
    return paths;
}

// With links followed; unchanged if that fails.
inline std::string real_path(const std::string& path) {
#ifdef _WIN32
    char* real = _fullpath(nullptr, path.c_str(), 0);
#else
    char* real = realpath(path.c_str(), nullptr);
#endif
    std::string result = real != nullptr ? real : path;
    std::free(real);
    return result;
}

// As a shell would find it; empty if it would not.
inline std::string find_program(const std::string& name) {
    const std::string file =
        kWindows && !contains(starter::lower_case(name), ".exe") ? name + ".exe" : name;
    if (name_of(name) != name) return is_program(file) ? file : "";
    const char* path = std::getenv("PATH");
    for (const std::string& folder : split(path != nullptr ? path : "", kListSeparator)) {
        std::string candidate = joined(folder.empty() ? "." : trimmed(folder, "\""), file);
        if (!name.empty() && is_program(candidate)) return candidate;
    }
    return "";
}

}  // namespace doctor
