// A peer that need not be installed. Its header gives the types, and it is loaded only when wanted.
#pragma once

#include <string>

#include <starter/errors.h>
#include <starter/shared_library.h>
#include <starter/text.h>

#include "scoreboard.h"

// Calls one of the library's functions, and throws unless that returns 0.
#define BENCH_CALL(library, function, ...) \
    ::bench::call_in<decltype(&(function))>(library, #function, __VA_ARGS__)

namespace bench {

inline bool is_usable(const std::string& what, const std::string& why_not) {
    if (!why_not.empty()) leave_out(what, why_not);
    return why_not.empty();
}

template <typename Function, typename... Arguments>
void call_in(const starter::SharedLibrary& library, const char* name, Arguments... arguments) {
    const auto function = reinterpret_cast<Function>(library.find(name));
    if (function == nullptr) throw starter::Failure(starter::format("the library has no %s", name));
    const auto status = static_cast<int>(function(arguments...));
    if (status != 0) throw starter::Failure(starter::format("%s failed with %d", name, status));
}

}  // namespace bench
