// The steps from a source file to an object for the emulator.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "rewriter/hook_models.h"
#include "rewriter/inline_cache.h"
#include "rewriter/rewrite.h"
// These come last, so that the macros of windows.h do not reach those above.
#include "added_headers.h"
#include "arithmetic.h"
#include "diagnostics.h"
#include "header_list.h"
#include "intended_races.h"
#include "real_toolkit.h"
#include "tools.h"

namespace emu {

inline constexpr const char* kLeastStandard = "-std=gnu++17";

// The folder of the emulator's headers as the line markers spell it, which may be with escapes.
inline std::string own_folder_in(std::string_view preprocessed) {
    const std::size_t end = preprocessed.find("/cuda_emu/library_hooks.h\"");
    const std::size_t start = preprocessed.rfind('"', end) + 1;
    return std::string(preprocessed.substr(start, end - start));
}

// A program's choice of warnings is not held against the emulator's headers. They cannot be system
// headers from the start, since the rewriter leaves those alone.
inline std::string as_system_headers(std::string_view text, const std::string& folder) {
    std::string marked;
    const std::string name = " \"" + folder + "/";
    for (std::size_t at = 0; (at = text.find(name)) != std::string_view::npos;) {
        const std::size_t start = text.rfind('\n', at) + 1;
        const std::size_t end = std::min(text.find('\n', at), text.size());
        const std::string_view line = text.substr(start, end - start);
        marked += text.substr(0, end);
        if (starts_with(line, "# ") && !ends_with(line, " 3") && !ends_with(line, " 4"))
            marked += " 3";
        text.remove_prefix(end);
    }
    return marked += text;
}

class Compilation {
  public:
    Compilation(const Job& job, Tools& tools, const std::string& source, Language language)
        : job_(job),
          tools_(tools),
          compiler_(tools.traits()),
          source_(source),
          language_(language),
          added_(job, tools) {
        Words options = job.options;
        append(options, job.compile_options);
        if (is_cuda()) append(options, job.cuda_options);
        if (language != Language::c) standard_ = job.standard;
        for (const std::string& option : without_real_toolkit(options)) {
            if (starts_with(option, "-std=")) {
                if (contains(option, "++") == (language != Language::c)) standard_ = option;
            } else {
                options_.push_back(option);
            }
        }
        if (job.has_option("-shared") && job.phase <= Phase::run) options_.push_back("-fPIC");
        if (standard_.empty() && language != Language::c) standard_ = kLeastStandard;
        if (ends_with(standard_, "++98") || ends_with(standard_, "++03"))
            standard_ = "-std=gnu++11";
        if (language != Language::c) choose_optimization();
    }

    // As the device's side of it sees it, as with nvcc.
    std::string preprocessed() {
        const char* side = is_cuda() ? kDeviceSide : "";
        preprocess(side);
        return preprocess(side, "-E");
    }

    void read_headers() {
        if (is_cuda()) preprocess(kDeviceSide);
        preprocess("");
    }

    void compile(const std::string& object) {
        if (language_ == Language::c) return compile_c(object);
        std::string rewritten = rewrite();
        if (notes_.has_ptx && added_.add_ptx()) rewritten = rewrite();
        has_cub_ = contains(rewritten, "cub/util_namespace.cuh");
        has_thrust_ = contains(rewritten, "cuda_emu/thrust_system.h");
        const std::string input = tools_.temporary_file("rewritten.ii");
        const std::string text = as_system_headers(rewritten, own_folder_in(rewritten));
        write_file(input, has_hook_models() ? rewriter::with_hook_models(text) : text);

        const std::size_t said_before = tools_.messages.size();
        // -w would hide what g++ permits for CUB's sake, so it is applied afterwards.
        const bool is_quiet = has_cub_ && has(options_, "-w");
        if (is_quiet)
            options_.erase(std::remove(options_.begin(), options_.end(), "-w"), options_.end());
        if (is_quiet) options_.push_back("-Wno-error");
        if (compile_rewritten(input, object, "")) {
            refuse_what_was_permitted(object);
            if (is_quiet) tools_.messages.erase(said_before);
            return;
        }
        const std::vector<Diagnostic> errors = errors_in(tools_.messages.substr(said_before));
        if (!only_warns_of_device_code(errors)) fail_with(errors, rewritten);
        tools_.messages.erase(said_before);
        if (!compile_rewritten(input, object, "-w")) fail_with({}, rewritten);
    }

