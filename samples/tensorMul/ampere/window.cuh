// A block's window on a matrix in global memory, which it copies to or from a swizzled one in
// shared memory. A thread moves 16 bytes from each of several rows.
#pragma once

#include "../shared_memory.cuh"

namespace tensor_mul::ampere {

template <unsigned kThreads, unsigned kRows, unsigned kColumns>
class Window {
  public:
    __device__ Window(half* matrix, unsigned rows, unsigned columns, Corner corner)
        : own_(matrix + (size_t{corner.row + own_row()} * columns + corner.column + own_column())),
          pitch_(columns),
          rows_left_(static_cast<int>(rows - corner.row - own_row())),
          columns_left_(static_cast<int>(columns - corner.column - own_column())) {}

    // Starts the asynchronous copies for one of `parts` parts of the window. Where cp.async is told
    // to read 0 of its 16 bytes, it writes zeros, so the matrix's edges need no branch.
    __device__ void start_loading(Swizzled<kRows, kColumns>& to, unsigned part,
                                  unsigned parts) const {
#pragma unroll
        for (unsigned down = part * kRows / parts; down < (part + 1) * kRows / parts;
             down += kRowsAtOnce) {
            asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;" ::"r"(
                             shared_offset(&to.at(own_row() + down, own_column()))),
                         "l"(own_ + size_t{down} * pitch_), "r"(exists(down) ? 16 : 0)
                         : "memory");
        }
    }

    __device__ void store(Swizzled<kRows, kColumns>& from) const {
#pragma unroll
        for (unsigned down = 0; down < kRows; down += kRowsAtOnce) {
            if (!exists(down)) continue;
            *reinterpret_cast<uint4*>(own_ + size_t{down} * pitch_) =
                reinterpret_cast<uint4&>(from.at(own_row() + down, own_column()));
        }
    }

    __device__ void move_right() {
        own_ += kColumns;
        columns_left_ -= kColumns;
    }

    __device__ void move_down() {
        own_ += size_t{kRows} * pitch_;
        rows_left_ -= kRows;
    }

  private:
    static constexpr unsigned kWide = sizeof(uint4) / sizeof(half);
    static constexpr unsigned kThreadsInRow = kColumns / kWide;
    static constexpr unsigned kRowsAtOnce = kThreads / kThreadsInRow;

    __device__ static unsigned own_row() { return threadIdx.x / kThreadsInRow; }
    __device__ static unsigned own_column() { return threadIdx.x % kThreadsInRow * kWide; }
    __device__ bool exists(unsigned down) const {
        return static_cast<int>(down) < rows_left_ && columns_left_ > 0;
    }

    half* own_;  // this thread's first element
    unsigned pitch_;
    int rows_left_;  // of the matrix, from there on
    int columns_left_;
};

}  // namespace tensor_mul::ampere
