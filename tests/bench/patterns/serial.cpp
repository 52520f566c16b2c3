#include "serial.h"

#include <algorithm>
#include <numeric>

namespace serial {

void add(const Floats& a, const Floats& b, Floats& sums) {
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] = a[i] + b[i];
}

void sum_groups(const Floats& values, Floats& sums) {
    const std::size_t group = values.size() / sums.size();
    for (std::size_t i = 0; i < sums.size(); ++i)
        sums[i] = std::accumulate(&values[i * group], &values[i * group] + group, 0.0F);
}

void count_bins(const Words& values, Words& bins) {
    for (const unsigned value : values) ++bins[value % kBins];
}

void gather(const std::vector<Floats>& rows, Floats& sums) {
    for (std::size_t i = 0; i < sums.size(); ++i) {
        float sum = 0;
        for (std::size_t k = 0; k < kRowLength; ++k) sum += rows[(i * 31 + k * 977) % kRows][k];
        sums[i] = sum;
    }
}

void transpose(const Floats& in, std::size_t width, Floats& out) {
    const std::size_t height = in.size() / width;
    for (std::size_t y = 0; y < height; ++y) {
        for (std::size_t x = 0; x < width; ++x) out[x * height + y] = in[y * width + x];
    }
}

void multiply(const Floats& a, const Floats& b, std::size_t side, Floats& c) {
    for (std::size_t row = 0; row < c.size() / side; ++row) {
        for (std::size_t column = 0; column < side; ++column) {
            float sum = 0;
            for (std::size_t k = 0; k < side; ++k) sum += a[row * side + k] * b[k * side + column];
            c[row * side + column] = sum;
        }
    }
}

void sort(Words& keys) { std::sort(keys.begin(), keys.end()); }

}  // namespace serial