    // The source and its headers, as make spells them. The emulator's count as the system's.
    Words files() const {
        Words files;
        const std::string own = for_make(tools_.toolkit.include() + "/");
        for (const std::string& file : files_) {
            if (added_.is_temporary(file)) continue;
            if (job_.headers.has_system_headers || !starts_with(file, own)) files.push_back(file);
        }
        return files;
    }

  private:
    static constexpr const char* kDeviceSide = "-D__CUDA_ARCH__=900";

    bool is_cuda() const { return language_ == Language::cuda; }
    bool fuses() const { return is_cuda() && should_fuse(job_, compiler_, options_); }

    // The checks and the profile need a kernel's accesses as they were written, and the hooks make
    // hard optimisation slow to compile. So there is one level, and none for a debugger.
    void choose_optimization() {
        std::string level;
        bool has_debug_option = job_.is_for_debugger;
        for (const std::string& option : options_) {
            if (starts_with(option, "-O")) level = option;
            if (is_among(option, "-g -g2 -g3 -ggdb -ggdb3")) has_debug_option = true;
        }
        const bool is_for_debugger =
            job_.is_for_debugger || level == "-O0" || (level.empty() && has_debug_option);
        options_.push_back(is_for_debugger ? "-O0" : is_cuda() ? "-O1" : "-Og");
        debug_level_ = has_debug_option ? "-g" : "-g1";
    }

    Command with_standard() {
        return tools_.compiler_command().split(compiler_.dialect().every_step).split(standard_);
    }

    Command& list_headers_in(const std::string& file, Command& command) const {
        return command.add(job_.headers.has_system_headers ? "-MD" : "-MMD")
            .split("-MT x -MF")
            .add(file);
    }

    void compile_c(const std::string& object) {
        const std::string rule = tools_.temporary_file("headers");
        Command command = with_standard().add_all(options_).add("-I" + tools_.toolkit.include());
        tools_.run(
            list_headers_in(rule, command).split("-x c -c").add(source_).add("-o").add(object));
        if (exists(rule)) add_prerequisites(read_file(rule), files_);
    }

    std::string rewrite() {
        const std::string device = is_cuda() ? preprocess(kDeviceSide) : "";
        const std::string host = preprocess("");
        const std::string own_folder = own_folder_in(host);
        if (const std::string header = real_header_in(host); !header.empty()) {
            refuse(source_ + ":1: error: the CPU emulator does not support " + name_of(header) +
                   ", and cannot use NVIDIA's, " + header);
        }
        try {
            if (!is_cuda()) return rewriter::rewrite_cpp(host);
            return rewriter::rewrite_cuda(device, host, rewriter_settings(own_folder), &notes_) +
                   announce_intended_races(device, own_folder);
        } catch (const rewriter::SourceError& error) {
            refuse(error.what());
        }
    }

    Command preprocessor(const char* side) {
        const std::string include = tools_.toolkit.include();
        if (added_.has_cccl() && has_old_standard()) standard_ = kLeastStandard;
        Command command = with_standard();
        if (language_ != Language::c) {
            command.add("-DCUDA_EMU_NVCC").split(kCcclMacros).split(hook_macros());
            // MinGW has M_PI and its kin only on request.
            if (compiler_.defines("_WIN32")) command.add("-D_USE_MATH_DEFINES=");
            command.add("-include").add(include + "/cuda_emu/library_hooks.h");
        }
        if (is_cuda()) command.split(kNvccMacros).add("-include").add(include + "/cuda_runtime.h");
        return command.add_all(added_.first_options())
            .add_all(options_)
            .add("-I" + include)
            .add_all(added_.last_options())
            .split(side)
            .add("-U_FORTIFY_SOURCE");
    }

    // -dI keeps the #include lines, which show what headers the source needs.
    std::string preprocess(const char* side, const char* mode = "-E -dI") {
        const std::string rule = tools_.temporary_file("headers");
        const std::size_t said_before = tools_.messages.size();
        std::string text;
        std::string failure;
        bool has_failed = false;
        do {
            tools_.messages.erase(said_before);
            Command command = preprocessor(side);
            list_headers_in(rule, command)
                .split(mode)
                .add("-x")
                .add(language_ == Language::c ? "c" : "c++")
                .add(source_);
            has_failed = tools_.try_to_run(command, &text) != 0;
            failure = has_failed ? tools_.messages.substr(said_before) : "";
        } while (added_.add_for(text, failure));
        if (has_failed) {
            try {
                added_.refuse_missing_header(text, failure);
            } catch (const rewriter::SourceError& refusal) {
                refuse(refusal.what());
            }
            throw ToolFailed();
        }
        if (exists(rule)) add_prerequisites(read_file(rule), files_);
        return text;
    }

