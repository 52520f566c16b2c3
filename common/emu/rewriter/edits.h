// Changes to a source's text. None adds or removes a line, so the line markers stay true.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>

#include "source.h"

namespace rewriter {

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
            result += edit.replaced ? edit.text : source_.text.substr(offset, edit.length);
            result += edit.after;
            copied = offset + edit.length;
        }
        return result += source_.text.substr(copied);
    }

  private:
    struct Edit {
        std::size_t length = 0;
        bool replaced = false;
        std::string before;
        std::string text;
        std::string after;
    };

    Edit& edit_of(const Token& token) {
        Edit& edit = edits_[source_.offset(token)];
        edit.length = token.text.size();
        return edit;
    }

    const Source& source_;
    std::map<std::size_t, Edit> edits_;  // by offset in the text
};

}  // namespace rewriter
