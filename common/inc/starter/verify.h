// Comparing results with a reference.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>

#include "errors.h"
#include "text.h"

namespace starter {

// The most that rounding to a float changes a number, as a share of it.
inline constexpr double kFloatRounding = 1.0 / (1U << 24U);

// Written so that NaN matches nothing. Integers are compared exactly, as doubles would round them.
template <typename Got, typename Wanted>
bool matches(Got got, Wanted wanted, [[maybe_unused]] double tolerance,
             [[maybe_unused]] double relative = 0) {
    if constexpr (std::is_integral_v<Got>) {
        return got == static_cast<Got>(wanted) && static_cast<Wanted>(got) == wanted;
    } else {
        const auto a = static_cast<double>(got);
        const auto b = static_cast<double>(wanted);
        const double error = a < b ? b - a : a - b;
        return a == b || error - relative * (b < 0 ? -b : b) <= tolerance;
    }
}

template <typename Number>
std::string number_text(Number number) {
    if constexpr (std::is_integral_v<Number>) {
        return std::to_string(number);
    } else {
        return format("%.9g", static_cast<double>(number));
    }
}

// Throws a Failure that shows the first mismatches, unless each got[i] differs from wanted(i) by at
// most `tolerance` plus `relative` times the size of that.
template <typename T, typename Reference>
void verify(const std::string& what, const T* got, std::size_t count, const Reference& wanted,
            double tolerance = 0, double relative = 0) {
    constexpr std::size_t kMostShown = 10;
    if (count == 0) throw Failure(what + ": there are no values to compare");
    std::size_t wrong = 0;
    std::string shown;
    for (std::size_t i = 0; i < count; ++i) {
        if (matches(got[i], wanted(i), tolerance, relative) || ++wrong > kMostShown) continue;
        shown += format("\n  [%zu] got %s, wanted %s", i, number_text(got[i]).c_str(),
                        number_text(wanted(i)).c_str());
    }
    if (wrong > 0) {
        throw Failure(format("%s: %zu of %zu values are wrong", what.c_str(), wrong, count) +
                      shown + "\n  Next step: run `make sanitize`, then `make doctor`.");
    }
}

}  // namespace starter
