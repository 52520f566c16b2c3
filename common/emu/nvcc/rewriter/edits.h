// Changes to a source's text. What stays keeps its line and column in the compiler's messages.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>

#include "source.h"

namespace rewriter {

inline std::string line_marker(const Token& token) {
    return "\n# " + std::to_string(token.line) + " \"" + std::string(token.file) +
           (token.in_system_file ? "\" 3\n" : "\"\n");
}

class Edits {
  public:
    explicit Edits(const Source& source) : source_(source) {}

    void replace(const Token& token, const std::string& text) {
        Edit& edit = edit_of(token);
        edit.replaced = true;
        edit.text = text;
    }
    void erase(std::size_t first, std::size_t end) {
        for (std::size_t i = first; i < end; ++i) replace(source_[i], " ");
    }

    // Later insertions go nearer to the token, so inner constructs nest inside outer ones.
    void insert_before(const Token& token, const std::string& text) {
        edit_of(token).before += text;
    }
    void insert_after(const Token& token, const std::string& text) {
        edit_of(token).after.insert(0, text);
    }

    std::string apply() const {
        std::string result;
        std::size_t copied = 0;
        for (const auto& [offset, edit] : edits_) {
            result += source_.text.substr(copied, offset - copied);
            result += edit.before;
            if (!edit.before.empty() && !edit.replaced) result += resume_at(offset, edit.token);
            result += edit.replaced ? edit.text : edit.token.text;
            result += edit.after;
            copied = offset + edit.token.text.size();
            if (!edit.after.empty() || edit.replaced) result += resume_at(copied, edit.token);
        }
        return result += source_.text.substr(copied);
    }

  private:
    struct Edit {
        Token token;
        bool replaced = false;
        std::string before;
        std::string text;
        std::string after;
    };

    Edit& edit_of(const Token& token) {
        Edit& edit = edits_[source_.offset(token)];
        edit.token = token;
        return edit;
    }

    // Starts the token's line again, and indents to the column that `offset` has in it.
    std::string resume_at(std::size_t offset, const Token& token) const {
        constexpr std::size_t kLongestIndent = 200;
        const std::size_t reach = std::min(offset, kLongestIndent);
        const std::size_t newline = source_.text.substr(offset - reach, reach).rfind('\n');
        if (token.in_system_header || newline == std::string_view::npos ||
            offset - reach + newline > source_.offset(token) ||
            source_.text.substr(offset, 1) == "\n")
            return "";
        return line_marker(token) + std::string(reach - newline - 1, ' ');
    }

    const Source& source_;
    std::map<std::size_t, Edit> edits_;  // by offset in the text
};

}  // namespace rewriter
