// What system.h declares, for the system at hand. NOLINTBEGIN(bugprone-suspicious-include)
#include "stack_switch.cpp"

#ifdef _WIN32
#include "windows/code.cpp"
#include "windows/fma.cpp"
#include "windows/interruptions.cpp"
#include "windows/memory.cpp"
#include "windows/process.cpp"
#include "windows/thread_locals.cpp"
#include "windows/threads.cpp"
#else
#include "posix/code.cpp"
#include "posix/memory.cpp"
#include "posix/process.cpp"
#include "posix/requests_to_end.cpp"
#include "posix/threads.cpp"
#endif
// NOLINTEND(bugprone-suspicious-include)
