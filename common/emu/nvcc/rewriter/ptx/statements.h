// An asm statement of device code becomes a block of C++. Its operands stay where they are, so
// that the other passes still see them:
//
//     asm("popc.b32 %0, %1;" : "=r"(count) : "r"(word));
//     { auto&& place = (count); u32 r0 = 0; u32 r1 = input<u32>(word); ...; set(place, r0); }
#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "../edits.h"
#include "../lookup.h"
#include "../unsupported.h"
#include "translate.h"

namespace rewriter::ptx {

inline bool is_asm(const Token& token) { return token.is_any({"asm", "__asm", "__asm__"}); }

// What the assembler says when it comes to the refusal of that number.
inline std::string refusal_mark(std::size_t number) {
    return "cuda_emu_refusal_" + std::to_string(number) + "_";
}

inline constexpr Named kConstraints[] = {{"h", "u16"}, {"r", "u32"}, {"l", "u64"}, {"q", "b128"},
                                         {"f", "f32"}, {"d", "f64"}, {"n", "s64"}};

struct AsmOperand {
    std::string constraint;  // such as "=r"
    std::size_t open;        // the `(` of its expression

    std::string_view type() const {
        return meaning_of(
            constraint.substr(std::min(constraint.find_first_not_of("=+&"), constraint.size())),
            kConstraints);
    }
};

struct AsmStatement {
    std::string text;
    std::vector<AsmOperand> operands;
    std::size_t end = 0;  // its `;`
};

// The literals from here on, joined. PTX has no use for escapes but those of white space.
inline std::string read_strings(const Source& source, std::size_t& i) {
    std::string text;
    for (; source[i].kind == Kind::literal && source[i].text.back() == '"'; ++i) {
        const std::string_view literal = source[i].text;
        if (literal[0] != '"') {
            const std::size_t open = literal.find('(');
            text += literal.substr(open + 1, literal.rfind(')') - open - 1);
            continue;
        }
        for (std::size_t at = 1; at + 1 < literal.size(); ++at)
            text += literal[at] != '\\' ? literal[at] : literal[++at] == 'n' ? '\n' : ' ';
    }
    return text;
}

// Nothing if it is not a statement, such as a declaration's label.
inline std::optional<AsmStatement> read_asm(const Source& source, std::size_t keyword) {
    std::size_t open = keyword + 1;
    while (source[open].kind == Kind::word) ++open;
    const Token& before = source[keyword - 1];
    if (!source[open].is("(") || !source[source.after(open)].is(";") ||
        (before.kind == Kind::word && !before.is_any({"else", "do"})))
        return std::nullopt;
    std::size_t i = open + 1;
    AsmStatement statement = {read_strings(source, i), {}, source.after(open)};
    for (; i < source[open].partner; i = source.after(i)) {
        const std::string constraint = read_strings(source, i);
        if (source[i].is("(")) statement.operands.push_back({constraint, i});
    }
    return statement;
}

// The user's functions that the program may come to, as far as their names show.
inline std::set<const Entity*> reachable_code(const Outline& outline) {
    Entities unread = outline.named("main");
    if (unread.empty()) {
        for (const Entity& entity : outline.entities) {
            if (entity.on_host && entity.body != kNone) unread.push_back(&entity);
        }
    }
    std::set<const Entity*> reached;
    while (!unread.empty()) {
        const Entity* entity = unread.back();
        unread.pop_back();
        if (!entity->is_users || entity->category == Category::other ||
            !reached.insert(entity).second)
            continue;
        const Lookup lookup(outline, *entity);
        for (std::size_t i = entity->name + 1; i < entity->last; ++i) {
            if (outline.source[i].kind != Kind::word) continue;
            // Of several functions with one name there is no telling, but for templates.
            const Entities named = lookup.candidates(i);
            const Entity* only = only_function(outline.source, named);
            for (const Entity* other : named) {
                if (other == only || other->is_template || !other->is_function())
                    unread.push_back(other);
            }
        }
    }
    return reached;
}

class AsmRewriter {
  public:
    AsmRewriter(const Outline& outline, Edits& edits)
        : outline_(outline), source_(outline.source), edits_(edits) {}

