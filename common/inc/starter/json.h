// Writes JSON. A Json holds finished text, and can only be made in ways that keep it valid.
#pragma once

#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "text.h"

namespace starter {

class Json {
  public:
    using Members = std::vector<std::pair<std::string, Json>>;

    // Implicit, so that an object reads {{"name", name}, {"bytes", 4}}.
    Json(std::nullptr_t = nullptr) {}
    Json(const char* text) : text_(quoted(text)) {}
    Json(const std::string& text) : text_(quoted(text)) {}

    template <typename Number, typename = std::enable_if_t<std::is_arithmetic_v<Number>>>
    Json(Number number) {
        if constexpr (std::is_same_v<Number, bool>) {
            text_ = number ? "true" : "false";
        } else if constexpr (std::is_integral_v<Number>) {
            text_ = std::to_string(number);
        } else if (std::isfinite(number)) {  // JSON has no NaN or infinity: they stay null
            text_ = format("%.9g", static_cast<double>(number));
        }
    }

    template <typename Value>
    Json(const std::optional<Value>& value) : Json(value ? Json(*value) : Json()) {}

    template <typename Value>
    static Json array(const std::vector<Value>& values) {
        std::vector<std::string> items;
        items.reserve(values.size());
        for (const Value& value : values) items.push_back(Json(value).text_);
        return enclose('[', items, ']');
    }

    static Json object(const Members& members) {
        std::vector<std::string> items;
        for (const auto& [name, value] : members)
            items.push_back(quoted(name) + ": " + value.text_);
        return enclose('{', items, '}');
    }

    const std::string& text() const { return text_; }

  private:
    static std::string quoted(const std::string& text) {
        std::string escaped = "\"";
        for (const char c : valid_utf8(text)) {
            if (c == '"' || c == '\\') {
                escaped += {'\\', c};
            } else if (c == '\n') {
                escaped += "\\n";
            } else if (static_cast<unsigned char>(c) < 0x20 || c == 0x7F) {
                escaped += format("\\u%04x", static_cast<unsigned>(c));
            } else {
                escaped += c;
            }
        }
        return escaped + '"';
    }

    // One item a line. Strings hold no raw newline, so every newline is layout and can be indented.
    static Json enclose(char open, const std::vector<std::string>& items, char close) {
        const std::string body = "\n" + join(items, ",\n");
        Json json;
        json.text_ = open + (items.empty() ? "" : join(split(body, '\n'), "\n  ") + "\n") + close;
        return json;
    }

    std::string text_ = "null";
};

}  // namespace starter
