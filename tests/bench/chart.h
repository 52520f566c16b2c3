// The kernels' speeds as a bar chart, each as a share of its library's.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include <starter/svg.h>

#include "scoreboard.h"

namespace bench {

inline std::string chart_svg(std::vector<Score> scores, const std::string& device_name) {
    namespace svg = starter::svg;
    constexpr double kLeft = 165;
    constexpr double kLongestBar = 440;
    constexpr double kRowHeight = 24;
    scores.erase(std::remove_if(scores.begin(), scores.end(),
                                [](const Score& score) {
                                    return !starter::starts_with(score.peer_name,
                                                                 "cub");  // CUB and cuBLAS
                                }),
                 scores.end());
    double most = 1;
    for (const Score& score : scores) most = std::max(most, score.ratio());
    const double library_width = kLongestBar / most;

    std::string bars;
    double y = 62;
    for (const Score& score : scores) {
        const double width = library_width * score.ratio();
        bars += svg::text(kLeft - 8, y + 13, "end", score.name) +
                starter::format("<rect x='%.0f' y='%.0f' width='%.1f' height='17' fill='%s'/>\n",
                                kLeft, y, width, score.least > 0 ? "#0072b2" : "#5f6b76") +
                svg::text(kLeft + 6, y + 13, "start", starter::format("%.2f", score.ratio()),
                          "fill='white' font-weight='bold'") +
                svg::text(kLeft + kLongestBar + 8, y + 13, "start", score.peer_name);
        y += kRowHeight;
    }
    return svg::document(
        780, y + 30,
        svg::text(20, 26, "start",
                  "The lessons' last steps against CUB and cuBLAS, on " + device_name,
                  "font-size='16' font-weight='bold'") +
            bars +
            svg::line(kLeft + library_width, 54, kLeft + library_width, y,
                      "stroke='#d55e00' stroke-width='2'") +
            svg::text(kLeft + library_width, 49, "middle", "the library's speed") +
            svg::text(kLeft, y + 16, "start",
                      "Longer is faster. Blue sizes have a target; grey ones show other sizes."));
}

}  // namespace bench
