// Running a package manager, for `make toolkit` and `make headers`. It is the user's own, so their
// mirrors and proxies apply.
#pragma once

#include <stdexcept>
#include <string>

#include "interrupt.h"
#include "process.h"

namespace sys {

// After catch_interrupts(), an interrupt is an exception here, so that the caller can clean up.
inline bool succeeds(const Command& command) {
    const Outcome outcome = run(command);
    if (was_interrupted) throw std::runtime_error("it was interrupted, and nothing was changed");
    print_errors(outcome.errors);  // why it could not be started
    return outcome.succeeded();
}

// These two commands lack only the names of the packages.
inline Words conda_create(const std::string& conda, const std::string& prefix) {
    return {conda,       "create",     "--yes", "--prefix", prefix, "--override-channels",
            "--channel", "conda-forge"};
}

inline Words pip_install(const std::string& python) {
    return {python, "-m", "pip", "install", "--only-binary", ":all:"};
}

}  // namespace sys
