// Turns one PTX instruction, whose operands are C++ already, into a statement.
#pragma once

#include <algorithm>
#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "../../../../system/text.h"
#include "table.h"

namespace rewriter::ptx {

using sys::Words;

// Its text names what the emulator lacks, such as "the PTX instruction 'wgmma.fence'".
struct Unsupported : std::runtime_error {
    using std::runtime_error::runtime_error;
};

inline const std::string kNamespace = "::cuda_emu::ptx::";

// One expression, or one for each part of `{a, b}` or `a|p`. An address has lost its brackets, and
// the sink `_` is empty.
using Operand = Words;

struct Instruction {
    std::string text;  // as in "ld.global.v2.f32"
    std::vector<Operand> operands;
};

template <std::size_t Count>
std::string_view meaning_of(std::string_view name, const Named (&table)[Count]) {
    for (const Named& row : table) {
        if (row.name == name) return row.meaning;
    }
    return {};
}

inline bool is_listed(std::string_view word, std::string_view list, char separator = ' ') {
    const Words members = sys::split(list, separator);
    return std::any_of(members.begin(), members.end(), [&](const std::string& member) {
        return member == word || sys::is_among(word, meaning_of(member, kGroups));
    });
}

class InstructionTranslator {
  public:
    // `position` tells its call site from others on the same line.
    InstructionTranslator(const Instruction& instruction, std::size_t position, bool is_in_library)
        : text_(instruction.text),
          operands_(instruction.operands),
          position_(position),
          is_in_library_(is_in_library) {
        for (const std::string& part : sys::split(text_, '.')) {
            // What follows `::` only refines a hint or a space, which makes no difference here.
            if (part == "L2::cache_hint" && !operands_.empty()) operands_.pop_back();
            (sys::is_among(part, kTypes) ? types_ : words_)
                .push_back(part.substr(0, part.find(':')));
        }
        // The CUB of CUDA 12.0 passes sums from block to block by going past the nearest cache.
        if (is_in_library && sys::has(words_, "cg") && sys::is_among(words_[0], "ld st"))
            words_.emplace_back("volatile");
        if (sys::has(words_, "mov") && operands_.size() == 2) {
            if (operands_[0].size() > 1) words_.emplace_back("unpack");
            if (operands_[1].size() > 1) words_.emplace_back("pack");
        }
    }

    std::string translate() const {
        bool is_known = false;
        for (const Form& form : kForms) {
            if (!has_name_of(form) || !has_types_of(form)) continue;
            if (has_operands_of(form)) return statement_for(form.code);
            is_known = true;
        }
        throw Unsupported("the PTX instruction '" + text_ + "'" +
                          (is_known ? " with these operands" : ""));
    }

  private:
    static bool is_digit(char c) { return c >= '0' && c <= '9'; }

    bool has_name_of(const Form& form) const {
        if (words_.empty() || !sys::contains(form.name, words_[0]) ||
            (form.is_for_libraries && !is_in_library_))
            return false;
        const Words wanted = sys::split(form.name, '.');
        if (!is_listed(words_[0], wanted[0], '|')) return false;
        Words others(words_.begin() + 1, words_.end());
        for (std::size_t i = 1; i < wanted.size(); ++i) {
            const auto found = std::find_if(
                others.begin(), others.end(),
                [&](const std::string& word) { return is_listed(word, wanted[i], '|'); });
            if (found == others.end()) return false;
            others.erase(found);
        }
        return std::all_of(others.begin(), others.end(),
                           [&](const std::string& word) { return is_listed(word, form.options); });
    }

    bool has_types_of(const Form& form) const {
        const Words lists = sys::split(form.types, '/');
        return std::equal(
            types_.begin(), types_.end(), lists.begin(), lists.end(),
            [](const std::string& type, const std::string& list) { return is_listed(type, list); });
    }

    bool has_operands_of(const Form& form) const {
        const std::string code(form.code);
        std::size_t most = code[0] == '=' ? 1 : 0;
        std::size_t least = most;
        for (std::size_t at = 0; (at = code.find('$', at)) != std::string::npos;) {
            if (!is_digit(code[++at])) continue;
            const auto count = static_cast<std::size_t>(code[at] - '0') + 1;
            most = std::max(most, count);
            if (code[at + 2] != '?') least = std::max(least, count);
        }
        return least <= operands_.size() && operands_.size() <= most;
    }

