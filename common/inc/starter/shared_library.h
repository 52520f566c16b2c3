// Loading a library at run time, so that a program still starts on a machine without it.
#pragma once

#include <optional>
#include <string>

#ifdef _WIN32
#include "windows_api.h"
#else
#include <dlfcn.h>
#endif

namespace starter {

// It stays loaded to the end of the process: the driver's libraries leave threads behind them.
class SharedLibrary {
  public:
    explicit SharedLibrary(const std::string& name) {
#ifdef _WIN32
        // The program's folder and System32 only, never the current folder or PATH.
        handle_ = LoadLibraryExA(name.c_str(), nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
        if (handle_ == nullptr) error_ = "Windows error " + std::to_string(GetLastError());
#else
        handle_ = dlopen(name.c_str(), RTLD_NOW);
        if (handle_ == nullptr) error_ = dlerror();
#endif
    }

    bool loaded() const { return handle_ != nullptr; }
    const std::string& error() const { return error_; }

    // Null if the library or the symbol is missing.
    void* find(const char* symbol) const {
        if (handle_ == nullptr) return nullptr;
#ifdef _WIN32
        return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle_), symbol));
#else
        return dlsym(handle_, symbol);
#endif
    }

    // The file that a symbol came from.
    std::optional<std::string> path_of(const char* symbol) const {
        if (find(symbol) == nullptr) return std::nullopt;
#ifdef _WIN32
        char path[4096] = {};
        return GetModuleFileNameA(static_cast<HMODULE>(handle_), path, sizeof path - 1) != 0
                   ? std::optional<std::string>(path)
                   : std::nullopt;
#else
        Dl_info info{};
        return dladdr(find(symbol), &info) != 0 ? std::optional<std::string>(info.dli_fname)
                                                : std::nullopt;
#endif
    }

  private:
    void* handle_ = nullptr;
    std::string error_;
};

// A function of a C library that returns a status, with 0 for success.
template <typename... Arguments>
struct LibraryFunction {
    static constexpr int kMissing = -1;
    const char* symbol;

    int operator()(const SharedLibrary& library, Arguments... arguments) const {
        const auto function = reinterpret_cast<int (*)(Arguments...)>(library.find(symbol));
        return function != nullptr ? function(arguments...) : kMissing;
    }
};

}  // namespace starter
