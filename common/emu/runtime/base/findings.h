// The program's mistakes. Each is shown, counted and sent to cuda-emu, and they decide the exit
// status.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "messages.h"

namespace cuda_emu {

// docs/cuda-emu.md lists the ids, which graders and tests go by.
struct Kind {
    const char* id;
    const char* words = nullptr;  // by which a message names a Finding
};
inline constexpr Kind kRace = {"race", "race condition"};
inline constexpr Kind kMissingWait = {"missing-wait", "missing synchronization"};
inline constexpr Kind kUninitialized = {"uninitialized", "uninitialized memory"};
inline constexpr Kind kTextureMismatch = {"texture-mismatch", "texture mismatch"};
inline constexpr Kind kSurfaceMismatch = {"texture-mismatch", "surface mismatch"};
inline constexpr Kind kBadAccess = {"bad-access"};
inline constexpr Kind kBadCall = {"bad-call"};
inline constexpr Kind kBadLaunch = {"bad-launch"};
inline constexpr Kind kDeadlock = {"deadlock"};
inline constexpr Kind kAssert = {"assert"};
inline constexpr Kind kArithmetic = {"arithmetic"};
inline constexpr Kind kSanitizer = {"sanitizer"};
inline constexpr Kind kUnsupported = {"unsupported"};

// A mistake that is being made now. The program goes on and sees a GPU's error code, but its exit
// status will be 1 whatever it does about it: many programs check nothing.
void report_mistake(Kind kind, const std::string& message, const char* kernel = nullptr);

// For a mistake after which there is no going on. If the stack shows no line of the program's,
// that of the return address `code` is given.
[[noreturn]] void stop(Kind kind, const std::string& message, const char* kernel = nullptr,
                       const void* code = nullptr);

// What may be a mistake. It is said once, and leaves the exit status alone.
void report_doubt(Kind kind, const std::string& line, const std::string& message,
                  const char* kernel = nullptr);

// What a check has found at a pair of source lines, which may be one line twice. It is shown the
// first time, and counted after that.
struct Finding {
    Kind kind;
    bool is_mistake;  // or else a note
    std::string lines[2];
    std::string what;
    std::string fix;
    std::uint64_t times;
    const char* kernel = nullptr;
};
// Returns the count, to which a caller may add the times that it finds the same again.
std::uint64_t& report(const Finding& finding);

// A GPU leaves a refused launch to the program to notice. Under CUDA_EMU_STRICT it is a mistake
// if the program has not asked for its error by the end, and otherwise a note for cuda-emu.
void count_unread_refusal(const std::string& reason, const std::string& line, const char* kernel);
void forgive_refusals(int count);

// A grader may drop the exit status of a program that crashes. The record for cuda-emu is made
// beforehand, since the crash may come inside malloc.
void prepare_for_crash();
void tell_of_crash();

// Grows whenever a mistake or a note is counted.
std::uint64_t count_findings();

// Ends the process with status 1 if it has made a mistake, and with another for an estimate.
void fail_if_mistaken();
// A forked child, such as a death test's, answers only for its own.
void forget_parents_mistakes();

// ---- For cuda_emu_test.h ----

// Mistakes of that kind count for nothing between these. The second says whether there was one.
void begin_expecting(const char* kind_id);
bool end_expecting();

// Visits the mistakes that have been made since the last call.
void take_mistakes(const std::function<void(const char* kind_id, const std::string& line,
                                            const std::string& message)>& take);

}  // namespace cuda_emu
