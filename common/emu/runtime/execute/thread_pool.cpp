#include "thread_pool.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <vector>

#include "../base/runtime_lock.h"
#include "../base/sanitizers.h"
#include "../base/settings.h"
#include "../base/singleton.h"
#include "../base/system.h"
#include "faults.h"
#include "range_cache.h"

namespace cuda_emu {
namespace {

constexpr std::uint64_t kNoChunk = UINT64_MAX;
constexpr std::uint64_t kLargestChunk = 256;
// Each stack takes two of the 65,530 ranges of pages that Linux allows.
constexpr unsigned kMostFibers = 8192;
constexpr std::size_t kAddressBytesOfWorker = std::size_t{2} << 30U;

struct ThreadPool {
    std::mutex mutex;
    std::condition_variable called;
    std::condition_variable moved;
    std::vector<std::uint64_t> chunks{kNoChunk};  // each worker's place in the order
    std::size_t most_workers =
        std::max<std::size_t>(spare_address_bytes() / kAddressBytesOfWorker, 1);

    // The batch.
    const Worker* leader = nullptr;
    CpuTime leaders_time{};
    unsigned size = 0;
    std::uint64_t next = 0;
    std::uint64_t end = 0;
    unsigned awaiting = 0;
    const Worker* alone = nullptr;
    std::uint64_t last_place = 0;  // for those that have made way
    std::atomic<std::uint64_t> earliest{kNoChunk};
    std::atomic<cudaError_t> fault{cudaSuccess};

    bool has_work() const { return next < end && fault == cudaSuccess; }
    bool may_hand_out() const { return has_work() && alone == nullptr; }
    void set_chunk(const Worker& worker, std::uint64_t start) {
        chunks[worker.number] = start;
        earliest = *std::min_element(chunks.begin(), chunks.end());
        moved.notify_all();
    }
};

// The chunks shrink towards the end, so that all finish together.
void run_chunks(ThreadPool& pool, Worker& worker, std::unique_lock<std::mutex>& lock) {
    worker.is_in_pool = true;
    while (pool.may_hand_out()) {
        const std::uint64_t share = (pool.end - pool.next) / (std::uint64_t{8} * pool.size);
        worker.chunk = worker.position = pool.next;
        const std::uint64_t end = pool.next += std::clamp<std::uint64_t>(share, 1, kLargestChunk);
        pool.set_chunk(worker, worker.chunk);
        lock.unlock();
        while (worker.position < end && worker.fault == cudaSuccess && pool.fault == cudaSuccess)
            run_next_block(worker);
        lock.lock();
        if (worker.fault != cudaSuccess) pool.fault = worker.fault;
        if (pool.alone == &worker) {
            pool.alone = nullptr;
            pool.called.notify_all();
        }
    }
    worker.is_in_pool = false;
    pool.set_chunk(worker, kNoChunk);
}

[[noreturn]] void help(void* own) {
    Worker& worker = *static_cast<Worker*>(own);
    ThreadPool& pool = singleton<ThreadPool>();
    inside_runtime = true;
    watch_for_faults();
    std::unique_lock lock(pool.mutex);
    for (;;) {
        pool.called.wait(lock, [&] { return pool.may_hand_out() && worker.number < pool.size; });
        prepare_worker(worker, *pool.leader->grid);
        worker.first_serial = pool.leader->first_serial;
        worker.batch = pool.leader->batch;
        worker.earlier_cpu_time = pool.leaders_time;
        run_chunks(pool, worker, lock);
        flush_range_cache();
    }
}

// If the system refuses a thread, the others do its share.
void hire(ThreadPool& pool, unsigned size) {
    while (pool.chunks.size() < std::min<std::size_t>(size, pool.most_workers)) {
        auto* worker = new Worker;
        worker->number = static_cast<unsigned>(pool.chunks.size());
        if (start_thread(help, worker)) {
            pool.chunks.push_back(kNoChunk);
        } else {
            delete worker;
            pool.most_workers = pool.chunks.size();
        }
    }
}

void await_turn(Worker& worker) {
    if (worker.batch.is_trial) give_up_trial(worker);
    if (!worker.is_in_pool) return;
    const HooksOff off;
    ThreadPool& pool = singleton<ThreadPool>();
    if (!is_earliest(worker)) {
        std::unique_lock lock(pool.mutex);
        ++pool.awaiting;
        pool.moved.notify_all();
        pool.moved.wait(lock, [&] { return is_earliest(worker) || pool.fault != cudaSuccess; });
        --pool.awaiting;
    }
    if (pool.fault != cudaSuccess) abandon_kernel(worker, pool.fault);
}

}  // namespace

unsigned pool_size_for(const Grid& grid) {
    if (grid.is_for_debugger || grid.is_cooperative || sanitizer != nullptr ||
        has_shared_outside_functions())
        return 1;
    return std::min(settings().threads, kMostFibers / std::max(grid.thread_count(), kWarpLanes));
}

void run_in_pool(Worker& leader) {
    ThreadPool& pool = singleton<ThreadPool>();
    std::unique_lock lock(pool.mutex);
    pool.leader = &leader;
    pool.leaders_time = leader.cpu_time();
    pool.next = leader.position;
    pool.end = leader.batch.end;
    pool.last_place = pool.end;
    pool.size =
        static_cast<unsigned>(std::min<std::uint64_t>(leader.pool_size, pool.end - pool.next));
    pool.fault = cudaSuccess;
    hire(pool, pool.size);
    pool.called.notify_all();
    while (pool.has_work() || pool.earliest != kNoChunk) {
        run_chunks(pool, leader, lock);
        pool.moved.wait(lock, [&] { return pool.earliest == kNoChunk || pool.may_hand_out(); });
    }
    leader.batch.may_be_shared = pool.end == leader.batch.end;
    leader.position = pool.next = pool.end;
    leader.fault = pool.fault;
}

bool is_earliest(const Worker& worker) {
    return !worker.is_in_pool || singleton<ThreadPool>().earliest == worker.chunk;
}

void yield_in_pool(Worker& worker) {
    if (!worker.is_in_pool) return;
    await_turn(worker);
    const HooksOff off;
    ThreadPool& pool = singleton<ThreadPool>();
    const std::lock_guard lock(pool.mutex);
    if (pool.awaiting == 0) return;
    pool.end = pool.next;
    pool.set_chunk(worker, worker.chunk = ++pool.last_place);
}

void run_alone(Worker& worker) {
    if (!worker.is_in_pool) return;
    await_turn(worker);
    const HooksOff off;
    ThreadPool& pool = singleton<ThreadPool>();
    std::unique_lock lock(pool.mutex);
    pool.alone = &worker;
    pool.moved.wait(lock, [&] {
        const auto idle = std::count(pool.chunks.begin(), pool.chunks.end(), kNoChunk);
        return static_cast<std::size_t>(idle) + pool.awaiting + 1 == pool.chunks.size();
    });
}

void give_up_trial(Worker& worker) { abandon_kernel(worker, cudaErrorUnknown); }

void await_earlier_blocks(Worker& worker) {
    has_side_effects = true;
    await_turn(worker);
}

}  // namespace cuda_emu
