// Headers that a source gets only once it has shown that it needs them, so that no other pays for
// them: Thrust, CUB and libcu++, those for inline PTX, and empty ones in place of the libraries
// that the emulator lacks.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "rewriter/lexer.h"
#include "rewriter/unsupported.h"
// These come last, so that the macros of windows.h do not reach those above.
#include "diagnostics.h"
#include "header_list.h"
#include "tools.h"

namespace emu {

inline constexpr const char* kFoldersOfCccl = "thrust/ cub/ cuda/ nv/";

inline constexpr const char* kFetchCommand =
    kOnWindows ? "`cmake --build --preset emurelease --target fetch-headers`"
               : "`make headers`, or with `cuda-emu --fetch-headers` if you use cuda-emu";

// An #include line, which the preprocessor keeps under -dI.
struct Inclusion {
    std::string header;
    std::string_view rest;  // of the text

    // The file that it has led to, or nothing if that was not found, was read before, or is the
    // system's.
    std::string users_file() const {
        for (std::string_view text = rest; starts_with(text, "\n# ");) {
            const std::string_view marker = text.substr(0, text.find('\n', 1));
            text.remove_prefix(marker.size());
            const std::size_t open = marker.find('"');
            const std::size_t close = marker.rfind('"');
            if (open < close && trimmed(marker.substr(close + 1)) == "1")
                return replaced(marker.substr(open + 1, close - open - 1), "\\\\", "\\");
        }
        return "";
    }
};

inline std::vector<Inclusion> inclusions_in(std::string_view text) {
    std::vector<Inclusion> all;
    for (std::size_t at = 0; (at = text.find("\n#include", at)) != std::string_view::npos;) {
        const std::size_t start = text.find_first_of("<\"", at) + 1;
        if (start == 0) break;
        at = std::min(text.find('\n', start), text.size());
        const std::string_view name = text.substr(start, at - start);
        all.push_back({std::string(name.substr(0, name.find_first_of(">\""))), text.substr(at)});
    }
    return all;
}

// NVIDIA's headers, and copies of them in a project, begin with its copyright.
inline bool is_users_header(const std::string& path) {
    constexpr std::size_t kNoticeBytes = 2000;
    if (!is_file(path)) return false;
    for (const std::string& line : split(read_file(path).substr(0, kNoticeBytes), '\n')) {
        if (contains(line, "NVIDIA") && contains(lower_case(line), "copyright")) return false;
    }
    return true;
}

class AddedHeaders {
  public:
    AddedHeaders(const Job& job, Tools& tools) : job_(job), tools_(tools) {}

    // To go before the program's own options, and after them.
    Words first_options() const { return emptied_.empty() ? Words{} : Words{"-I" + folder()}; }
    Words last_options() const {
        Words options = cccl_options_;
        if (has_cccl_ || has_ptx_) {
            const char* header = has_cccl_ ? "/cuda_emu/cccl.h" : "/cuda_emu/ptx.h";
            append(options, {"-include", tools_.toolkit.include() + header});
        }
        return options;
    }

    bool has_cccl() const { return has_cccl_; }

    // Each of these returns whether the source must be read again.
    bool add_ptx() { return !std::exchange(has_ptx_, true) && !has_cccl_; }

    // `messages` are the preprocessor's, if it has failed.
    bool add_for(std::string_view text, std::string_view messages) {
        const std::vector<Inclusion> inclusions = inclusions_in(text);
        // Some machines have those libraries among the compiler's own headers.
        bool needs_cccl =
            rewriter::starts_with_any(missing_header(inclusions, messages), kFoldersOfCccl);
        for (const Inclusion& inclusion : inclusions) {
            // What follows may come from the real header.
            if (empty_if_unsupported(inclusion)) return true;
            needs_cccl |= rewriter::starts_with_any(inclusion.header, "thrust/ cub/ cuda/std/");
        }
        return needs_cccl && add_cccl();
    }

