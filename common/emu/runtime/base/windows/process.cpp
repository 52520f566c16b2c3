// The process's folder, its console and its end.
#include <direct.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>

#include "internal.h"

namespace cuda_emu {

bool has_debugger() { return IsDebuggerPresent() != 0; }

std::string working_folder() {
    char path[4096];
    return _getcwd(path, sizeof path) != nullptr ? with_slashes(path) : "";
}

std::string with_slashes(std::string path) {
    std::replace(path.begin(), path.end(), '\\', '/');
    return path;
}

std::FILE* create_file_named_by(const char* variable) {
    const std::wstring name(variable, variable + std::strlen(variable));
    return _wfopen(_wgetenv(name.c_str()), L"w");
}

bool errors_go_to_terminal() {
    DWORD mode = 0;
    return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode) != 0;
}

void at_every_exit(void (*last)()) {
    std::atexit(last);
#ifdef _UCRT  // the older C library has no quick_exit
    at_quick_exit(last);
#endif
}

void in_every_forked_child(void (* /*first*/)()) {}

// Windows calls the handler in a new thread.
void catch_requests_to_end(void (*answer)()) {
    static std::atomic<void (*)()> next_answer{answer};
    const auto handler = [](DWORD /*event*/) -> BOOL {
        if (const auto own = next_answer.exchange(nullptr)) own();
        return FALSE;
    };
    SetConsoleCtrlHandler(handler, TRUE);
}

void end_as_requested() { exit_at_once(static_cast<int>(STATUS_CONTROL_C_EXIT)); }

// _exit would still run the code of each DLL, and thread_local destructors.
void exit_at_once(int status) {
    TerminateProcess(GetCurrentProcess(), static_cast<UINT>(status));
    __builtin_unreachable();
}

}  // namespace cuda_emu
