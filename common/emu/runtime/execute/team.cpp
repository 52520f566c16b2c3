#include "team.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <vector>

#include "../base/lasting.h"
#include "../base/sanitizers.h"
#include "../base/settings.h"
#include "../base/system.h"
#include "../base/turn.h"
#include "faults.h"
#include "windows.h"

namespace cuda_emu {
namespace {

constexpr std::uint64_t kNoBatch = UINT64_MAX;
constexpr std::uint64_t kLargestBatch = 256;
// Each stack takes two of the 65,530 ranges of pages that Linux allows.
constexpr unsigned kMostFibers = 8192;
constexpr std::size_t kAddressBytesOfWorker = std::size_t{2} << 30U;

struct Team {
    std::mutex mutex;
    std::condition_variable called;
    std::condition_variable moved;
    std::vector<std::uint64_t> batches{kNoBatch};  // each worker's place in the order
    std::size_t most_workers =
        std::max<std::size_t>(spare_address_bytes() / kAddressBytesOfWorker, 1);

    // The stretch.
    const Worker* leader = nullptr;
    CpuTime leaders_time{};
    unsigned size = 0;
    std::uint64_t next = 0;
    std::uint64_t end = 0;
    unsigned awaiting = 0;
    std::uint64_t last_place = 0;  // for those that have made way
    std::atomic<std::uint64_t> earliest{kNoBatch};
    std::atomic<cudaError_t> fault{cudaSuccess};

    bool has_work() const { return next < end && fault == cudaSuccess; }
    void set_batch(const Worker& worker, std::uint64_t start) {
        batches[worker.number] = start;
        earliest = *std::min_element(batches.begin(), batches.end());
        moved.notify_all();
    }
};

// The batches shrink towards the end, so that all finish together.
void run_batches(Team& team, Worker& worker, std::unique_lock<std::mutex>& lock) {
    worker.is_in_team = true;
    while (team.has_work()) {
        const std::uint64_t share = (team.end - team.next) / (std::uint64_t{8} * team.size);
        worker.batch = worker.position = team.next;
        const std::uint64_t end = team.next += std::clamp<std::uint64_t>(share, 1, kLargestBatch);
        team.set_batch(worker, worker.batch);
        lock.unlock();
        while (worker.position < end && worker.fault == cudaSuccess && team.fault == cudaSuccess)
            run_next_block(worker);
        lock.lock();
        if (worker.fault != cudaSuccess) team.fault = worker.fault;
    }
    worker.is_in_team = false;
    team.set_batch(worker, kNoBatch);
}

[[noreturn]] void help(void* own) {
    Worker& worker = *static_cast<Worker*>(own);
    Team& team = lasting<Team>();
    inside_runtime = true;
    watch_for_faults();
    std::unique_lock lock(team.mutex);
    for (;;) {
        team.called.wait(lock, [&] { return team.has_work() && worker.number < team.size; });
        prepare_worker(worker, *team.leader->grid);
        worker.first_serial = team.leader->first_serial;
        worker.stretch = team.leader->stretch;
        worker.earlier_cpu_time = team.leaders_time;
        run_batches(team, worker, lock);
        close_windows();
    }
}

// If the system refuses a thread, the others do its share.
void hire(Team& team, unsigned size) {
    while (team.batches.size() < std::min<std::size_t>(size, team.most_workers)) {
        auto* worker = new Worker;
        worker->number = static_cast<unsigned>(team.batches.size());
        if (start_thread(help, worker)) {
            team.batches.push_back(kNoBatch);
        } else {
            delete worker;
            team.most_workers = team.batches.size();
        }
    }
}

}  // namespace

unsigned team_size_for(const Grid& grid) {
    if (grid.is_for_debugger || grid.is_cooperative || sanitizer != nullptr ||
        has_shared_outside_functions())
        return 1;
    return std::min(settings().threads, kMostFibers / std::max(grid.thread_count(), kWarpLanes));
}

void run_in_team(Worker& leader, unsigned size) {
    Team& team = lasting<Team>();
    std::unique_lock lock(team.mutex);
    team.leader = &leader;
    team.leaders_time = leader.cpu_time();
    team.next = leader.position;
    team.end = leader.stretch.end;
    team.last_place = team.end;
    team.size = static_cast<unsigned>(std::min<std::uint64_t>(size, team.end - team.next));
    team.fault = cudaSuccess;
    hire(team, team.size);
    team.called.notify_all();
    run_batches(team, leader, lock);
    team.moved.wait(lock, [&] { return team.earliest == kNoBatch; });
    leader.stretch.may_be_shared = team.end == leader.stretch.end;
    leader.position = team.next = team.end;
    leader.fault = team.fault;
}

bool is_earliest(const Worker& worker) {
    return !worker.is_in_team || lasting<Team>().earliest == worker.batch;
}

void make_way_in_team(Worker& worker) {
    if (!worker.is_in_team) return;
    await_earlier_blocks(worker);
    const HooksOff off;
    Team& team = lasting<Team>();
    const std::lock_guard lock(team.mutex);
    if (team.awaiting == 0) return;
    team.end = team.next;
    team.set_batch(worker, worker.batch = ++team.last_place);
}

void await_earlier_blocks(Worker& worker) {
    if (!worker.is_in_team) return;
    const HooksOff off;
    Team& team = lasting<Team>();
    if (!is_earliest(worker)) {
        std::unique_lock lock(team.mutex);
        ++team.awaiting;
        team.moved.wait(lock, [&] { return is_earliest(worker) || team.fault != cudaSuccess; });
        --team.awaiting;
    }
    if (team.fault != cudaSuccess) abandon_kernel(worker, team.fault);
}

}  // namespace cuda_emu