    // What the compiler has said before it is mostly a consequence.
    [[noreturn]] void refuse(const std::string& diagnostic) {
        tools_.messages = diagnostic + "\n";
        throw ToolFailed();
    }

    // Where the compiler misses a name of CUDA's, the emulator says which feature it lacks.
    [[noreturn]] void fail_with(const std::vector<Diagnostic>& errors, const std::string& text) {
        Words refusals;
        for (std::size_t i = 0; i < notes_.refusals.size(); ++i) {
            if (contains(tools_.messages, rewriter::ptx::refusal_mark(i)))
                add_once(refusals, notes_.refusals[i]);
        }
        if (!refusals.empty()) refuse(join(refusals, "\n"));
        const auto has_error = [&](const rewriter::Token& name) {
            return std::any_of(errors.begin(), errors.end(), [&](const Diagnostic& error) {
                return error.line == name.line && contains(error.text, name.text);
            });
        };
        try {
            rewriter::refuse_unsupported_names(rewriter::Lexer(text).read(), has_error);
        } catch (const rewriter::SourceError& refusal) {
            refuse(refusal.what());
        }
        tools_.messages += added_.notes();
        throw ToolFailed();
    }

    rewriter::Settings rewriter_settings(const std::string& own_folder) const {
        const bool is_relaxed = has(options_, "-D__CUDACC_RELAXED_CONSTEXPR__");
        const bool has_cpp20 = contains(standard_, "++2");
        // It undoes one of kHookedOptions for one function. clang has no such attribute.
        const char* loop_attribute = compiler_.defines("__clang__")
                                         ? ""
                                         : "__attribute__((optimize(\"optimize-sibling-calls\"))) ";
        return {own_folder + "/", {is_relaxed, has_cpp20}, loop_attribute};
    }

    bool has_old_standard() const {
        return is_among(standard_.substr(standard_.rfind('+') + 1), "0x 11 1y 14");
    }

    bool has_address_sanitizer() const {
        return std::any_of(options_.begin(), options_.end(), [](const std::string& option) {
            return starts_with(option, "-fsanitize=") && contains(option, "address");
        });
    }
    bool has_thread_hooks() const {
        return !has_address_sanitizer() && compiler_.has_thread_hooks();
    }

    bool has_inline_cache() const {
        return is_cuda() && compiler_.defines("__x86_64__") &&
               (compiler_.defines("_WIN32") ||
                (compiler_.defines("__linux__") && has_thread_hooks()));
    }
    bool has_hook_models() const {
        return has_inline_cache() && compiler_.takes_hook_models() && !has(options_, "-O0") &&
               !has(options_, "-masm=intel");
    }

    std::string hook_macros() const {
        return std::string(has_thread_hooks() ? "" : " -DCUDA_EMU_ADDRESS_HOOKS") +
               (has_address_sanitizer() ? " -DCUDA_EMU_SANITIZED" : "") +
               (fuses() ? " -DCUDA_EMU_FUSES" : "") + (is_trial(job_) ? " -DCUDA_EMU_TRIAL" : "");
    }

    // What g++ forgives for CUB's sake, it does in silence. In other code it stays an error.
    void refuse_what_was_permitted(const std::string& object) {
        if (!has_cub_ || has(options_, "-fpermissive") ||
            !contains(tools_.messages, "-fpermissive"))
            return;
        Words lines = split(tools_.messages, '\n');
        for (std::string& line : lines) {
            if (contains(line, "-fpermissive")) line = replaced(line, "warning:", "error:");
        }
        std::remove(object.c_str());
        refuse(join(lines, "\n"));
    }

