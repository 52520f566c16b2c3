#include "pipeline.h"

#include <algorithm>
#include <cstring>

#include "../../include/cuda_emu/device_library.h"
#include "../../include/cuda_emu/ptx/runtime.h"
#include "../base/findings.h"
#include "../base/settings.h"
#include "../base/source_lines.h"
#include "../memory/address_text.h"
#include "accesses.h"
#include "thread_pool.h"

namespace cuda_emu {

namespace {

std::uintptr_t chunk_of(const Access& access) {
    return reinterpret_cast<std::uintptr_t>(access.address) / 16;
}

}  // namespace

Pipeline::Queue& Pipeline::queue_of(const Worker& worker) {
    queues_.resize(kMostThreads);
    Queue& queue = queues_[worker.running];
    if (std::exchange(queue.block, worker.serial) != worker.serial)
        queue.committed_groups = queue.ended_groups = 0;
    return queue;
}

void Pipeline::begin(Worker& worker, const Access& destination, const void* from,
                     std::size_t zeros) {
    Queue& queue = queue_of(worker);
    Copy copy = {destination, {}, queue.committed_groups};
    if (zeros < destination.bytes) std::memcpy(copy.bytes, from, destination.bytes - zeros);
    if (worker.reversed) std::memcpy(destination.address, copy.bytes, destination.bytes);
    if (worker.batch.check_level == CheckLevel::full)
        owners_[chunk_of(destination)] = worker.running;
    finish_store(worker);
    queue.copies.push_back(copy);
    ++count_;
}

void Pipeline::commit(const Worker& worker) {
    const HooksOff off;
    ++queue_of(worker).committed_groups;
}

void Pipeline::make(Worker& worker, Copy& copy) {
    if (copy.barrier != nullptr) return;
    Access& to = copy.destination;
    to.changed = std::memcmp(to.address, copy.bytes, to.bytes) != 0;
    std::memcpy(to.address, copy.bytes, to.bytes);
    // It would be reported again, as a race that a barrier could cure.
    if (!copy.is_reported) observe_store(worker, to);
}

void Pipeline::wait(Worker& worker, std::size_t groups_left) {
    const HooksOff off;
    Queue& queue = queue_of(worker);
    const std::size_t end = queue.committed_groups - std::min(queue.committed_groups, groups_left);
    queue.ended_groups = std::max(queue.ended_groups, end);
    auto done = queue.copies.begin();
    for (; done != queue.copies.end() && done->group < end; ++done) make(worker, *done);
    count_ -= static_cast<std::size_t>(done - queue.copies.begin());
    queue.copies.erase(queue.copies.begin(), done);
}

void Pipeline::forget_last_block() {
    for (Queue& queue : queues_) queue.copies.clear();
    count_ = handed_over_ = 0;
}

void Pipeline::hand_to(Worker& worker, const void* barrier) {
    const HooksOff off;
    for (Copy& copy : queue_of(worker).copies) {
        if (copy.barrier != nullptr) continue;
        make(worker, copy);
        copy.barrier = barrier;
        ++handed_over_;
    }
}

void Pipeline::end_phase(const void* barrier) {
    const HooksOff off;
    const auto is_its = [&](const Copy& copy) { return copy.barrier == barrier; };
    for (auto queue = queues_.begin(); handed_over_ > 0 && queue != queues_.end(); ++queue) {
        std::vector<Copy>& copies = queue->copies;
        const auto kept_end = std::remove_if(copies.begin(), copies.end(), is_its);
        const auto ended = static_cast<std::size_t>(copies.end() - kept_end);
        count_ -= ended;
        handed_over_ -= ended;
        copies.erase(kept_end, copies.end());
    }
}

void Pipeline::check_against(Worker& worker, const Access& access, unsigned owner) {
    const bool is_own = owner == worker.running;
    for (Copy& copy : queues_[owner].copies) {
        if (!copy.destination.span().overlaps(access.span())) continue;
        // This thread has waited for such a group, so the other will too. What is missing is then a
        // barrier after the wait, which the check for races names.
        if (!is_own && copy.barrier == nullptr && queue_of(worker).ended_groups > copy.group)
            continue;
        await_earlier_blocks(worker);
        copy.is_reported = true;
        const std::string& line = line_of(access.code);
        const std::string& begun = line_of(copy.destination.code);
        const std::string whose =
            is_own ? "its own copy" : "the copy of " + thread_text(worker.grid->threads, owner);
        report({kMissingWait,
                true,
                {line, begun},
                running_thread_text(worker) + (stores(access.kind) ? " writes " : " reads ") +
                    element_text(access.address, access.bytes, *access.region) + " at " + line +
                    ", before " + whose + " there, begun at " + begun + ", is sure to have ended",
                copy.barrier != nullptr
                    ? "Wait for the copy's barrier or pipeline first, with arrive_and_wait() or "
                      "consumer_wait()."
                    : "Call __pipeline_commit() and __pipeline_wait_prior() first, which in PTX "
                      "are cp.async.commit_group and cp.async.wait_group, and then "
                      "__syncthreads() if other threads use the data. For a group's memcpy_async "
                      "call wait(group), and for a cuda::pipeline consumer_wait().",
                1,
                worker.grid->name});
    }
}

void Pipeline::check(Worker& worker, const Access& access) {
    if (access.region->space != Space::shared || !checks_order()) return;
    check_against(worker, access, worker.running);
    const auto owner = owners_.find(chunk_of(access));
    if (owner != owners_.end() && owner->second != worker.running)
        check_against(worker, access, owner->second);
}

void hand_copies_to(const void* barrier) {
    finish_store(*running_worker);
    running_worker->pipeline.hand_to(*running_worker, barrier);
}

void end_copies_of(const void* barrier) { running_worker->pipeline.end_phase(barrier); }

void pipeline_copy(void* to, const void* from, std::size_t bytes, std::size_t zeros) {
    if (running_worker == nullptr) stop(kBadCall, "host code called __pipeline_memcpy_async");
    Worker& worker = *running_worker;
    require_alignment(worker, to, bytes);
    if (zeros < bytes) {
        require_alignment(worker, from, bytes);
        on_access(from, bytes - zeros, AccessKind::read);
    }
    finish_store(worker);
    if (bytes > 0 && !worker.slice.is_on_stack(to))
        access_in_kernel(worker, to, bytes, __builtin_return_address(0), AccessKind::write);

    const HooksOff off;
    if ((bytes != 4 && bytes != 8 && bytes != 16) || zeros > bytes || worker.store.bytes == 0) {
        fail_kernel(worker, kBadCall,
                    running_thread_text(worker) +
                        ": __pipeline_memcpy_async and cp.async copy 4, 8 or 16 bytes to shared "
                        "memory, and zero no more than that",
                    cudaErrorIllegalInstruction);
    }
    worker.pipeline.begin(worker, worker.store, from, zeros);
}

}  // namespace cuda_emu

void __pipeline_commit() {
    if (cuda_emu::Worker* worker = cuda_emu::running_worker) worker->pipeline.commit(*worker);
}

void __pipeline_wait_prior(size_t groups) {
    cuda_emu::Worker* worker = cuda_emu::running_worker;
    if (worker == nullptr) return;
    cuda_emu::finish_store(*worker);
    worker->pipeline.wait(*worker, groups);
}
