// Edits x86-64 assembly so that the usual load or store needs no call. Each call of a hook gets a
// window of its own, and the hook is called only for an address outside it. See
// runtime/execute/windows.h.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "../include/cuda_emu/inline_windows.h"
#include "source.h"

namespace rewriter {

// `call __tsan_read4` becomes a test of the address in %rdi. A call may change that and the flags.
inline std::string inline_windows(std::string_view assembly) {
    if (assembly.find(".intel_syntax") != std::string_view::npos) return std::string(assembly);
    constexpr std::string_view kHooks[cuda_emu::kInlineKinds] = {
        "read1",  "read2",  "read4",  "read8",  "read16",
        "write1", "write2", "write4", "write8", "write16"};
    constexpr std::string_view kPrefix = "\t__tsan_";
    std::size_t counts[cuda_emu::kInlineKinds] = {};
    std::string result;
    std::size_t copied = 0;
    for (std::size_t at = 0; (at = assembly.find(kPrefix, at + 1)) != std::string_view::npos;) {
        const std::size_t line = assembly.rfind('\n', at) + 1;
        const std::size_t name = at + kPrefix.size();
        const std::string_view hook =
            assembly.substr(name, assembly.find_first_of("@\n", name) - name);
        std::size_t kind = 0;
        while (kind < cuda_emu::kInlineKinds && kHooks[kind] != hook) ++kind;
        if (kind == cuda_emu::kInlineKinds || !starts_with(assembly.substr(line), "\tcall"))
            continue;

        const std::size_t slot =
            kind + cuda_emu::kInlineKinds * (counts[kind]++ % cuda_emu::kInlineWindowsOfKind);
        const auto field = [&](std::size_t offset) {
            return "%fs:cuda_emu_inline_windows@tpoff+" + std::to_string(16 * slot + offset);
        };
        result += assembly.substr(copied, line - copied);
        result += "\tsubq " + field(0) + ", %rdi\n\tcmpq " + field(8) + ", %rdi\n\tjb 77f\n";
        result += "\tmovl $" + std::to_string(slot) + ", %esi\n";
        result += "\tcall cuda_emu_outside_" + std::string(hook) + "\n77:";
        copied = std::min(assembly.find('\n', at), assembly.size());
    }
    return result += assembly.substr(copied);
}

}  // namespace rewriter
