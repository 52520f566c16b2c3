// What the scheduler needs of the places where threads wait for each other.
#pragma once

#include "worker.h"

namespace cuda_emu {

__attribute__((noinline)) void arrive_at_barrier(const char* file, int line, int position,
                                                 const void* code);
void finish_exchanges(Worker& worker, unsigned warp);
void release_earliest_converging(Worker& worker, unsigned warp);
void release_barrier(Worker& worker);
[[noreturn]] void fail_for_incomplete_tile(Worker& worker, unsigned warp);

}  // namespace cuda_emu