    std::string statement_for(std::string_view code) const {
        const std::size_t marks = code.find_first_not_of('=');
        code.remove_prefix(marks);
        const std::string call =
            (sys::starts_with(code, "__") ? "::" : kNamespace) + filled_in(code);
        if (marks == 0) return call + ";";
        std::string statement = "{ [[maybe_unused]] const auto cuda_emu_result = " + call + ";";
        const Operand& results = operands_[0];
        for (std::size_t i = 0; i < results.size(); ++i) {
            if (results[i].empty()) continue;
            const bool is_part = marks == 2 || results.size() > 1;
            statement += " " + kNamespace + "set(" + results[i] + ", cuda_emu_result" +
                         (is_part ? ".x[" + std::to_string(i) + "]);" : ");");
        }
        return statement + " }";
    }

    std::string filled_in(std::string_view code) const {
        std::string text;
        for (std::size_t at = 0; (at = code.find('$')) != std::string_view::npos;) {
            text += code.substr(0, at);
            const char name = code[at + 1];
            code.remove_prefix(at + 2);
            if (!is_digit(name)) {
                text += property(name);
                continue;
            }
            const std::size_t length = code.find_first_of(",) ");
            const auto index = static_cast<std::size_t>(name - '0');
            const char use = length > 0 ? code[0] : ' ';
            code.remove_prefix(length);
            if (index < operands_.size() && use != '_') {
                text += operand(operands_[index], use);
            } else if (sys::ends_with(text, ", ")) {
                text.resize(text.size() - 2);
            } else if (code[0] == ',') {
                code.remove_prefix(2);
            }
        }
        return text += code;
    }

    std::string type(std::size_t index) const { return kNamespace + types_.at(index); }
    bool is_shared() const { return sys::has(words_, "shared"); }
    std::string site() const { return "::cuda_emu::CallSite(" + std::to_string(position_) + ")"; }

    static std::string vector_of(const std::string& element, std::size_t count) {
        return kNamespace + "Vector<" + element + ", " + std::to_string(count) + ">";
    }

    std::string property(char name) const {
        std::string text;
        switch (name) {
            case 'S': return site();
            case 'B': return is_shared() ? "true" : "false";
            case 'N': return std::to_string(operands_[0].size());
            case 'L':
                return operands_[0].size() > 1 ? vector_of(type(0), operands_[0].size()) : type(0);
            case 'M':
                for (std::size_t i = 1; i < words_.size(); ++i) {
                    for (const char c : words_[i] + " ") text += std::string(",'") + c + "'";
                }
                return kNamespace + "Modifiers<" + text.erase(0, 1) + ">";
            case 'C':
                for (const std::string& word : words_) text += meaning_of(word, kComparisons);
                return text;
            case 'K':
                for (const std::string& word : words_) {
                    if (word[0] == 'm' && is_digit(word[1])) text = word.substr(1);
                }
                return sys::replaced(sys::replaced(text, "n", ", "), "k", ", ");
            default: return type(static_cast<std::size_t>(name - 'T'));
        }
    }

    static std::string value_as(const std::string& type, const Operand& parts,
                                bool is_vector = false) {
        Words values;
        for (const std::string& part : parts)
            values.push_back(kNamespace + "as<" + type + ">(" + (part.empty() ? "0" : part) + ")");
        if (!is_vector && values.size() == 1) return values[0];
        return vector_of(type, values.size()) + "{{" + sys::join(values, ", ") + "}}";
    }

    std::string operand(const Operand& parts, char use) const {
        switch (use) {
            case 'u': return value_as(type(1), parts);
            case 'w': return value_as(kNamespace + "u32", parts);
            case 'l': return value_as(kNamespace + "u64", parts);
            case 'p': return value_as("bool", parts);
            case 'r': return sys::join(parts, ", ");
            case 'm':
                return value_as(kNamespace + (types_[0] == "f64" ? "u64" : "u32"), parts, true);
            case 'a':
            case 's':
            case 'd':
            case 'g': {
                const std::string address = value_as(kNamespace + "u64", parts);
                if (use == 's' || (use == 'a' && is_shared()))
                    return "::__cvta_shared_to_generic(" + address + ", " + site() + ")";
                if (use != 'g' && sys::has(words_, "global"))
                    return "::cuda_emu::pointer_to_global(" + address + ", " + site() + ")";
                return "::__cvta_global_to_generic(" + address + ")";
            }
            default: return value_as(type(0), parts);
        }
    }

    const std::string text_;
    std::vector<Operand> operands_;
    const std::size_t position_;
    const bool is_in_library_;
    Words words_;  // the name and the modifiers
    Words types_;
};

}  // namespace rewriter::ptx
