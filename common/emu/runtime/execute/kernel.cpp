#include "kernel.h"

#include <algorithm>
#include <chrono>
#include <list>
#include <utility>

#include "../base/findings.h"
#include "../base/singleton.h"
#include "../memory/variables.h"
#include "child_kernels.h"
#include "cooperative_launch.h"
#include "range_cache.h"
#include "thread_pool.h"
#include "watchdog.h"

dim3 blockDim;
dim3 gridDim;

namespace cuda_emu {
namespace {

using std::chrono::steady_clock;

// A kernel that is over sooner is not worth waking other threads for.
constexpr std::chrono::microseconds kSoloTime{200};
constexpr std::chrono::seconds kLongestWaitForOwner{5};

// A kernel that has begun.
struct Seat {
    Worker worker;
    bool is_taken = false;
    bool has_waited = false;
    const void* host_thread = nullptr;  // as the address of its own shared memory
    steady_clock::time_point last_run;
    SharedMemory::Kept shared;  // while it is aside
};

struct Seats {
    std::list<Seat> all;
    Seat* latest = nullptr;  // the tools know of one kernel at a time
};

// A read with no hook would find its chunk closed. The fault is mended, but a debugger stops at it.
void open_arguments(const Grid& grid) {
    for (const void* word : grid.argument_words()) {
        Region* region = find_region(word);
        if (region != nullptr && !region->freed) open(*region, region->span);
    }
}

// Shared memory belongs to a host thread, so a block that has some cannot move to another.
bool may_run_here(Seat& seat) {
    const Worker& worker = seat.worker;
    if (!worker.stepped_aside || !(worker.shared.is_used() || worker.grid->is_cooperative) ||
        seat.host_thread == cuda_emu_dynamic_shared) {
        seat.host_thread = cuda_emu_dynamic_shared;
        seat.last_run = steady_clock::now();
        return true;
    }
    if (worker.prospects.work_may_come ||
        steady_clock::now() - seat.last_run < kLongestWaitForOwner)
        return false;
    stop(kUnsupported,
         running_block_text(worker) +
             " has shared memory and waits for the host. The emulator can go on with such a block "
             "only in the host thread that launched it: call cudaDeviceSynchronize() in that "
             "thread");
}

void run_trial(Worker& leader) {
    run_in_pool(leader);
    flush_range_cache();
    if (!observe_trial_end(leader)) leader.position = leader.batch.begin;
    leader.fault = cudaSuccess;
    leader.batch = {};
}

void run_blocks(Worker& worker) {
    const Grid& grid = *worker.grid;
    const Seat& seat = *singleton<Seats>().latest;
    // A block cannot step aside from a thread pool, and where one has waited, others may.
    worker.pool_size = seat.has_waited ? 1 : pool_size_for(grid);
    const steady_clock::time_point started = seat.last_run;
    while (!worker.stepped_aside && worker.fault == cudaSuccess &&
           (worker.position < grid.block_count() || start_round_of_blocks(worker))) {
        if (worker.position >= worker.batch.end) {
            flush_range_cache();
            worker.batch = observe_batch(worker);
            worker.position = worker.batch.begin;
            if (worker.position == worker.batch.end) continue;
        }
        if (worker.batch.is_trial) {
            run_trial(worker);
        } else if (worker.batch.may_be_shared && worker.pool_size > 1 &&
                   worker.batch.end - worker.position > 1 &&
                   steady_clock::now() - started > kSoloTime) {
            run_in_pool(worker);
        } else if (grid.is_cooperative) {
            run_cooperative_block(worker);
        } else {
            run_next_block(worker);
        }
    }
}

void show_sizes(const Grid& grid) {
    gridDim = grid.blocks;
    blockDim = grid.threads;
}

void prepare_for(Worker& worker, const Grid& grid) {
    static std::uint64_t next_serial = 1;
    prepare_worker(worker, grid);
    worker.first_serial = std::exchange(next_serial, next_serial + grid.block_count());
    show_sizes(grid);
}

// Returns false if it has stepped aside.
bool run_grid(Worker& worker) {
    const Grid& grid = *worker.grid;
    if (grid.has_unhooked_reads) open_arguments(grid);
    if (worker.stepped_aside) resume_block(worker);
    run_blocks(worker);
    flush_range_cache();
    if (worker.stepped_aside) {
        worker.earlier_cpu_time = worker.cpu_time();
        return false;
    }
    if (grid.is_cooperative) end_cooperative_launch(worker);
    return true;
}

void make_latest(Seat& seat) {
    Seat* earlier = std::exchange(singleton<Seats>().latest, &seat);
    if (earlier == nullptr || earlier == &seat) return;
    seat.worker.compilers_own.swap(earlier->worker.compilers_own);  // each is declared only once
    if (!earlier->worker.stepped_aside) return;
    earlier->worker.has_company = seat.worker.has_company = true;
    observe_kernel_suspended(earlier->worker);
}

void take_up_again(Seat& seat) {
    seat.has_waited = true;
    seat.worker.shared.restore(seat.shared);
    if (singleton<Seats>().latest == &seat) return;
    make_latest(seat);
    show_sizes(*seat.worker.grid);
    observe_kernel_resumed(seat.worker, seat.shared.regions);
}

bool run_with_children(Worker& worker) {
    const Watchdog watchdog;
    while (run_grid(worker)) {
        const Grid* child = take_next_child(worker);
        if (child == nullptr) {
            observe_kernel_end(worker.fault != cudaSuccess);
            return true;
        }
        prepare_for(worker, *child);
        observe_child(worker);
    }
    return false;
}

// Kernels are deadlocked only if none gets on. They share the time that it takes to be sure.
void share_stall(Worker& worker) {
    std::list<Seat>& seats = singleton<Seats>().all;
    const bool has_moved = std::exchange(worker.stall.has_moved, false);
    for (Seat& other : seats) {
        Stall& stall = other.worker.stall;
        if (&other.worker == &worker || !other.is_taken) continue;
        stall.time = has_moved ? CpuTime{} : std::max(stall.time, worker.stall.time);
    }
}

template <typename Test>
std::list<Seat>::iterator find_seat(const Test& test) {
    std::list<Seat>& seats = singleton<Seats>().all;
    return std::find_if(seats.begin(), seats.end(), test);
}

}  // namespace

Worker& start_kernel(const Grid& grid) {
    std::list<Seat>& seats = singleton<Seats>().all;
    const auto spare = find_seat([](const Seat& own) { return !own.is_taken; });
    Seat& seat = spare != seats.end() ? *spare : seats.emplace_back();
    seat.is_taken = true;
    seat.has_waited = false;
    seat.worker.prospects = {};
    seat.worker.has_company = false;
    make_latest(seat);
    prepare_for(seat.worker, grid);
    observe_kernel(seat.worker);
    return seat.worker;
}

bool run_kernel(Worker& worker) {
    Seat& seat = *find_seat([&](const Seat& own) { return &own.worker == &worker; });
    if (!may_run_here(seat)) return false;
    if (worker.stepped_aside) take_up_again(seat);
    flush_host_cache();  // they are in the table that the kernel uses
    show_device_values(worker.grid->device);
    seat.is_taken = !run_with_children(worker);
    if (seat.is_taken) {
        seat.shared = worker.shared.keep();
    } else {
        worker.stall.has_moved = true;
    }
    share_stall(worker);
    return !seat.is_taken;
}

bool has_kernels_aside() {
    return find_seat([](const Seat& own) { return own.is_taken; }) != singleton<Seats>().all.end();
}

bool has_kernel_waiting_for_host() {
    return find_seat([](const Seat& own) { return own.is_taken && own.worker.polls.of_host; }) !=
           singleton<Seats>().all.end();
}

const Worker* leading_worker() { return &singleton<Seats>().latest->worker; }

}  // namespace cuda_emu
