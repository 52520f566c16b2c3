// Turns the text of an asm statement into C++: its registers, braces, labels and predicates.
#pragma once

#include <cctype>
#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "instructions.h"

namespace rewriter::ptx {

// The registers of the braces that are open, innermost last, with the name that each has in C++.
// They last from one statement of a function to the next.
using Scopes = std::vector<std::map<std::string, std::string>>;

struct Translation {
    std::string code;
    std::string lasting_registers;  // the declarations of those that later statements may use
};

inline std::string operand_register(std::size_t index) {
    return "cuda_emu_operand_" + std::to_string(index);
}

// Words, such as `ld.global.f32`, `%1` or `1.5e-3`, and single marks.
inline Words pieces_of(std::string_view text) {
    const auto is_in_word = [&](std::size_t start, std::size_t i) {
        const auto c = static_cast<unsigned char>(text[i]);
        const bool is_exponents_sign =
            (c == '-' || c == '+') && i > start &&
            text.substr(start, i - start).find_first_not_of("0123456789.") == i - start - 1 &&
            std::tolower(text[i - 1]) == 'e' && i > start + 1;
        return std::isalnum(c) != 0 || sys::contains("_$%.", text.substr(i, 1)) ||
               is_exponents_sign || text.substr(i, 2) == "::" ||
               (i > start && text.substr(i - 1, 2) == "::");
    };
    Words pieces;
    for (std::size_t at = 0, end = 0; at < text.size(); at = std::max(end, at + 1)) {
        if (text.substr(at, 2) == "//") {
            end = text.find('\n', at);
        } else if (text.substr(at, 2) == "/*") {
            end = std::min(text.find("*/", at + 2), text.size()) + 2;
        } else if (std::isspace(static_cast<unsigned char>(text[at])) == 0) {
            for (end = at; end < text.size() && is_in_word(at, end);) ++end;
            pieces.emplace_back(text.substr(at, std::max<std::size_t>(end - at, 1)));
        }
    }
    return pieces;
}

class Translator {
  public:
    // `position` is unique to the statement. Throws Unsupported.
    Translator(std::size_t position, std::size_t operand_count, bool is_in_library, Scopes& scopes)
        : position_(position),
          operand_count_(operand_count),
          is_in_library_(is_in_library),
          scopes_(scopes) {}

    Translation translate(std::string_view text) {
        // `%=` stands for a number that makes a label unique, as ours are anyway.
        pieces_ = pieces_of(sys::replaced(sys::replaced(text, "%%", "%"), "%=", "_"));
        if (scopes_.empty()) scopes_.emplace_back();
        while (at_ < pieces_.size()) read_statement();
        for (const std::string& target : targets_) {
            if (labels_.count(target) == 0)
                throw Unsupported("a PTX branch to '" + target + "', outside its asm statement");
        }
        Translation translation;
        for (const auto& [name, declaration] : declarations_)
            (is_lasting(name) ? translation.lasting_registers : translation.code) += declaration;
        translation.code += code_;
        return translation;
    }

  private:
    std::string_view next() const {
        return at_ < pieces_.size() ? pieces_[at_] : std::string_view(";");
    }
    std::string take() {
        std::string piece(next());
        ++at_;
        return piece;
    }
    bool skip(std::string_view piece) {
        const bool is_there = next() == piece;
        at_ += is_there ? 1 : 0;
        return is_there;
    }

    // Modifiers may stand apart from the name, as in `ld .global .f32`.
    std::string take_dotted() {
        std::string text = take();
        while (next()[0] == '.') text += take();
        return text;
    }

    void read_statement() {
        if (skip(";")) return;
        if (skip("{")) {
            scopes_.emplace_back();
        } else if (skip("}")) {
            if (scopes_.size() > 1) scopes_.pop_back();
        } else if (at_ + 1 < pieces_.size() && pieces_[at_ + 1] == ":") {
            const std::string label = take();
            if (!labels_.insert(label).second)
                throw Unsupported("two PTX labels '" + label + "' in one asm statement");
            code_ += " " + label_for(label) + ": __attribute__((unused));";
            ++at_;
        } else if (skip(".pragma")) {
            while (take() != ";") continue;
        } else if (sys::starts_with(next(), ".reg")) {
            read_registers();
        } else {
            read_instruction();
        }
    }

    void read_registers() {
        constexpr long kMostInRange = 1024;
        const std::string text = take_dotted();
        const std::string type = text.substr(std::min(text.size(), sizeof ".reg"));
        if (!sys::is_among(type, kTypes)) throw Unsupported("the PTX declaration '" + text + "'");
        do {
            const std::string name = take();
            if (!skip("<")) {
                declare(name, type);
                continue;
            }
            const long count = std::min(sys::leading_number(take()), kMostInRange);
            for (long i = 0; i < count; ++i) declare(name + std::to_string(i), type);
            skip(">");
        } while (skip(","));
    }

