// The user's picture: reading a PGM file, the weights that blur it, and writing the result.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include <starter/classic/data_files.h>
#include <starter/classic/netpbm.h>
#include <starter/files.h>

namespace convolution {

using Photo = starter::classic::Image;

inline Photo read_photo(const std::string& path) {
    try {
        Photo photo = starter::classic::parse_image(starter::classic::file_bytes(path.c_str()));
        if (photo.channels != 1)
            throw starter::Failure("it is a color image: save it in gray, as a PGM");
        if (photo.bytes.size() > photo.values()) {
            throw starter::Failure(
                starter::format("its header says %u x %u pixels, and it has %zu values",
                                photo.width, photo.height, photo.bytes.size()));
        }
        for (const unsigned char value : photo.bytes) {
            if (value <= photo.white) continue;
            throw starter::Failure(starter::format(
                "its header says that white is %u, and it has a pixel of %d", photo.white, value));
        }
        return photo;
    } catch (const starter::Failure& failure) {
        throw starter::Failure("'" + starter::printable(path) + "': " + failure.what());
    }
}

// From 0 for black to 1 for white.
inline float brightness(const Photo& photo, std::size_t pixel) {
    return static_cast<float>(static_cast<unsigned char>(photo.bytes[pixel])) /
           static_cast<float>(photo.white);
}

inline void write_photo(const std::string& path, Photo photo,
                        const std::vector<float>& brightnesses) {
    for (std::size_t i = 0; i < brightnesses.size(); ++i)
        photo.bytes[i] = static_cast<char>(std::lround(255 * std::min(brightnesses[i], 1.0F)));
    starter::write_file(path, starter::classic::image_file(photo));
}

// A row of Pascal's triangle, such as 1 2 1, times the same as a column. That is close to a
// Gaussian bell, and its sum is made 1, so the picture stays as bright.
inline std::vector<float> blur_weights(int filter) {
    std::vector<double> row = {std::ldexp(1.0, 1 - filter)};
    for (int i = 1; i < filter; ++i) row.push_back(row.back() * (filter - i) / i);
    std::vector<float> weights;
    for (const double down : row) {
        for (const double across : row) weights.push_back(static_cast<float>(down * across));
    }
    return weights;
}

}  // namespace convolution
