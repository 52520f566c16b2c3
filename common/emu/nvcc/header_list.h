// The rule for make that lists a source's headers, laid out as nvcc does it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "job.h"

namespace emu {

inline std::string for_make(const std::string& path) {
    std::string word;
    for (const char c : path) word.append(c == ' ' || c == '#' ? "\\" : c == '$' ? "$" : "") += c;
    return word;
}

// The compiler would list the headers of a temporary file, so its own options for that become ours.
inline void take_header_options(Job& job) {
    const Words options = std::exchange(job.options, {});
    HeaderList& wish = job.headers;
    for (std::size_t i = 0; i < options.size(); ++i) {
        const std::string& option = options[i];
        const std::string name = option.substr(0, 3);
        if (option == "-MD" || option == "-MMD") {
            wish.is_wanted = true;
            wish.has_system_headers = option == "-MD";
        } else if (option == "-MP") {
            wish.has_empty_rules = true;
        } else if (is_among(name, "-MF -MT -MQ") && (option != name || i + 1 < options.size())) {
            const std::string value = option == name ? options[++i] : option.substr(name.size());
            if (name == "-MF") {
                wish.file = value;
            } else {
                wish.target.append(wish.target.empty() ? "" : " ");
                wish.target += name == "-MT" ? value : for_make(value);
            }
        } else {
            job.options.push_back(option);
        }
    }
}

// Adds the files of a rule that the compiler has written, as it spells them for make.
inline void add_prerequisites(std::string_view rule, Words& files) {
    std::string word;
    for (std::size_t i = rule.find(':') + 1; i < rule.size(); ++i) {
        const bool is_escaped = rule[i - 1] == '\\';
        if (rule[i] != '\n' && (rule[i] != ' ' || is_escaped)) {
            word += rule[i];
            continue;
        }
        if (!word.empty() && word != "\\" && std::count(files.begin(), files.end(), word) == 0)
            files.push_back(word);
        word.clear();
    }
}

// The first file is the source.
inline std::string rule_for(const HeaderList& wish, const std::string& object, const Words& files) {
    std::string rule = (wish.target.empty() ? for_make(object) : wish.target) + " : " +
                       join(files, " \\\n    ") + "\n";
    for (std::size_t i = 1; wish.has_empty_rules && i < files.size(); ++i)
        rule += "\n" + files[i] + ":\n";
    return rule;
}

}  // namespace emu
