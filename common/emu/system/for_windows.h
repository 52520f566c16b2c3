// system.h for Windows, where only the calls that take UTF-16 can name every file.
#pragma once

#define WIN32_LEAN_AND_MEAN
#include <windows.h>
// These need windows.h first.
#include <direct.h>
#include <io.h>
#include <shellapi.h>

#include <cerrno>
#include <stdexcept>

#include "system.h"

namespace emu {

inline std::wstring to_utf16(const std::string& text) {
    std::wstring wide(text.size(), L'\0');
    const int size = static_cast<int>(text.size());
    wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size));
    return wide;
}

inline std::string to_utf8(const std::wstring& wide) {
    std::string text(3 * wide.size(), '\0');
    text.resize(WideCharToMultiByte(CP_UTF8, 0, wide.data(), static_cast<int>(wide.size()),
                                    text.data(), static_cast<int>(text.size()), nullptr, nullptr));
    return text;
}

inline Words arguments(int argc, char** /*argv*/) {
    wchar_t** wide = CommandLineToArgvW(GetCommandLineW(), &argc);
    Words words;
    for (int i = 0; wide != nullptr && i < argc; ++i) words.push_back(to_utf8(wide[i]));
    LocalFree(wide);
    return words;
}

inline std::FILE* open_file(const std::string& path, const char* mode) {
    return _wfopen(to_utf16(path).c_str(), to_utf16(mode).c_str());
}

inline std::string with_slashes(const std::wstring& wide) {
    std::string path = to_utf8(wide);
    std::replace(path.begin(), path.end(), '\\', '/');
    return path;
}

inline constexpr DWORD kLongestPath = 32768;

inline std::string own_program() {
    std::wstring path(kLongestPath, L'\0');
    path.resize(GetModuleFileNameW(nullptr, path.data(), kLongestPath));
    return with_slashes(path);
}

inline std::string real_path(const std::string& path) {
    std::wstring whole(kLongestPath, L'\0');
    whole.resize(GetFullPathNameW(to_utf16(path).c_str(), kLongestPath, whole.data(), nullptr));
    return whole.empty() ? path : with_slashes(whole);
}

inline std::string working_folder() { return real_path("."); }
inline unsigned long process_number() { return GetCurrentProcessId(); }
inline bool errors_go_to_terminal() { return false; }  // some consoles know no colours

inline std::string environment(const char* name) {
    const wchar_t* value = _wgetenv(to_utf16(name).c_str());
    return value != nullptr ? to_utf8(value) : "";
}

inline void set_environment(const char* name, const std::string& value) {
    _wputenv(to_utf16(name + ("=" + value)).c_str());
}

inline bool exists(const std::string& path) {
    return GetFileAttributesW(to_utf16(path).c_str()) != INVALID_FILE_ATTRIBUTES;
}

inline bool is_folder(const std::string& path) {
    return exists(path) &&
           (GetFileAttributesW(to_utf16(path).c_str()) & FILE_ATTRIBUTE_DIRECTORY) != 0;
}

inline bool make_folder(const std::string& path, bool /*is_private*/) {
    return _wmkdir(to_utf16(path).c_str()) == 0;
}

inline bool replace_file(const std::string& from, const std::string& to) {
    errno = EACCES;
    return MoveFileExW(to_utf16(from).c_str(), to_utf16(to).c_str(), MOVEFILE_REPLACE_EXISTING) !=
           0;
}

inline bool allow_running(const std::string& /*path*/) { return true; }

inline void remove_file(const std::string& path) {
    if (_wremove(to_utf16(path).c_str()) != 0) _wrmdir(to_utf16(path).c_str());
}

inline int run_program(const Words& command, std::FILE* output, std::string* errors) {
    const auto require = [&](BOOL succeeded) {
        if (succeeded) return;
        const std::string code = std::to_string(GetLastError());
        throw std::runtime_error("cannot run " + command[0] + ": Windows error " + code);
    };
    HANDLE from_child = nullptr;
    STARTUPINFOW start = {};
    start.cb = sizeof start;
    start.dwFlags = STARTF_USESTDHANDLES;
    require(CreatePipe(&from_child, &start.hStdError, nullptr, 0));
    require(SetHandleInformation(start.hStdError, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT));
    start.hStdInput = GetStdHandle(STD_INPUT_HANDLE);
    start.hStdOutput = output != nullptr ? reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(output)))
                                         : GetStdHandle(STD_OUTPUT_HANDLE);
    std::wstring line = to_utf16(for_windows(command));
    PROCESS_INFORMATION child = {};
    require(CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE, 0, nullptr, nullptr,
                           &start, &child));

    CloseHandle(start.hStdError);
    char chunk[4096];
    for (DWORD bytes = 0; ReadFile(from_child, chunk, sizeof chunk, &bytes, nullptr);) {
        if (errors != nullptr)
            errors->append(chunk, bytes);
        else
            std::fwrite(chunk, 1, bytes, stderr);
    }
    CloseHandle(from_child);
    DWORD status = 1;
    WaitForSingleObject(child.hProcess, INFINITE);
    GetExitCodeProcess(child.hProcess, &status);
    CloseHandle(child.hProcess);
    CloseHandle(child.hThread);
    return static_cast<int>(status);
}

}  // namespace emu
