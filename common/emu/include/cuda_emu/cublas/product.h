// C = alpha * A * B + beta * C, which is also the arithmetic of gemv and ger.
//
// Programs check their kernels against large products, and are compiled with little optimisation.
// So the factors are copied into the order in which they are used, and a tile of C is summed in
// vector registers. Each element is still one sum from first to last, as in the simplest kernel.
#pragma once

#include <cstddef>
#include <initializer_list>

#include "operands.h"

namespace cuda_emu::cublas {

// 16 bytes suit every processor.
template <typename Sum>
struct Tile {
    using Lanes [[gnu::vector_size(16)]] = Sum;
    static constexpr Index kLanes = 16 / sizeof(Sum);
    static constexpr Index kRows = 2 * kLanes;
    static constexpr Index kColumns = 4;

    Lanes sums[kColumns][2];

    CUDA_EMU_INLINE Sum operator()(Index row, Index column) const {
        return sums[column][row / kLanes][row % kLanes];
    }

    // An array of sums would stay in memory at this level of optimisation.
    CUDA_EMU_UNHOOKED __attribute__((noinline)) void multiply(const Sum* rows, const Sum* columns,
                                                              Index depth) {
        Lanes top0{}, top1{}, top2{}, top3{}, bottom0{}, bottom1{}, bottom2{}, bottom3{};
        const auto* a = reinterpret_cast<const Lanes*>(rows);
        for (const Sum* b = columns; b != columns + depth * kColumns; a += 2, b += kColumns) {
            const Lanes top = a[0], bottom = a[1];
            const Sum b0 = b[0], b1 = b[1], b2 = b[2], b3 = b[3];
            top0 += top * b0;
            bottom0 += bottom * b0;
            top1 += top * b1;
            bottom1 += bottom * b1;
            top2 += top * b2;
            bottom2 += bottom * b2;
            top3 += top * b3;
            bottom3 += bottom * b3;
        }
        *this = {{{top0, bottom0}, {top1, bottom1}, {top2, bottom2}, {top3, bottom3}}};
    }
};

// Some rows of a matrix, in strips of `Height` that are each stored column by column.
template <typename Sum, Index Height>
class Strips {
  public:
    Strips(Index rows, Index columns)
        : columns_(columns),
          values_(new Sum[size_of((rows + Height - 1) / Height * Height * columns)]) {}
    Strips(const Strips&) = delete;
    Strips& operator=(const Strips&) = delete;
    ~Strips() { delete[] values_; }

    CUDA_EMU_INLINE Sum* from_row(Index row) const { return values_ + row * columns_; }

    // Rows past the matrix's last are zeros.
    template <typename Factor>
    CUDA_EMU_UNHOOKED void fill(Index row, const Factor& matrix, Index matrix_row) {
        const Index rows = matrix.rows - matrix_row;
        Sum* to = from_row(row);
        for (Index column = 0; column < columns_; ++column) {
            for (Index i = 0; i < Height; ++i)
                *to++ = i < rows ? static_cast<Sum>(matrix(matrix_row + i, column)) : 0;
        }
    }

  private:
    Index columns_;
    Sum* values_;
};

// Calls `store(row, column, sum)` for each element of the product, over `depth` columns of A.
template <typename Sum, typename Factor, typename Store>
CUDA_EMU_UNHOOKED void sum_products(const Factor& a, const Factor& b, Index depth, Store& store) {
    using Tile = Tile<Sum>;
    Strips<Sum, Tile::kColumns> columns(b.columns, depth);
    for (Index j = 0; j < b.columns; j += Tile::kColumns) columns.fill(j, b.transposed(), j);
    Strips<Sum, Tile::kRows> rows(Tile::kRows, depth);
    for (Index top = 0; top < a.rows; top += Tile::kRows) {
        rows.fill(0, a, top);
        for (Index left = 0; left < b.columns; left += Tile::kColumns) {
            Tile tile;
            tile.multiply(rows.from_row(0), columns.from_row(left), depth);
            for (Index j = 0; j < Tile::kColumns && left + j < b.columns; ++j) {
                for (Index i = 0; i < Tile::kRows && top + i < a.rows; ++i)
                    store(top + i, left + j, tile(i, j));
            }
        }
    }
}

inline void check_apart(const Invocation& call, const Operand& a, const Operand& b,
                        const Operand& result) {
    for (const Operand* factor : {&a, &b}) {
        if (factor->address != result.address) continue;
        call.report(Text("was given the same memory as its arguments %s and %s: a GPU would "
                         "overwrite values that it still needs",
                         factor->name, result.name)
                        .letters);
    }
}

template <typename Sum, typename Out>
struct Accumulate {
    Sum alpha, beta;
    View<Out> c;

    CUDA_EMU_INLINE void operator()(Index row, Index column, Sum sum) const {
        Out& element = c(row, column);
        const Sum term = beta == 0 ? 0 : beta * static_cast<Sum>(element);
        element = static_cast<Out>(alpha * sum + term);
    }
};

// As in BLAS, a term whose scalar is 0 is not read at all, so it may hold NaN or garbage.
template <typename Sum, typename In, typename Out>
bool multiply(const Invocation& call, Sum alpha, const View<const In>& a, const View<const In>& b,
              Sum beta, const View<Out>& c) {
    const Index depth = alpha == 0 ? 0 : a.columns;
    if (c.rows == 0 || c.columns == 0) return true;
    if (depth > 0 && !(a.read() && b.read())) return false;
    if (!(beta == 0 ? c.write() : c.update())) return false;
    if (depth > 0) check_apart(call, a.memory, b.memory, c.memory);
    const Accumulate<Sum, Out> store = {alpha, beta, c};
    sum_products<Sum>(a, b, depth, store);
    return true;
}

}  // namespace cuda_emu::cublas