    // For a source that the preprocessor has given up on. Where the last three are installed they
    // do no harm, as long as the program does not share its memory with the library.
    void refuse_missing_header(std::string_view text, std::string_view messages) const {
        const std::string header = missing_header(inclusions_in(text), messages);
        if (header.empty()) return;
        const std::vector<rewriter::Token> lines = rewriter::Lexer(text).read().directives;
        const auto found =
            std::find_if(lines.begin(), lines.end(),
                         [&](const rewriter::Token& line) { return contains(line.text, header); });
        if (found == lines.end()) return;
        const rewriter::Token& line = *found;
        if (rewriter::starts_with_any(header, kFoldersOfCccl) && cccl_options_.empty()) {
            const char* library = starts_with(header, "thrust/") ? "Thrust"
                                  : starts_with(header, "cub/")  ? "CUB"
                                                                 : "libcu++";
            rewriter::fail(line,
                           library +
                               std::string(" comes with the CUDA Toolkit, and the CPU emulator "
                                           "found none. Fetch just the headers, once, with ") +
                               kFetchCommand);
        }
        if (rewriter::starts_with_any(header, "GL/ GLUT/ GLFW/")) rewriter::refuse(line, "OpenGL");
        if (header == "nvml.h") rewriter::refuse(line, "NVML");
        if (header == "mpi.h") rewriter::refuse(line, "MPI");
    }

    // For errors that show no name of such a library.
    std::string notes() const {
        std::string text;
        for (const auto& [header, feature] : emptied_) {
            text += "note: " + header + " is empty here, since the CPU emulator does not support " +
                    std::string(feature) + "\n";
        }
        return text;
    }

    bool is_temporary(const std::string& file_for_make) const {
        return !emptied_.empty() && starts_with(file_for_make, for_make(folder()));
    }

  private:
    std::string folder() const { return tools_.temporary_file("empty_headers"); }

    static std::string missing_header(const std::vector<Inclusion>& inclusions,
                                      std::string_view messages) {
        const std::string error =
            between(without_colours(std::string(messages)), "fatal error:", "\n");
        for (const Inclusion& inclusion : inclusions) {
            const std::string& header = inclusion.header;
            // As g++ and as clang say it.
            if (contains(error, " " + header + ":") || contains(error, "'" + header + "'"))
                return header;
        }
        return "";
    }

    // A machine may well have the real header on its include path. And a program may have a header
    // of its own with such a name.
    bool empty_if_unsupported(const Inclusion& inclusion) {
        const std::string& header = inclusion.header;
        const rewriter::Feature* feature =
            rewriter::missing_feature(&rewriter::Feature::headers, header);
        if (feature == nullptr || contains(header, "..") || has(users_own_, header)) return false;
        if (emptied_.count(header) == 0 && is_users_header(inclusion.users_file())) {
            users_own_.push_back(header);
            return false;
        }
        if (!emptied_.emplace(header, feature->name).second) return false;
        const std::string path = folder() + "/" + header;
        make_folders(folder_of(path));
        write_file(path, "#include <" + replaced(feature->included, " ", ">\n#include <") + ">\n");
        return true;
    }

    // Only such a source sees the toolkit's folders, since most of their headers cannot work here.
    bool add_cccl() {
        if (std::exchange(has_cccl_, true)) return false;
        const std::string toolkit = toolkit_with_thrust(job_.thrust_toolkit);
        if (toolkit.empty()) return true;
        for (const std::string& folder : header_folders_of(toolkit))
            cccl_options_.push_back("-idirafter" + folder);
        return true;
    }

    const Job& job_;
    Tools& tools_;
    bool has_cccl_ = false;
    bool has_ptx_ = false;
    Words cccl_options_;
    std::map<std::string, std::string_view> emptied_;  // with the name of each one's feature
    Words users_own_;
};

}  // namespace emu
