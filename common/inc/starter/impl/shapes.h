// The definitions for ../shapes.h.
#pragma once

#include <algorithm>
#include <utility>

#include "../errors.h"
#include "../library.h"
#include "../shapes.h"
#include "../sizes.h"
#include "../text.h"

namespace starter {

STARTER_INLINE std::optional<Shape> parse_shape(const std::string& text, std::size_t dimensions) {
    Shape shape;
    for (const std::string& part : split(lower_case(text), 'x')) {
        const std::optional<std::uint64_t> size = parse_size(part);
        if (!size) return std::nullopt;
        shape.push_back(*size);
    }
    if (shape.size() == 1) return Shape(dimensions, shape.front());
    return shape.size() == dimensions ? std::optional(shape) : std::nullopt;
}

STARTER_INLINE std::uint64_t shape_bytes(const Shape& shape, std::uint64_t bytes_each) {
    std::uint64_t bytes = bytes_each;
    for (const std::uint64_t side : shape) bytes = saturating_product(bytes, side);
    return bytes;
}

STARTER_INLINE Option shape_option(const std::string& form, std::string help,
                                   std::optional<Shape>& target) {
    const std::size_t dimensions = split(form, 'x').size();
    const std::string numbers =
        dimensions == 1 ? "a whole number" : "N or " + form + ", in whole numbers";
    return value_option(
        "size", dimensions == 1 ? form : "N|" + form, std::move(help),
        numbers + " from 1 to 2^64 - 1, which may end in K, M, G, KiB, MiB or GiB", target,
        [dimensions](const std::string& text) { return parse_shape(text, dimensions); });
}

inline std::string shape_text(const Shape& shape) {
    std::string text;
    for (const std::uint64_t size : shape) text += (text.empty() ? "" : "x") + std::to_string(size);
    return text;
}

STARTER_INLINE Shape choose_shape(const Room& room, const std::optional<Shape>& requested,
                                  const Shape& default_shape,
                                  const std::function<Footprint(const Shape&)>& need) {
    const auto even = [&](std::uint64_t side) { return Shape(default_shape.size(), side); };
    const auto need_of_side = [&](std::uint64_t side) { return need(even(side)); };
    if (!requested) {
        const auto scaled = [&](std::uint64_t first_side) {
            Shape shape = default_shape;
            for (std::uint64_t& side : shape)
                side = std::max<std::uint64_t>(side * first_side / default_shape.front(), 1);
            return shape;
        };
        return scaled(choose_size(room, std::nullopt, default_shape.front(),
                                  [&](std::uint64_t side) { return need(scaled(side)); }));
    }
    if (requested->size() == 1) require_fit(room, requested->front(), need_of_side);
    if (room.holds(need(*requested))) return *requested;
    throw Failure("a size of " + shape_text(*requested) + " " +
                  describe_shortage(room, need(*requested)) + ". A square size that would fit is " +
                  std::to_string(largest_fit(room, UINT32_MAX, need_of_side)) + ".");
}

}  // namespace starter
