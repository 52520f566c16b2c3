// PGM and PPM images with a byte for each channel, from and to the bytes of a file.
#pragma once

#include <climits>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "../errors.h"
#include "../text.h"
#include "words.h"

namespace starter::classic {

struct Image {
    unsigned width = 0;
    unsigned height = 0;
    unsigned channels = 0;  // 1 for grey, or 3 for red, green and blue
    std::string bytes;      // row by row, with a pixel's channels together
    unsigned white = 255;   // the largest value, in the file that it came from

    std::size_t pixels() const { return std::size_t{width} * height; }
    std::size_t values() const { return pixels() * channels; }
};

namespace netpbm {

inline unsigned header_number(Words& words, const std::string& what) {
    const std::string word = words.next();
    if (word.empty()) throw Failure("it is cut short: its header has no " + what);
    const std::optional<unsigned> number = parse_number<unsigned>(word);
    if (number && *number > 0) return *number;
    throw Failure(format("its %s is '%s', and not a whole number from 1 to %u", what.c_str(),
                         excerpt(word).c_str(), UINT_MAX));
}

// One blank ends the header, and the first pixel may look like another. People's files also have
// CRLF, spaces or a comment there, which the size of the file tells apart from pixels.
inline std::string_view binary_values(std::string_view rest, std::size_t count) {
    std::size_t end = rest.find_first_not_of(" \t\r");
    if (end < rest.size() && rest[end] == '#') end = rest.find('\n', end);
    const bool crlf = starts_with(rest, "\r\n");
    const bool line_ends = end < rest.size() && rest[end] == '\n';
    if (!line_ends || (!crlf && rest.size() - end - 1 < count)) end = 0;
    rest.remove_prefix(rest.empty() ? 0 : end + 1);

    // In text mode, Windows writes each pixel of value 10 as two bytes.
    if (crlf && rest.size() > count && contains(rest.substr(0, count), "\r\n")) {
        throw Failure("it was written in text mode, which damaged its pixels: open it with \"wb\"");
    }
    const bool blanks_follow = rest.find_first_not_of(" \t\r\n", count) == std::string_view::npos;
    return blanks_follow ? rest.substr(0, count) : rest;
}

}  // namespace netpbm

// Reads the kinds P2, P3, P5 and P6. Throws a Failure that says what is wrong with the file.
// Any values that the file has beyond the image are left at the end of `bytes`.
inline Image parse_image(std::string_view file) {
    Words words(file);
    std::string kind = words.next();
    if (kind.empty()) throw Failure("it is empty");
    if (kind != "P2" && kind != "P3" && kind != "P5" && kind != "P6") {
        for (char& letter : kind)
            letter = static_cast<unsigned char>(letter) < 128
                         ? letter
                         : '?';  // a PNG's or JPEG's start is no text
        throw Failure("it starts with '" + excerpt(kind) +
                      "', and a PGM or PPM image starts with P2, P3, P5 or P6: convert it");
    }
    Image image;
    image.channels = kind == "P2" || kind == "P5" ? 1 : 3;
    image.width = netpbm::header_number(words, "width");
    image.height = netpbm::header_number(words, "height");
    // Programs count an image's bytes in an int, with up to four for a pixel.
    if (image.width > INT_MAX / 4 / image.height) {
        throw Failure(format("it is too large: %u x %u is more than %d pixels", image.width,
                             image.height, INT_MAX / 4));
    }
    image.white = netpbm::header_number(words, "largest value");
    if (image.white > 255) {
        throw Failure(
            format("its values go up to %u: save it with 8 bits for a channel", image.white));
    }
    const std::size_t count = image.values();
    if (kind == "P2" || kind == "P3") {
        const std::vector<unsigned char> values = words.numbers<unsigned char>();
        image.bytes.assign(values.begin(), values.end());
    } else {
        image.bytes = netpbm::binary_values(words.rest(), count);
    }
    if (image.bytes.size() < count) {
        throw Failure(format("it is cut short: %u x %u pixels need %zu values, and it has %zu",
                             image.width, image.height, count, image.bytes.size()));
    }
    return image;
}

// Of the kind P5 or P6.
inline std::string image_file(const Image& image) {
    return format("P%d\n%u\n%u\n255\n", image.channels == 1 ? 5 : 6, image.width, image.height) +
           image.bytes;
}

}  // namespace starter::classic
