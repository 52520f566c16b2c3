// Sizes with several dimensions, such as 1000x500, and whether they fit in memory.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "options.h"
#include "room.h"

namespace starter {

using Shape = std::vector<std::uint64_t>;

// `dimensions` sizes with an x between them, or one that stands for them all.
std::optional<Shape> parse_shape(const std::string& text, std::size_t dimensions);

// The product of the sides and of `bytes_each`, which stops at UINT64_MAX.
std::uint64_t shape_bytes(const Shape& shape, std::uint64_t bytes_each);

// `form` is such as "RxC", or "N" for a plain count, and gives the number of dimensions.
Option shape_option(const std::string& form, std::string help, std::optional<Shape>& target);

// As choose_size. All the sides of the default are halved together.
Shape choose_shape(const Room& room, const std::optional<Shape>& requested,
                   const Shape& default_shape, const std::function<Footprint(const Shape&)>& need);

}  // namespace starter

#ifndef STARTER_LIBRARY
#include "impl/shapes.h"
#endif
