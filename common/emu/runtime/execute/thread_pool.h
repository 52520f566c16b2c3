// The host threads that share a batch of a kernel's blocks. Each has a worker of its own, and
// takes a few neighbouring blocks at a time, in order.
#pragma once

#include <cstdint>

#include "worker.h"

namespace cuda_emu {

// How many workers the grid can have, with the one that leads.
unsigned pool_size_for(const Grid& grid);

// Runs the blocks from the leader's position to the end of its batch, or until one has failed.
void run_in_pool(Worker& leader);

// Whatever a user could see the order of, such as a message, comes after this. It returns once all
// earlier blocks have ended, and abandons this one if any of them has failed. In a trial it gives
// that up.
void await_earlier_blocks(Worker& worker);
// The same, and then no other worker runs until this one has ended its chunk of blocks.
void run_alone(Worker& worker);
// For a block that spins. It may be waiting for a later one, which holds a lock and awaits this. So
// it gives up its place in the order, and the thread pool takes no more blocks.
void yield_in_pool(Worker& worker);
// For a block of a trial. The other workers stop soon after.
[[noreturn]] void give_up_trial(Worker& worker);
// Whether await_earlier_blocks would return at once. A signal's handler may ask.
bool is_earliest(const Worker& worker);

}  // namespace cuda_emu
