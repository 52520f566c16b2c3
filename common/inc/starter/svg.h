// The few SVG shapes that a chart needs.
#pragma once

#include <string>

#include "text.h"

namespace starter::svg {

inline std::string escaped(const std::string& text) {
    std::string safe;
    for (const char c : printable(text)) {
        safe += c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : std::string(1, c);
    }
    return safe;
}

// `anchor` is start, middle or end. `style` is further attributes, and is not escaped.
inline std::string text(double x, double y, const char* anchor, const std::string& words,
                        const std::string& style = "") {
    return format("<text x='%.1f' y='%.1f' text-anchor='%s' %s>%s</text>\n", x, y, anchor,
                  style.c_str(), escaped(words).c_str());
}

inline std::string line(double x1, double y1, double x2, double y2, const std::string& style) {
    return format("<line x1='%.1f' y1='%.1f' x2='%.1f' y2='%.1f' %s/>\n", x1, y1, x2, y2,
                  style.c_str());
}

inline std::string document(double width, double height, const std::string& body) {
    return format(
               "<svg xmlns='http://www.w3.org/2000/svg' width='%.0f' height='%.0f' "
               "viewBox='0 0 %.0f %.0f' font-family='sans-serif' font-size='12'>\n"
               "<rect width='100%%' height='100%%' fill='white'/>\n",
               width, height, width, height) +
           body + "</svg>\n";
}

}  // namespace starter::svg
