// How step 5 shares out a tile among warps and threads, and how a slice lies in shared memory.
#pragma once

namespace matrix_mul::warp_tiles {

// A block computes kRows x kColumns of c, from slices of a and b that are kDepth deep. A thread
// computes kThreadRows x kThreadColumns of that, as squares of 4 x 4. The threads form kTeams
// teams, which each cover the whole tile, and take a part of each slice's depth. kBlocksAtOnce
// should fit on a multiprocessor, which limits the registers of a thread.
template <unsigned Rows, unsigned Columns, unsigned Depth, unsigned ThreadRows,
          unsigned ThreadColumns, unsigned Teams, unsigned BlocksAtOnce>
struct Tiling {
    static constexpr unsigned kRows = Rows;
    static constexpr unsigned kColumns = Columns;
    static constexpr unsigned kDepth = Depth;
    static constexpr unsigned kThreadRows = ThreadRows;
    static constexpr unsigned kThreadColumns = ThreadColumns;
    static constexpr unsigned kTeams = Teams;
    static constexpr unsigned kBlocksAtOnce = BlocksAtOnce;

    static constexpr unsigned kLaneRows = 4;  // a warp's lanes form a rectangle
    static constexpr unsigned kLaneColumns = 32 / kLaneRows;
    static constexpr unsigned kWarpRows = kLaneRows * kThreadRows;
    static constexpr unsigned kWarpColumns = kLaneColumns * kThreadColumns;
    static constexpr unsigned kTeamDepth = kDepth / kTeams;
    static constexpr unsigned kTeamThreads = (kRows / kThreadRows) * (kColumns / kThreadColumns);
    static constexpr unsigned kThreads = kTeams * kTeamThreads;

    using Sums = float[kThreadRows][kThreadColumns];

    static_assert(kRows % kWarpRows == 0 && kColumns % kWarpColumns == 0,
                  "warps must fill the tile");
    static_assert(kThreadRows % 4 == 0 && kThreadColumns % 4 == 0 && kDepth % (4 * kTeams) == 0,
                  "floats move in fours");
};

// a is stored turned, so that a thread's rows lie side by side. The padding spreads the stores that
// turn it over the banks.
template <typename T>
struct alignas(16) Slice {
    float a[T::kDepth][T::kRows + 4];
    float b[T::kDepth][T::kColumns];
};

// Neighbouring floats that move in one instruction.
template <unsigned kWidth>
struct alignas(kWidth * sizeof(float)) Floats {
    float values[kWidth];
};

}  // namespace matrix_mul::warp_tiles
