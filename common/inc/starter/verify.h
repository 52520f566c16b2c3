// Comparing results with a reference, and inputs that make the comparison mean something.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>

#include "errors.h"
#include "text.h"

#ifdef __CUDACC__
#define STARTER_HOST_DEVICE __host__ __device__
#else
#define STARTER_HOST_DEVICE
#endif

namespace starter {

// Random-looking bits that depend on the whole 64-bit index, so that an index which is off by one,
// or has wrapped at 2^32, gives another value. Any element can be made again without storing it.
STARTER_HOST_DEVICE inline std::uint64_t random_bits(std::uint64_t seed, std::uint64_t index) {
    constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
    std::uint64_t bits = (index + 1 + (seed << 48U)) * kGoldenRatio;
    bits = (bits ^ bits >> 32U) * kGoldenRatio;
    return bits ^ bits >> 32U;
}

// From -1 up to 1.
STARTER_HOST_DEVICE inline float random_float(std::uint64_t seed, std::uint64_t index) {
    return static_cast<float>(static_cast<int>(random_bits(seed, index) >> 40U)) / 8388608.0F - 1;
}

// -2, -1, 1 or 2. Their sums and products stay small whole numbers, which a float holds exactly
// whatever the order of adding, and since none is 0, leaving one out changes the result.
STARTER_HOST_DEVICE inline float random_whole(std::uint64_t seed, std::uint64_t index) {
    const auto choice = static_cast<int>(random_bits(seed, index) >> 62U);
    return static_cast<float>(choice < 2 ? choice - 2 : choice - 1);
}

// The most that rounding to a float changes a number, as a share of it.
inline constexpr double kFloatRounding = 1.0 / (1U << 24U);

// Written so that NaN matches nothing. Integers are compared exactly, as doubles would round them.
template <typename Got, typename Wanted>
bool matches(Got got, Wanted wanted, [[maybe_unused]] double tolerance) {
    if constexpr (std::is_integral_v<Got>) {
        return got == static_cast<Got>(wanted) && static_cast<Wanted>(got) == wanted;
    } else {
        const auto a = static_cast<double>(got);
        const auto b = static_cast<double>(wanted);
        return a == b || std::fabs(a - b) <= tolerance;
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

// Throws a Failure that shows the first mismatches, unless each got[i] is within `tolerance` of
// wanted(i).
template <typename T, typename Reference>
void verify(const std::string& what, const T* got, std::size_t count, const Reference& wanted,
            double tolerance = 0) {
    constexpr std::size_t kMostShown = 10;
    if (count == 0) throw Failure(what + ": there are no values to compare");
    std::size_t wrong = 0;
    std::string shown;
    for (std::size_t i = 0; i < count; ++i) {
        if (matches(got[i], wanted(i), tolerance) || ++wrong > kMostShown) continue;
        shown += format("\n  [%zu] got %s, wanted %s", i, number_text(got[i]).c_str(),
                        number_text(wanted(i)).c_str());
    }
    if (wrong > 0) {
        throw Failure(format("%s: %zu of %zu values are wrong", what.c_str(), wrong, count) +
                      shown + "\n  Next step: run `make sanitize`, then `make doctor`.");
    }
}

}  // namespace starter
