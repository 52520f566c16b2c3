#include "turn.h"

#include <condition_variable>
#include <cstdint>
#include <mutex>

#include "lasting.h"

namespace cuda_emu {
namespace {

struct Tickets {
    std::mutex mutex;
    std::condition_variable moved;
    std::uint64_t given = 0;
    std::uint64_t now_serving = 0;
};

}  // namespace

void take_turn() {
    inside_runtime = true;
    Tickets& tickets = lasting<Tickets>();
    std::unique_lock lock(tickets.mutex);
    for (const std::uint64_t own = tickets.given++; own != tickets.now_serving;)
        tickets.moved.wait(lock);
}

void give_up_turn() {
    Tickets& tickets = lasting<Tickets>();
    {
        const std::lock_guard lock(tickets.mutex);
        ++tickets.now_serving;
    }
    tickets.moved.notify_all();
    inside_runtime = false;
}

}  // namespace cuda_emu
