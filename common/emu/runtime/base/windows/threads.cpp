// Threads, and the time that they use.
#include <process.h>

#include <algorithm>
#include <utility>

#include "internal.h"

namespace cuda_emu {

static const DWORD main_thread = GetCurrentThreadId();

int usable_cores() {
    DWORD_PTR allowed = 0;
    DWORD_PTR installed = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &installed);
    return std::max(__builtin_popcountll(allowed), 1);
}

bool is_main_thread() { return GetCurrentThreadId() == main_thread; }

void enlarge_thread_stacks() {}

bool start_thread(void (*run)(void*), void* argument) {
    return _beginthread(run, 0, argument) != UINTPTR_MAX;
}

// The times move only when the tick count does, which is much quicker to ask for.
CpuTime cpu_time_of_thread() {
    thread_local ULONGLONG asked_at = 0;
    thread_local CpuTime answer{};
    if (const ULONGLONG now = GetTickCount64(); std::exchange(asked_at, now) == now) return answer;
    FILETIME created{};
    FILETIME ended{};
    FILETIME in_system{};
    FILETIME in_program{};
    GetThreadTimes(GetCurrentThread(), &created, &ended, &in_system, &in_program);
    const auto length = [](const FILETIME& time) {
        return CpuTime(100) * (std::int64_t{time.dwHighDateTime} << 32U | time.dwLowDateTime);
    };
    return answer = length(in_system) + length(in_program);
}

}  // namespace cuda_emu