    // nvcc never shows device code to the compiler, so there -Werror has nothing to refuse.
    bool only_warns_of_device_code(const std::vector<Diagnostic>& errors) const {
        const auto is_excused = [&](const Diagnostic& error) {
            return contains(error.text, "[-Werror") && !contains(error.text, "permissive]") &&
                   std::any_of(notes_.device_lines.begin(), notes_.device_lines.end(),
                               [&](const rewriter::DeviceLines& lines) {
                                   return lines.file == error.file && lines.first <= error.line &&
                                          error.line <= lines.last;
                               });
        };
        return !errors.empty() && std::all_of(errors.begin(), errors.end(), is_excused);
    }

    // The emulator's headers and the rewriter's output are C++17. An older standard has had its say
    // by now: it has chosen the source's macros, and what the standard library declares.
    bool compile_rewritten(const std::string& input, const std::string& object, const char* more) {
        const Dialect& dialect = compiler_.dialect();
        Command command =
            tools_.compiler_command().split(dialect.every_step).split(kDefaultOptions);
        command.split(has_old_standard() ? kLeastStandard : standard_)
            .add_all(options_)
            .split(dialect.always)
            .add(debug_level_)  // after -gdwarf-4, which would raise it
            .split(fuses() ? options_to_fuse(compiler_) : "")
            .split(more);
        if (has_thread_hooks()) {
            command.split(dialect.thread_hooks).split(is_cuda() ? kKernelChecks : "");
        } else {
            command.split(dialect.address_hooks);
            command.split(has_address_sanitizer() ? "" : dialect.address_hooks_alone);
        }
        // Thrust chooses its back end by the type of a null reference.
        if (has_thrust_) command.add("-fno-sanitize=null");
        if (has_cub_) command.split(dialect.for_cub);
        const bool for_linux = compiler_.defines("__linux__");
        const bool for_windows = compiler_.defines("_WIN32");
        // A hook's call must have the form that inline_cache.h knows.
        if (is_cuda() && for_linux) command.split(kStackChecks).add("-fplt");
        if (is_cuda()) command.split(dialect.for_cuda);
        if (has_hook_models()) command.split(rewriter::kHookModelOptions);
        command.split(kHookedOptions).split("-x c++-cpp-output").add(input);

        // inline_cache.h says why the assembly is edited. On Linux that leaves many jumps, which
        // some Intel processors are slow at unless they are aligned.
        if (has_inline_cache() || fuses()) {
            const std::string assembly =
                tools_.temporary_output("rewritten.s", with_extension(object, ""));
            if (tools_.try_to_run(command.split("-S -o").add(assembly)) != 0) return false;
            const bool is_for_library = std::any_of(
                options_.begin(), options_.end(),
                [](const std::string& option) { return is_among(option, "-fPIC -fpic"); });
            std::string text = read_file(assembly);
            if (has_hook_models()) {
                if (rewriter::has_registers_beyond_models(text)) {
                    tools_.run(command.split("-w -fno-ipa-ra"));
                    text = read_file(assembly);
                }
                text = rewriter::without_hook_models(text);
            }
            if (fuses()) text = fuse_on_device_only(compiler_, text);
            if (has_inline_cache()) text = rewriter::add_inline_cache(text, is_for_library);
            write_file(assembly, text);
            command = Command(tools_.compiler);
            command.split(for_linux && has_inline_cache() ? dialect.align_jumps : "")
                .split("-x assembler")
                .add(assembly);
        }
        // Each instance of a template takes sections, of which Windows allows few by default.
        if (for_windows) command.add("-Wa,-mbig-obj");
        return tools_.try_to_run(command.split("-c -o").add(object)) == 0;
    }

    const Job& job_;
    Tools& tools_;
    const Compiler& compiler_;
    const std::string source_;
    const Language language_;
    AddedHeaders added_;
    Words options_;
    std::string standard_;
    std::string debug_level_;
    bool has_thrust_ = false;
    bool has_cub_ = false;
    Words files_;
    rewriter::Notes notes_;
};

// Writes the object, and the list of its headers if that is wanted.
inline void compile_source(const Job& job, Tools& tools, const std::string& source,
                           Language language, const std::string& object) {
    Compilation compilation(job, tools, source, language);
    compilation.compile(object);
    if (!job.headers.is_wanted) return;
    // The object of a link is a temporary one.
    const std::string target = job.phase == Phase::compile ? object
                               : !job.output.empty()       ? job.output
                                                           : with_extension(name_of(source), ".o");
    write_file(job.headers.file.empty() ? with_extension(target, ".d") : job.headers.file,
               rule_for(job.headers, target, compilation.files()));
}

}  // namespace emu
