// Turns preprocessed CUDA into C++ that calls the emulator, in one pass over its tokens.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "check_variables.h"
#include "control_flow.h"
#include "device_code.h"
#include "host_addresses.h"
#include "kernels.h"
#include "launches.h"
#include "lexer.h"
#include "merge_host_device.h"
#include "ptx/statements.h"
#include "recursion.h"
#include "side_constants.h"
#include "values.h"
#include "variables.h"
#include "wrong_side.h"

namespace rewriter {

// The #include lines were kept only to be checked, and these pragmas mean nothing on a CPU.
inline void erase_directives(const Source& source, Edits& edits) {
    for (const Token& directive : source.directives) {
        for (const std::string_view prefix :
             {"#include", "#import", "#pragma unroll", "#pragma nounroll", "#pragma nv_",
              "#pragma hd_warning_disable"}) {
            if (starts_with(directive.text, prefix)) edits.replace(directive, "");
        }
        if (directive.in_system_file && starts_with(directive.text, "#pragma GCC unroll"))
            edits.replace(directive, "");
    }
}

// The lines of a function that only the device runs.
struct DeviceLines {
    std::string file;
    std::size_t first;
    std::size_t last;
};

// What nvcc needs in order to judge the compiler's messages.
struct Notes {
    std::vector<DeviceLines> device_lines;
    std::vector<std::string> refusals;  // see ptx/statements.h
    bool has_ptx = false;
};

struct Settings {
    std::string own_headers;  // the folder of the emulator's
    ConstexprRules constexpr_rules;
    std::string loop_attribute;  // see recursion.h
};

class Rewriter {
  public:
    explicit Rewriter(const Outline& outline)
        : outline_(outline), source_(outline.source), edits_(source_), asm_(outline, edits_) {}

    std::string rewrite(const Settings& settings) {
        erase_directives(source_, edits_);
        for (std::size_t i = 0; i < source_.tokens.size(); ++i) {
            if (function_ != nullptr && i > function_->end) function_ = nullptr;
            if (source_[i].kind == Kind::word) {
                read_word(i);
            } else if (opens_launch(source_, i)) {
                rewrite_launch(source_, i, edits_);
                i += 2;
            } else if (function_ != nullptr && i > function_->unmarked_until) {
                function_->unmarked_until = end_of_constant_lambda(source_, i);
            }
        }
        check_variables(outline_, functions_, edits_);
        finish_kernels();
        check_function_pointers(outline_, edits_);
        check_virtual_calls(outline_, edits_);
        mark_recursion(outline_, settings.loop_attribute, edits_);
        rewrite_values(outline_, functions_, edits_);
        return edits_.apply();
    }

    Notes notes() const {
        Notes notes = {{}, asm_.refusals, asm_.has_ptx};
        for (const DeviceFunction& function : functions_) {
            const Token& name = source_[function.parameters - 1];
            if (!function.also_on_host) {
                notes.device_lines.push_back(
                    {std::string(name.file), name.line, source_[function.end].line});
            }
        }
        return notes;
    }

  private:
    void read_word(std::size_t i) {
        const Token& token = source_[i];
        if (token.is_any(
                {"__global__", "__device__", "__shared__", "__constant__", "__managed__"})) {
            edits_.erase(i, i + 1);
            if (i >= declared_until_) declare(i);
        } else if (token.is("__host__") ||
                   (token.is("__noinline__") && !source_[i - 1].is_any({"(", ",", ":", "["}))) {
            edits_.erase(i, i + 1);
        } else if (token.is("__cluster_dims__")) {
            refuse(token, "thread block clusters");
        } else if (token.is("__launch_bounds__")) {
            if (!source_[i + 1].is("("))
                fail(token, "__launch_bounds__ needs a number of threads in parentheses");
            edits_.erase(i, source_.after(i + 1));
        } else if (token.is_any({"struct", "class"}) && source_[i - 1].is(">") &&
                   source_.pair(i + 1, "::")) {
            edits_.erase(i + 1, i + 3);  // g++ takes no `template <> struct ::name<T>`
        } else if (token.is(kHostsAsm)) {
            edits_.replace(token, "__asm__");
        } else if (ptx::is_asm(source_[i - 1])) {
            return;  // its `volatile` is no type's
        } else if (token.is("volatile") || volatile_types_.count(token.text) != 0) {
            if (!token.in_system_header && !note_volatile_type(source_, i, volatile_types_))
                note_volatile_names(source_, i,
                                    function_ ? function_->volatile_names : volatile_names_);
        } else if (token.is("constexpr") || (token.is("const") && !function_)) {
            if (!token.in_system_header) note_constant(source_, i, constants_);
        } else if (function_) {
            read_device_word(i, *function_);
        }
    }

