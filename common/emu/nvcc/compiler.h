// The options that the emulator needs of g++ and of clang++. A list of them is split at spaces.
//
// The compiler calls runtime/execute/hooks.cpp before each load and store: those are
// ThreadSanitizer's calls. They cannot be combined with AddressSanitizer, and older compilers do
// not tell volatile accesses apart, so then it makes that one's calls, to address_hooks.cpp.
#pragma once

#include <cstdlib>
#include <string>

namespace emu {

// CUDA code reads floats as float4 and the like, which a GPU's compiler allows. Some processors
// would fuse multiplies and adds, and others not. They come first, so that the user can undo them.
constexpr const char* kDefaultOptions = "-fno-strict-aliasing -ffp-contract=off";

// A hook finds its line by the address that it returns to, and the C library's functions must be
// called to be seen.
constexpr const char* kHookedOptions =
    "-fno-optimize-sibling-calls -fno-lto -fno-builtin-memcpy -fno-builtin-memmove "
    "-fno-builtin-memset -fno-builtin-memcmp";

// Some of UBSan's checks are answered by the runtime too.
constexpr const char* kKernelChecks = "-fsanitize=alignment,shift-exponent,float-cast-overflow";

// For Linux. A large frame must not jump over the pages that guard a thread's stack, which other
// systems see to unasked. And a function notices that its arrays were overrun, before it returns to
// a spoiled address.
constexpr const char* kStackChecks = "-fstack-clash-protection -fstack-protector-strong";

constexpr const char* kNvccMacros =
    "-DCUDA_EMU_REWRITING -D__CUDACC__ -D__NVCC__ -D__CUDACC_VER_MAJOR__=13 "
    "-D__CUDACC_VER_MINOR__=0 -D__CUDACC_VER_BUILD__=0 -D__CUDA_ARCH_LIST__=900";

// Thrust, CUB and libcu++ would look for NVIDIA's own headers of the first three. The others keep
// them from declaring different things for the two sides.
constexpr const char* kCcclMacros =
    "-DCCCL_DISABLE_NVTX -DCCCL_DISABLE_NVFP6_SUPPORT -DCCCL_DISABLE_NVFP4_SUPPORT "
    "-DCCCL_DISABLE_RTTI -DCUB_DISABLE_CDP";

struct Dialect {
    const char* version_macro;
    const char* every_step;
    const char* always;
    const char* thread_hooks;
    const char* address_hooks;
    const char* address_hooks_alone;  // added to those where AddressSanitizer itself is not wanted
    const char* align_jumps;
    const char* for_cuda;
    const char* for_cub;
};

constexpr Dialect kClang = {
    "__clang_major__", "-Wno-unused-command-line-argument",
    // nvcc accepts `register`, and narrowing in braces.
    "-Wno-register -Wno-dynamic-exception-spec -Wno-c++11-narrowing -Wno-undefined-internal "
    "-fdebug-default-version=4",
    "-fsanitize=thread -mllvm -tsan-distinguish-volatile=1 "
    "-mllvm -tsan-instrument-func-entry-exit=0 -mllvm -tsan-instrument-read-before-write",
    "-mllvm -asan-instrumentation-with-call-threshold=0 -mllvm -asan-initialization-order=0 "
    "-mllvm -asan-memory-access-callback-prefix=cuda_emu_hook_",
    "-fsanitize=address,alignment -mllvm -asan-stack=0 -mllvm -asan-globals=0 "
    "-mllvm -asan-guard-against-version-mismatch=0",
    "-mbranches-within-32B-boundaries",
    // A pointer's array is known only once its function is inlined. g++ inlines all of a kernel.
    "-mllvm -inline-threshold=1000", ""};

constexpr Dialect kGcc = {
    "__GNUC__", "",
    // Functions stay as they were written: a clone could leave a load to its caller, or drop it.
    // addr2line names the wrong file for some inlined code in DWARF 5.
    // Two shared libraries with a kernel of the same name must not share its static variables.
    "-fno-ipa-cp -fno-ipa-sra -gdwarf-4 -fno-gnu-unique -Wno-register",
    "-fsanitize=thread -Wno-tsan --param tsan-distinguish-volatile=1 "
    "--param tsan-instrument-func-entry-exit=0 -fprofile-update=atomic",
    "--param asan-instrumentation-with-call-threshold=0",
    "-fsanitize=kernel-address,alignment -fno-sanitize-recover=kernel-address",
    "-Wa,-mbranches-within-32B-boundaries", "",
    // CUB's classes have such as `using WarpScan = WarpScan<T>`, which only nvcc's front end reads.
    // And it computes with values that it has not set, and then drops the result.
    "-fpermissive -Wno-uninitialized -Wno-maybe-uninitialized"};

// A compiler, known by the macros that it defines.
struct Compiler {
    std::string macros;  // as -dM lists them

    // The text from the macro's value on, or null.
    const char* value_of(const char* macro) const {
        const std::string start = std::string("#define ") + macro + " ";
        const std::size_t at = macros.find(start);
        return at == std::string::npos ? nullptr : &macros[at + start.size()];
    }
    bool defines(const char* macro) const { return value_of(macro) != nullptr; }
    const Dialect& dialect() const { return defines("__clang__") ? kClang : kGcc; }

    long number(const char* macro) const {
        return defines(macro) ? std::strtol(value_of(macro), nullptr, 10) : 0;
    }
    bool has_thread_hooks() const { return number(dialect().version_macro) >= 11; }
    // See rewriter/hook_models.h. No compiler promises that, so these are the ones that were tried.
    bool takes_hook_models() const {
        return defines("__linux__") && !defines("__clang__") && number("__GNUC__") <= 15;
    }
};

}  // namespace emu