    // `body` is the `{` of the function around it. Returns whether it may wait for another thread.
    bool rewrite(std::size_t keyword, std::size_t body, bool may_be_hosts) {
        const std::optional<AsmStatement> statement = read_asm(source_, keyword);
        if (!statement) return false;
        const std::vector<AsmOperand>& operands = statement->operands;
        const auto odd =
            std::find_if(operands.begin(), operands.end(),
                         [](const AsmOperand& operand) { return operand.type().empty(); });
        // With no text it only speaks to the compiler, and any compiler understands it.
        if ((odd != operands.end() && may_be_hosts) ||
            (operands.empty() && statement->text.empty()))
            return false;
        has_ptx = true;
        if (std::exchange(body_, body) != body) scopes_.clear();
        const bool is_in_library = is_in_cccl(source_[keyword]);
        try {
            if (odd != operands.end())
                throw Unsupported("the constraint '" + odd->constraint + "' in inline PTX");
            const Translation translation =
                Translator(keyword, operands.size(), is_in_library, scopes_)
                    .translate(statement->text);
            if (!translation.lasting_registers.empty())
                edits_.insert_after(source_[body], translation.lasting_registers);
            replace(keyword, *statement, translation.code);
        } catch (const Unsupported& lack) {
            replace(keyword, *statement, refusal(keyword, lack.what()));
        }
        const auto has = [&](const char* word) { return sys::contains(statement->text, word); };
        return !is_in_library &&
               (has(".volatile") || has(".acquire") || has(".cas") || has(".exch"));
    }

    // Whole diagnostics, by their numbers.
    Words refusals;
    bool has_ptx = false;

  private:
    // It ends the program when it runs. Where the program seems to call it, it fails the build too,
    // but only if the compiler has a use for that code: a template may have no instance.
    std::string refusal(std::size_t keyword, const std::string& lack) {
        std::string text = refusal_of(lack + " (check its spelling)");
        std::string code;
        if (is_reachable(keyword)) {
            code = R"( __asm__ volatile(".error \")" + refusal_mark(refusals.size()) + R"(\"");)";
            refusals.push_back(error_at(source_[keyword], text));
        }
        text = sys::replaced(sys::replaced(text, "\\", "\\\\"), "\"", "\\\"");
        return code + " ::cuda_emu::refuse_to_run(\"" + text + "\", {});";
    }

    bool is_reachable(std::size_t token) {
        if (!reachable_) reachable_ = reachable_code(outline_);
        return std::any_of(reachable_->begin(), reachable_->end(), [&](const Entity* entity) {
            return entity->first < token && token < entity->last;
        });
    }

    void replace(std::size_t keyword, const AsmStatement& statement, const std::string& code) {
        std::string registers;
        std::string results;
        std::size_t first = keyword;
        for (std::size_t i = 0; i < statement.operands.size(); ++i) {
            const AsmOperand& operand = statement.operands[i];
            const std::string type =
                kNamespace + std::string(operand.type().empty() ? "u64" : operand.type());
            const std::string start =
                "[[maybe_unused]] " + type + " " + operand_register(i) + " = ";
            const std::string input = kNamespace + "input<" + type + ">";
            const std::string place = operand_register(i) + "_place";
            const bool is_output = operand.constraint[0] == '=' || operand.constraint[0] == '+';
            edits_.erase(std::exchange(first, source_.after(operand.open)), operand.open);
            edits_.replace(source_[operand.open - 1],
                           is_output ? "; auto&& " + place + " =" : "; " + start + input);
            if (!is_output) continue;
            registers +=
                start + (operand.constraint[0] == '+' ? input + "(" + place + "); " : "0; ");
            results += " " + kNamespace + "set(" + place + ", " + operand_register(i) + ");";
        }
        edits_.erase(first, statement.end);
        edits_.replace(source_[keyword], "{");
        // It all counts as the line of the keyword.
        edits_.replace(source_[statement.end], ";" + line_marker(source_[keyword]) + registers +
                                                   code + results + " }" +
                                                   line_marker(source_[statement.end]));
    }

    const Outline& outline_;
    const Source& source_;
    Edits& edits_;
    std::size_t body_ = kNone;
    Scopes scopes_;
    std::optional<std::set<const Entity*>> reachable_;
};

}  // namespace rewriter::ptx
