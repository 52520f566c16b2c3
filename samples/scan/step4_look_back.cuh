// Step 4. Three passes read the array twice. Here a block reads its tile once, and keeps it while
// it finds out what comes before. It posts a note with its own total, and looks back over the notes
// of the tiles before it, adding them up, until it meets one that already has a running total. Then
// it posts its own running total, which spares later tiles the walk.
#pragma once

#include <starter/cuda_check.h>

#include "tile.cuh"

namespace scan::look_back {

using tile::kAllLanes;
using tile::kLanes;

// On a multiprocessor, so that one can load while another waits. It limits a thread's registers.
constexpr unsigned kBlocksAtOnce = 4;

// A note's kind and its sum are one word, so nobody can see the one without the other, and no
// fence is needed. It is volatile so that each read really asks memory.
using Note = unsigned long long;
enum class Kind : unsigned { blank, own_total, running_total };

__device__ inline Note make_note(Kind kind, int sum) {
    return static_cast<Note>(kind) << 32U | static_cast<unsigned>(sum);
}
__device__ inline Kind kind_of(Note note) { return static_cast<Kind>(note >> 32U); }
__device__ inline int sum_of(Note note) { return static_cast<int>(note); }

// Hundreds of blocks keep reading the latest notes, and the cache serves one line's readers and
// writers in turn. So each note has a line to itself.
struct alignas(128) Line {
    volatile Note note;
};
static_assert(sizeof(Line) / sizeof(int) * kValuesForScratchElement <= tile::kValues,
              "the notes of so many tiles do not fit in the scratch memory: see scan.h");

// The sum of all tiles before this one. A warp reads 32 notes at once, and lane 0 has the nearest.
__device__ inline int look_back(const Line* lines, int own_tile) {
    const int lane = static_cast<int>(threadIdx.x % kLanes);
    int sum = 0;
    for (int i = own_tile - 1 - lane;; i -= kLanes) {
        Note note = i < 0 ? make_note(Kind::running_total, 0) : lines[i].note;
        while (kind_of(note) == Kind::blank) note = lines[i].note;
        const unsigned finished = __ballot_sync(kAllLanes, kind_of(note) == Kind::running_total);
        // The nearest running total has all those behind it in it. __ffs counts from 1.
        if (finished == 0 || lane < __ffs(finished)) sum += sum_of(note);
        if (finished != 0) return tile::warp_sum(sum);
    }
}

__global__ void __launch_bounds__(tile::kThreads, kBlocksAtOnce)
    look_back_kernel(Job job, unsigned* tickets, Line* lines) {
    // Blocks may start in any order. If blockIdx chose the tile, the GPU could fill up with blocks
    // that wait for one that has no room to start. With tickets, all earlier tiles are under way.
    __shared__ unsigned ticket;
    if (threadIdx.x == 0) ticket = atomicAdd(tickets, 1U);
    __syncthreads();  // the ticket is drawn before anyone reads it
    const unsigned own_tile = ticket;

    const tile::Share share = tile::load(job, own_tile);
    __shared__ int before;
    if (threadIdx.x < kLanes) {
        if (threadIdx.x == 0) lines[own_tile].note = make_note(Kind::own_total, share.total);
        const int sum = look_back(lines, static_cast<int>(own_tile));
        if (threadIdx.x == 0) {
            lines[own_tile].note = make_note(Kind::running_total, sum + share.total);
            before = sum;
        }
    }
    __syncthreads();  // the first warp has looked back before the others use what it found
    tile::scan_and_store(job, own_tile, share, before);
}

inline void launch(const Job& job) {
    // The scratch memory has a line for the counter of tickets, and a blank one for each tile.
    const unsigned tiles = tile::count_tiles(job);
    CUDA_CHECK(cudaMemsetAsync(job.scratch, 0, (size_t{tiles} + 1) * sizeof(Line)));
    look_back_kernel<<<tiles, tile::kThreads>>>(job, reinterpret_cast<unsigned*>(job.scratch),
                                                reinterpret_cast<Line*>(job.scratch) + 1);
    CUDA_CHECK(cudaGetLastError());
}

}  // namespace scan::look_back
