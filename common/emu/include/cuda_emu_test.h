// For tests: a finding of the emulator fails the test that caused it, and an error can be expected.
//
// With GoogleTest, include it after <gtest/gtest.h> in one file or more. A copy beside your tests
// serves NVIDIA's nvcc too, where it finds nothing.
// docs/testing-in-ci.md has examples.
#pragma once

#include <cuda_runtime.h>

#include <string>
#include <vector>

#ifdef CUDA_STARTER_EMULATOR
#include <cuda_emu/testing.h>
#endif

namespace cuda_emu_test {

struct Error {
    std::string kind;  // such as "race"
    std::string file;  // empty if it is not known
    int line;
    std::string message;
};

#ifdef CUDA_STARTER_EMULATOR

// Tests get the full and strict checks, unless the environment chooses others.
__attribute__((constructor(102))) static void check_strictly() { cuda_emu_check_strictly(); }

// The errors since the last call. A failed kernel no longer blocks the device after it, so that the
// next test starts afresh. They still make the program's exit status 1.
inline std::vector<Error> take_errors() {
    std::vector<Error> errors;
    const auto take = [](void* list, const char* kind, const char* file, int line,
                         const char* message) {
        static_cast<std::vector<Error>*>(list)->push_back({kind, file, line, message});
    };
    cuda_emu_take_errors(take, &errors);
    return errors;
}

// Runs the code, and says whether it caused an error of that kind. Those then count for nothing.
template <typename Code>
bool causes_error(const char* kind, const Code& code) {
    struct Expecting {
        bool& has_happened;
        ~Expecting() { has_happened = cuda_emu_end_expecting(); }
    };
    bool has_happened = false;
    {
        cuda_emu_begin_expecting(kind);
        const Expecting expecting = {has_happened};
        code();
    }
    return has_happened;
}

#else

inline std::vector<Error> take_errors() { return {}; }

// A GPU reports no such errors, so there is nothing to hold against the code.
template <typename Code>
bool causes_error(const char* /*kind*/, const Code& code) {
    code();
    return true;
}

#endif

#ifdef GTEST_TEST

#define CUDA_EMU_EXPECT_ERROR(kind, ...)                                 \
    EXPECT_TRUE(cuda_emu_test::causes_error(kind, [&] { __VA_ARGS__; })) \
        << "The emulator found no error of the kind '" << (kind) << "'."

class Listener : public testing::EmptyTestEventListener {
  public:
    static bool install() {
        static const bool is_installed =
            (testing::UnitTest::GetInstance()->listeners().Append(new Listener), true);
        return is_installed;
    }

  private:
    // What comes between two tests is the fault of neither.
    void OnTestStart(const testing::TestInfo& /*test*/) override { take_errors(); }

    void OnTestEnd(const testing::TestInfo& test) override {
        for (const Error& error : take_errors()) {
            const bool is_placed = !error.file.empty();
            ADD_FAILURE_AT(is_placed ? error.file.c_str() : test.file(),
                           is_placed ? error.line : test.line())
                << "The emulator found an error of the kind '" << error.kind
                << "': " << error.message;
        }
    }
};

static const bool kIsListening = Listener::install();

#endif

}  // namespace cuda_emu_test
