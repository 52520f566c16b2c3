#include "residents.h"

#include <map>
#include <utility>
#include <vector>

#include "../base/findings.h"
#include "../base/lasting.h"
#include "../base/source_lines.h"

namespace cuda_emu {
namespace {

struct Resident {
    Block block;
    SharedMemory::Kept shared;
    std::vector<Fiber> fibers;
    std::vector<Thread> threads;
};

struct Residents {
    std::map<std::uint64_t, Resident> aside;  // by position
    bool have_all_begun = false;
};

void bring_back(Worker& worker, const Resident& resident) {
    give_back_fibers(worker);
    static_cast<Block&>(worker) = resident.block;
    worker.shared.restore(resident.shared);
    for (unsigned i = 0; i < worker.thread_count; ++i) {
        worker.resumptions[i].fiber = resident.fibers[i];
        worker.threads[i] = resident.threads[i];
    }
    observe_return(worker, resident.shared.regions);
    worker.awaits = Awaits::nothing;
}

void fail_for_missing_block(Worker& worker, const Residents& residents) {
    const Grid& grid = *worker.grid;
    std::uint64_t absent = 0;
    while (residents.aside.count(absent) != 0) ++absent;
    const Resident& waiter = residents.aside.begin()->second;
    report_mistake(
        kDeadlock,
        format("kernel '%s', %s waits at the grid's barrier at %s, but %s has ended: all blocks "
               "must call grid.sync() equally often, also those that have no work",
               grid.name, block_text(grid.blocks, waiter.block.block).c_str(),
               text_of(waiter.block.grid_site).c_str(),
               block_text(grid.blocks, worker.reversed ? grid.block_count() - 1 - absent : absent)
                   .c_str()),
        grid.name);
    worker.fault = cudaErrorLaunchFailure;
}

}  // namespace

void run_resident(Worker& worker) {
    auto& residents = lasting<Residents>();
    if (!residents.have_all_begun) return run_next_block(worker);
    const auto found = residents.aside.find(worker.position);
    if (found == residents.aside.end() ||
        (found->second.block.awaits == Awaits::grid &&
         found->second.block.grid_phase == worker.grid_barriers)) {
        ++worker.position;
        return;
    }
    bring_back(worker, found->second);
    residents.aside.erase(found);
    run_block(worker, worker.running);
}

void put_aside(Worker& worker) {
    observe_departure(worker);
    Resident& resident = lasting<Residents>().aside[worker.position];
    resident.block = static_cast<const Block&>(worker);
    resident.shared = worker.shared.keep();
    resident.threads.assign(worker.threads, worker.threads + worker.thread_count);
    for (unsigned i = 0; i < worker.thread_count; ++i)
        resident.fibers.push_back(std::exchange(worker.resumptions[i].fiber, {}));
    worker.pipeline = {};
    worker.sweep_end = 0;
    worker.awaits = Awaits::nothing;
}

bool start_round_of_blocks(Worker& worker) {
    auto& residents = lasting<Residents>();
    if (residents.aside.empty()) return false;
    residents.have_all_begun = true;
    worker.position = worker.stretch.end = 0;
    for (const auto& [position, resident] : residents.aside) {
        if (resident.block.awaits != Awaits::grid) return true;
    }
    if (residents.aside.size() < worker.grid->block_count()) {
        fail_for_missing_block(worker, residents);
        return false;
    }
    ++worker.grid_barriers;
    observe_grid_barrier(worker);
    return true;
}

void dismiss_residents(Worker& worker) {
    for (const auto& [position, resident] : std::exchange(lasting<Residents>(), {}).aside) {
        for (const Fiber& fiber : resident.fibers) {
            if (fiber.stack != nullptr) worker.fibers.give_back(fiber);
        }
    }
}

}  // namespace cuda_emu