    void read_device_word(std::size_t i, DeviceFunction& function) {
        if (i > function.unmarked_until) mark_paths(source_, i, constants_, edits_);
        function.traits.add(traits_of_word(source_, i));
        if (source_[i].is_any({"while", "for"})) {
            function.traits.may_wait |=
                let_others_run(source_, i, function.volatile_names, volatile_names_, edits_);
            return;
        }
        if (ptx::is_asm(source_[i])) {
            function.traits.may_wait |=
                asm_.rewrite(i, source_[function.end].partner, function.also_on_host);
            return;
        }
        if (source_[i].is("static") && i >= declared_until_) declare_static(i, function);
        rewrite_device_word(outline_, i, function, edits_);
    }

    void declare(std::size_t keyword) {
        const Declaration declaration = read_declaration(source_, keyword);
        declared_until_ = declaration.end;
        if (!declaration.is_function) {
            // A library's constants and tags are for both sides, and need no checks.
            if (is_in_cccl(source_[keyword]) && has_specifier(source_, declaration, "constexpr"))
                return;
            rewrite_variables(source_, declaration, keyword, function_ != nullptr, volatile_types_,
                              edits_);
        } else if (source_[declaration.end].is("{") && !function_) {
            enter_function(declaration, keyword);
        }
    }

    // A static variable of a device function lives in device memory without saying so.
    void declare_static(std::size_t keyword, const DeviceFunction& function) {
        const Declaration declaration = read_declaration(source_, keyword);
        const auto has = [&](std::string_view word) {
            return has_specifier(source_, declaration, word);
        };
        if (declaration.is_function || has("const") || has("constexpr")) return;
        declared_until_ = declaration.end;
        if (function.also_on_host && !has("__shared__") && !has("__device__")) {
            share_with_host(source_, declaration, edits_);
        } else {
            rewrite_variables(source_, declaration, keyword, true, volatile_types_, edits_);
        }
    }

    void enter_function(const Declaration& declaration, std::size_t keyword) {
        DeviceFunction& function = *(function_ = &functions_.emplace_back());
        function.end = source_[declaration.end].partner;
        function.parameters = declaration.parameters;
        if (!can_be_marked(source_, declaration)) function.unmarked_until = function.end;
        function.also_on_host = has_specifier(source_, declaration, "__host__");
        if (is_in_cccl(source_[declaration.end])) enter_library_function(declaration, keyword);
        if (!has_specifier(source_, declaration, "__global__")) return;
        std::size_t name = declaration.parameters - 1;
        if (source_[name].is(">")) name = name_before_angles(source_, name);
        if (name <= keyword || source_[name].kind != Kind::word)
            fail(source_[keyword], "this kernel has no name");
        function.kernel_name = source_[name].text;
        wrap_kernel(source_, declaration, keyword, name, edits_);
    }

    // Most of CUB's functions are inlined even for a debugger, so that a mistake in one shows the
    // caller's line. These are the rest, but for those that may call themselves.
    bool is_helper_of_cub(const Declaration& function) const {
        const Token& name = source_[function.parameters - 1];
        return sys::contains(name.file, "/cub/") && name.kind == Kind::word &&
               !has_specifier(source_, function, "__global__") &&
               !mentions(source_, function.first, function.end, "__noinline__") &&
               !mentions(source_, function.end, function_->end, name.text);
    }

