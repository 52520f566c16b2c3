// The ways in which a sample ends other than PASS. run_program turns each into its exit status.
#pragma once

#include <stdexcept>

namespace starter {

// The command line is wrong: exit 2.
struct UsageError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// Result = FAIL, exit 1. Any other exception ends the same way.
struct Failure : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// This machine cannot answer the question: Result = SKIP, exit 77.
struct Skip : std::runtime_error {
    using std::runtime_error::runtime_error;
};

}  // namespace starter
