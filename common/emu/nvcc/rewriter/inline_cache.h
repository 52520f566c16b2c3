// Edits x86-64 assembly so that the usual load or store needs no call. Each call of a hook gets a
// cached range of its own, and the hook is called only for an address outside it. See
// runtime/execute/range_cache.h.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "../../include/cuda_emu/inline_cache.h"
#include "source.h"

namespace rewriter {

inline constexpr std::string_view kPlainHooks[cuda_emu::kInlineKinds] = {
    "read1",  "read2",  "read4",  "read8",  "read16",
    "write1", "write2", "write4", "write8", "write16"};

// What differs between a program for Linux, a shared library, and MinGW. The test uses only
// registers that the call may change.
struct Convention {
    std::string find_cache;
    std::string cache;  // an operand, with the offset between these two
    std::string base;
    std::string first_argument;
    std::string second_argument;
    std::string definitions = {};
};

// A program has the table at a place that the linker knows, even if the runtime is in a shared
// library. A library's own code must ask where it is.
inline Convention convention_of(std::string_view assembly, bool is_for_library) {
    const bool is_for_linux = assembly.find("\t.seh_proc\t") == std::string_view::npos;
    if (is_for_linux && is_for_library) {
        return {"\tmovq cuda_emu_own_inline_cache@gottpoff(%rip), %r10\n\tmovq %fs:(%r10), %r10\n",
                "", "(%r10)", "%rdi", "%esi"};
    }
    if (is_for_linux) {
        const std::string name = "cuda_emu_inline_cache";
        const std::string bytes =
            std::to_string(cuda_emu::kInlineCacheSlots * cuda_emu::kInlineCacheSlotBytes);
        return {"",
                "%fs:" + name + "@tpoff+",
                "",
                "%rdi",
                "%esi",
                "\n\t.section .tbss." + name + ",\"awTG\",@nobits," + name + ",comdat\n\t.weak " +
                    name + "\n\t.type " + name + ", @object\n\t.size " + name + ", " + bytes +
                    "\n\t.p2align 4\n" + name + ":\n\t.zero " + bytes + "\n"};
    }
    return {"\tmovl _tls_index(%rip), %eax\n\tmovq %gs:0x58, %rdx\n\tmovq (%rdx,%rax,8), %rax\n",
            "cuda_emu_inline_cache@secrel32+", "(%rax)", "%rcx", "%edx"};
}

// MinGW's g++ lets a mark of its own, `*`, into the symbol of a __thread variable that has an
// assembler name, as an `extern __shared__` array outside a function has. The pointer that g++
// keeps to it must not get the name of the one that it keeps to the variable itself.
inline std::string mend_thread_symbols(std::string_view assembly) {
    constexpr std::string_view kFaulty = "__emutls_v.*";
    constexpr std::string_view kPointer = ".refptr.";
    std::string result;
    for (std::size_t at = 0; (at = assembly.find(kFaulty)) != std::string_view::npos;) {
        result += assembly.substr(0, at + kFaulty.size() - 1);
        if (at >= kPointer.size() && starts_with(assembly.substr(at - kPointer.size()), kPointer))
            result += '.';
        assembly.remove_prefix(at + kFaulty.size());
    }
    return result += assembly;
}

// Whether a shared library's code, from one test to the next, leaves the table's address in %r10.
// It must not use that register, call anything, or have a label that is jumped to.
inline bool keeps_table(std::string_view code) {
    for (std::size_t at = 0, end = 0; at < code.size(); at = end + 1) {
        end = std::min(code.find('\n', at), code.size());
        const std::string_view line = code.substr(at, end - at);
        const bool is_for_debugger = starts_with(line, ".LVL") || starts_with(line, ".LBE") ||
                                     starts_with(line, ".LBI") || starts_with(line, ".Ltmp") ||
                                     (starts_with(line, ".LBB") && !sys::contains(line, "_"));
        const bool is_instruction =
            starts_with(line, "\t") && !sys::contains(line, "call") && !sys::contains(line, "%r10");
        if (!line.empty() && !is_for_debugger && !is_instruction) return false;
    }
    return true;
}

// `call __tsan_read4` becomes a test of the address that it is given.
inline std::string add_inline_cache(std::string_view compiled, bool is_for_library) {
    const std::string mended = mend_thread_symbols(compiled);
    const std::string_view assembly = mended;
    if (assembly.find(".intel_syntax") != std::string_view::npos) return std::string(assembly);
    constexpr std::string_view kPrefix = "\t__tsan_";
    const Convention convention = convention_of(assembly, is_for_library);
    std::size_t counts[cuda_emu::kInlineKinds] = {};
    std::string result;
    std::size_t copied = 0;
    for (std::size_t at = 0; (at = assembly.find(kPrefix, at + 1)) != std::string_view::npos;) {
        const std::size_t line = assembly.rfind('\n', at) + 1;
        const std::size_t name = at + kPrefix.size();
        const std::string_view hook =
            assembly.substr(name, assembly.find_first_of("@\r\n", name) - name);
        std::size_t kind = 0;
        while (kind < cuda_emu::kInlineKinds && kPlainHooks[kind] != hook) ++kind;
        if (kind == cuda_emu::kInlineKinds || !starts_with(assembly.substr(line), "\tcall"))
            continue;

        const std::size_t slot =
            kind + cuda_emu::kInlineKinds * (counts[kind]++ % cuda_emu::kInlineCacheSlotsOfKind);
        const auto with_field = [&](const char* instruction, std::size_t offset) {
            return instruction + convention.cache +
                   std::to_string(cuda_emu::kInlineCacheSlotBytes * slot + offset) +
                   convention.base + ", " + convention.first_argument + "\n";
        };
        const std::string_view between = assembly.substr(copied, line - copied);
        const bool may_keep_table = convention.base == "(%r10)";
        result += between;
        if (!may_keep_table || copied == 0 || !keeps_table(between))
            result += convention.find_cache;
        result += with_field("\tsubq ", 0) + with_field("\tcmpq ", 8);
        result += "\tjb 77f\n\tmovl $" + std::to_string(slot) + ", " + convention.second_argument;
        result += "\n\tcall cuda_emu_outside_" + std::string(hook) + "\n";
        result += (may_keep_table ? convention.find_cache : "") + "77:";
        copied = std::min(assembly.find('\n', at), assembly.size());
    }
    result += assembly.substr(copied);
    return copied > 0 ? result + convention.definitions : result;
}

}  // namespace rewriter
