// Lets g++ keep floats in registers across the hooks that a loop may call.
//
// On x86-64 Linux a call may change every floating-point register, so a sum would go to memory and
// back at each access. But with -fipa-ra, g++ goes by what a function of the same file really
// changes. So each hook gets a model in the source, which changes only what the runtime's may: see
// runtime/execute/keep_floats.h. The models are then renamed in the assembly, and the calls go to
// the runtime.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "inline_cache.h"

namespace rewriter {

// g++ would not align the stack for a model.
inline constexpr const char* kHookModelOptions = "-fipa-ra -fno-ipa-stack-alignment";

struct HookModel {
    std::string name;
    const char* parameters;
    int first_kept = 8;  // of %xmm0 to %xmm15

    bool is_built_in() const { return starts_with(name, "__"); }
};

inline std::vector<HookModel> hook_models() {
    std::vector<HookModel> models = {
        {"cuda_emu_barrier", "const char*, int, int", 14},  // each one slows every switch
        {"cuda_emu_record_mark", "unsigned char"},
        {"__ubsan_handle_type_mismatch_v1", "void*, void*"},
        {"__ubsan_handle_float_cast_overflow", "void*, void*"},
        {"__ubsan_handle_shift_out_of_bounds", "void*, void*, void*"}};
    for (const std::string_view hook : kPlainHooks)
        models.push_back({"__tsan_" + std::string(hook), "void*"});
    return models;
}

// g++ must compile a model before its callers, and add no vzeroupper to it.
inline std::string definition_of(const HookModel& model) {
    std::string changed = R"("memory", "cc", "rax", "rcx", "rdx", "rsi", "rdi")";
    for (int number = 8; number <= 11; ++number) changed += ", \"r" + std::to_string(number) + '"';
    for (int number = 0; number < model.first_kept; ++number)
        changed += ", \"xmm" + std::to_string(number) + '"';
    return R"(extern "C" { __attribute__((used, noinline, noclone, no_icf, no_reorder, target("no-avx"), )"
           R"(no_sanitize("thread"))) static void )" +
           std::string(model.is_built_in() ? "__builtin_" : "") + model.name + "(" +
           model.parameters + R"() noexcept { __asm__ volatile("" : : : )" + changed + "); } }\n";
}

// For preprocessed source, whose first line names its file.
inline std::string with_hook_models(std::string_view source) {
    std::string text = std::string(source.substr(0, source.find('\n') + 1)) + "# 1 \"<hooks>\" 3\n";
    for (const HookModel& model : hook_models()) text += definition_of(model);
    return text += source;
}

// The runtime keeps no wider registers, and none that only newer processors have.
inline bool has_registers_beyond_models(std::string_view assembly) {
    const auto names = {"%ymm", "%zmm", "%xmm16", "%k0", "%k1", "%r16", "%tmm"};
    return std::any_of(names.begin(), names.end(),
                       [&](const char* name) { return sys::contains(assembly, name); });
}

inline std::string without_hook_models(std::string assembly) {
    for (const HookModel& model : hook_models()) {
        const std::string& name = model.name;
        for (const std::string& use : {"\t.type\t" + name + ",", "\n" + name + ":",
                                       "\t.size\t" + name + ",", ".-" + name + "\n"}) {
            if (const std::size_t at = assembly.find(use); at != std::string::npos)
                assembly.insert(at + use.find(name), ".Lmodel_");
        }
    }
    return assembly;
}

}  // namespace rewriter