    void declare(const std::string& name, const std::string& type) {
        const std::string own = "cuda_emu_register_" + std::to_string(position_) + "_" +
                                std::to_string(declarations_.size());
        scopes_.back()[name] = own;
        declarations_[own] = " [[maybe_unused]] " + kNamespace + type + " " + own + " = {};";
    }

    bool is_lasting(const std::string& own) const {
        for (const auto& scope : scopes_) {
            for (const auto& [name, its_own] : scope) {
                if (its_own == own) return true;
            }
        }
        return false;
    }

    std::string label_for(const std::string& name) {
        const std::size_t number =
            label_numbers_.emplace(name, label_numbers_.size()).first->second;
        return "cuda_emu_label_" + std::to_string(position_) + "_" + std::to_string(number);
    }

    void read_instruction() {
        if (skip("@")) {
            code_ += skip("!") ? " if (!" : " if (";
            code_ += value_of(take()) + ")";
        }
        Instruction instruction = {take_dotted(), {}};
        if (sys::is_among(instruction.text, "bra bra.uni")) {
            code_ += " goto " + label_for(*targets_.insert(take()).first) + ";";
            return;
        }
        if (next() != ";") {
            do instruction.operands.push_back(read_operand());
            while (skip(","));
        }
        const std::string statement =
            InstructionTranslator(instruction, position_, is_in_library_).translate();
        if (!unknown_.empty())
            throw Unsupported("'" + unknown_ + "' in the PTX instruction '" + instruction.text +
                              "'");
        code_ += " " + statement;
    }

    Operand read_operand() {
        const bool is_vector = skip("{");
        const bool is_address = skip("[");
        Operand parts;
        do parts.push_back(read_expression(!is_address));
        while (is_vector || is_address ? skip(",") : skip("|"));
        if (is_vector || is_address) skip(is_vector ? "}" : "]");
        return parts;
    }

    // Such as `%1 + 16`, `!p` or `(0xF0 & 0xCC) | 0xAA`.
    std::string read_expression(bool ends_at_bar) {
        ends_at_bar = ends_at_bar && next() != "(" &&
                      std::isdigit(static_cast<unsigned char>(next()[0])) == 0;
        if (skip("_")) return "";
        Words values;
        while (!sys::is_among(next(), "; , ] }") && !(ends_at_bar && next() == "|"))
            values.push_back(value_of(take()));
        const std::string text = sys::join(values, " ");
        return sys::replaced(sys::replaced(text, "< <", "<<"), "> >", ">>");
    }

    std::string value_of(const std::string& piece) {
        if (sys::is_among(piece, "+ - * / ! ~ & | ^ < > ( )")) return piece;
        if (piece[0] == '%' && sys::is_number(piece.substr(1)) &&
            static_cast<std::size_t>(sys::leading_number(piece.substr(1))) < operand_count_)
            return operand_register(static_cast<std::size_t>(sys::leading_number(piece.substr(1))));
        if (std::isdigit(static_cast<unsigned char>(piece[0])) != 0) return literal(piece);
        for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
            if (const auto found = scope->find(piece); found != scope->end()) return found->second;
        }
        if (const std::string_view special = meaning_of(piece, kSpecialRegisters); !special.empty())
            return std::string(special);
        const std::string_view index =
            meaning_of(piece.substr(0, piece.size() - 1), kIndexRegisters);
        if (!index.empty() && sys::contains("xyz", piece.substr(piece.size() - 1)))
            return std::string(index) + piece.back();
        // An instruction that is unknown itself is the better thing to name.
        if (unknown_.empty()) unknown_ = piece;
        return piece;
    }

    // `0f` and `0d` start the bits of a float and of a double. Integers have 64 bits.
    static std::string literal(const std::string& piece) {
        const std::string start = sys::lower_case(piece.substr(0, 2));
        if (start == "0f" || start == "0d") {
            return kNamespace + (start == "0f" ? "as<float>(0x" : "as<double>(0x") +
                   piece.substr(2) + "ULL)";
        }
        const bool is_real = start != "0x" && piece.find_first_of(".eE") != std::string::npos;
        return is_real ? piece : piece + "LL";
    }

    const std::size_t position_;
    const std::size_t operand_count_;
    const bool is_in_library_;
    Scopes& scopes_;
    Words pieces_;
    std::size_t at_ = 0;
    std::string code_;
    std::string unknown_;  // the first operand that means nothing here
    std::map<std::string, std::string> declarations_;
    std::map<std::string, std::size_t> label_numbers_;
    std::set<std::string> labels_;
    std::set<std::string> targets_;
};

}  // namespace rewriter::ptx
