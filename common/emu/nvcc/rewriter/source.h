// Preprocessed C++ as tokens that know their file, their line and their partner bracket.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "../../../system/text.h"

namespace rewriter {

using sys::starts_with;

// Its text is a whole diagnostic: "file:line: error: ...".
struct SourceError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

enum class Kind : std::uint8_t { word, literal, punctuation, directive, end };

// Punctuation comes one character at a time, so `<<<` and `<< <` are the same three tokens.
struct Token {
    Kind kind = Kind::end;
    std::string_view text;
    std::string_view file;  // as the line marker spells it, without the quotes
    std::size_t line = 0;
    bool in_system_header = false;  // or from a macro of one, for g++
    bool in_system_file = false;    // whatever macro it is from
    std::size_t partner = 0;        // for a bracket, the index of the other one

    bool is(std::string_view other) const { return text == other; }
    bool is_any(std::initializer_list<std::string_view> others) const {
        return std::find(others.begin(), others.end(), text) != others.end();
    }
    bool opens() const { return kind == Kind::punctuation && is_any({"(", "[", "{"}); }
    bool closes() const { return kind == Kind::punctuation && is_any({")", "]", "}"}); }
};

// Thrust, CUB or libcu++, and not a header of the program's that it calls the system's.
inline bool is_in_cccl(const Token& token) {
    const auto has = [&](const char* folder) { return sys::contains(token.file, folder); };
    const bool has_extension = sys::contains(token.file.substr(token.file.rfind('/') + 1), ".");
    return token.in_system_file && (has("/cub/") || has("/thrust/") || has("/cuda/__") ||
                                    has("/cuda/std/") || (has("/cuda/") && !has_extension));
}

inline std::string place_of(const Token& token) {
    return std::string(token.file) + ":" + std::to_string(token.line);
}

inline std::string error_at(const Token& at, const std::string& message) {
    return place_of(at) + ": error: " + message;
}

[[noreturn]] inline void fail(const Token& at, const std::string& message) {
    throw SourceError(error_at(at, message));
}

struct Source {
    std::string_view text;
    std::vector<Token> tokens;
    std::vector<Token> directives;  // the #include and #pragma lines

    // Off either end there is an `end` token, so looking around needs no bounds checks.
    const Token& operator[](std::size_t index) const {
        static const Token end;
        return index < tokens.size() ? tokens[index] : end;
    }

    // The index after this token, or after its whole group if it opens one.
    std::size_t after(std::size_t index) const {
        return ((*this)[index].opens() ? tokens[index].partner : index) + 1;
    }

    std::size_t offset(const Token& token) const {
        return static_cast<std::size_t>(token.text.data() - text.data());
    }

    // Whether the token touches the one before it, as the halves of `::` do.
    bool joined(std::size_t index) const {
        const Token& before = (*this)[index - 1];
        return before.text.data() + before.text.size() == (*this)[index].text.data();
    }

    // Whether the two tokens from `index` spell an operator such as `::` or `->`.
    bool pair(std::size_t index, std::string_view both) const {
        return (*this)[index].is(both.substr(0, 1)) && (*this)[index + 1].is(both.substr(1)) &&
               joined(index + 1);
    }

    // The tokens from `first` up to `end`, on one line.
    std::string spelling(std::size_t first, std::size_t end) const {
        std::string line;
        for (std::size_t i = first; i < end; ++i) {
            if (i > first && !joined(i)) line += ' ';
            line += tokens[i].text;
        }
        return line;
    }
};

}  // namespace rewriter