    // Marks and checks of alignment would triple the time that CUB takes to compile, and it needs
    // neither: its loops are the same for all lanes, and it tests its pointers itself.
    void enter_library_function(const Declaration& declaration, std::size_t keyword) {
        function_->unmarked_until = function_->end;
        if (!follows_captures(source_, keyword)) {
            edits_.replace(source_[keyword],
                           std::string("__attribute__((no_sanitize(\"alignment\")") +
                               (is_helper_of_cub(declaration) ? ", always_inline))" : "))"));
        }
        // CUB reaches every TempStorage through this one function.
        if (source_[declaration.parameters - 1].is("Alias")) {
            edits_.insert_after(
                source_[declaration.end],
                " ::cuda_emu::declare_scratch(this, sizeof *this, __PRETTY_FUNCTION__);");
        }
    }

    // A function has the traits of those that it names, wherever in the file they are defined.
    //
    // Thrust, CUB and libcu++ have a function of nearly every name. So other code gets theirs only
    // by what looks like a call, and is not taken to wait for that: the runtime sees their waits.
    void finish_kernels() {
        constexpr int kDeepestCall = 4;
        std::map<std::string_view, KernelTraits> of_program;
        std::map<std::string_view, KernelTraits> of_cccl;
        for (int depth = 0; depth <= kDeepestCall; ++depth) {
            for (DeviceFunction& function : functions_) {
                const bool is_of_cccl = is_in_cccl(source_[function.parameters]);
                for (std::size_t i = function.parameters; i < function.end; ++i) {
                    if (source_[i].kind != Kind::word) continue;
                    if (const auto own = of_program.find(source_[i].text); own != of_program.end())
                        function.traits.add(own->second);
                    const auto called = of_cccl.find(source_[i].text);
                    if (called == of_cccl.end()) continue;
                    if (is_of_cccl) {
                        function.traits.add(called->second);
                    } else if (source_[i + 1].is("(")) {
                        function.traits.add(
                            {false, called->second.has_vectors, called->second.has_casts});
                    }
                }
                if (function.kernel_name.empty())
                    (is_of_cccl ? of_cccl : of_program)[source_[function.parameters - 1].text].add(
                        function.traits);
            }
        }
        for (const DeviceFunction& function : functions_) {
            if (!function.kernel_name.empty()) finish_kernel(source_, function, edits_);
        }
    }

    const Outline& outline_;
    const Source& source_;
    Edits edits_;
    ptx::AsmRewriter asm_;
    std::vector<DeviceFunction> functions_;
    DeviceFunction* function_ = nullptr;  // the last of those, while it is being read
    Names constants_;
    Names volatile_types_;
    Names volatile_names_;            // of those outside device functions
    std::size_t declared_until_ = 0;  // a declaration can hold several keywords, and is read once
};

// Checks each side as nvcc sees it, and joins them.
inline std::string join_sides(const Outline& device, std::string_view host_text,
                              const Settings& settings) {
    if (host_text == device.source.text) {
        refuse_wrong_sides(device, device, settings.constexpr_rules);
        return std::string(host_text);
    }
    const Source host_source = parse(host_text);
    const Outline host(host_source, settings.own_headers);
    refuse_wrong_sides(device, host, settings.constexpr_rules);
    refuse_side_constants(device, host);
    return merge_host_device(device, host);
}

// For a .cu file, preprocessed for each side. Throws SourceError.
inline std::string rewrite_cuda(std::string_view device_text, std::string_view host_text,
                                const Settings& settings = {}, Notes* notes = nullptr) {
    const auto rewrite = [&](const Outline& outline) {
        Rewriter rewriter(outline);
        std::string text = rewriter.rewrite(settings);
        if (notes != nullptr) *notes = rewriter.notes();
        return text;
    };
    const Source device_source = parse(device_text);
    const Outline device(device_source, settings.own_headers);
    const std::string joined = join_sides(device, host_text, settings);
    if (joined == device_text) return rewrite(device);
    const Source source = parse(joined);
    return rewrite(Outline(source, settings.own_headers));
}

// For a C++ file, which may call the runtime but has no CUDA syntax.
inline std::string rewrite_cpp(std::string_view text) {
    const Source source = Lexer(text).read();
    Edits edits(source);
    erase_directives(source, edits);
    return edits.apply();
}

}  // namespace rewriter
