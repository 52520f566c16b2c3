// The work of patterns.cu as plain loops. serial.cpp is built by the C++ compiler alone.
#pragma once

#include <cstddef>
#include <vector>

using Floats = std::vector<float>;
using Words = std::vector<unsigned>;

constexpr unsigned kBins = 256;
constexpr unsigned kRows = 1000;
constexpr unsigned kRowLength = 16;

namespace serial {

// Each is given a result of the right size.
void add(const Floats& a, const Floats& b, Floats& sums);
void sum_groups(const Floats& values, Floats& sums);
void count_bins(const Words& values, Words& bins);
void gather(const std::vector<Floats>& rows, Floats& sums);
void transpose(const Floats& in, std::size_t width, Floats& out);
void multiply(const Floats& a, const Floats& b, std::size_t side, Floats& c);
void sort(Words& keys);

}  // namespace serial
