#include "failures.h"

#include "../base/findings.h"
#include "../base/source_lines.h"
#include "thread_pool.h"

namespace cuda_emu {

void fail_for_missing_lane(Worker& worker, unsigned warp_number) {
    const HooksOff off;
    const Warp& warp = worker.warps[warp_number];
    const Thread* lanes = &worker.threads[std::size_t{warp_number} * kWarpLanes];
    const Thread& waiter = lanes[lowest_lane(warp.exchanging)];
    unsigned absent = 0;
    for (unsigned rest = waiter.mask & warp.live; rest != 0; rest &= rest - 1) {
        absent = lowest_lane(rest);
        if ((warp.exchanging >> absent & 1U) == 0 || lanes[absent].mask != waiter.mask ||
            lanes[absent].exchange != waiter.exchange)
            break;
    }
    const std::string other = (warp.exchanging >> absent & 1U) != 0
                                  ? text_of(lanes[absent].site, lanes[absent].code)
                                  : text_of(worker.barrier_site, worker.barrier_code);
    fail_kernel(
        worker, kDeadlock,
        format(
            "%s: %s waits at %s, with mask 0x%08x, for lane %u, which never comes: it waits at %s",
            running_block_text(worker).c_str(),
            thread_text(worker.grid->threads,
                        warp_number * kWarpLanes + lowest_lane(warp.exchanging))
                .c_str(),
            text_of(waiter.site, waiter.code).c_str(), waiter.mask, absent, other.c_str()),
        cudaErrorLaunchFailure);
}

void fail_for_spinning(Worker& worker) {
    const HooksOff off;
    const Grid& grid = *worker.grid;
    const bool others_to_come = worker.position + 1 < grid.block_count() && !grid.is_cooperative;
    std::string advice =
        worker.polls.of_host
            ? "The host is waiting too: let it set the flag before it waits for the kernel"
            : "Check what ends its loop. Work that it waits for must be in another stream, and "
              "neither may be the default stream";
    if (worker.slice.gives_way) {
        advice =
            "It waits at a barrier object: check that as many threads arrive as the count that the "
            "barrier was given";
    } else if (others_to_come) {
        advice += std::string(". ") + kBlocksCannotWait;
    }
    fail_kernel(worker, kDeadlock,
                running_block_text(worker) +
                    " is spinning on memory that no thread or stream will change. " + advice,
                cudaErrorLaunchTimeout);
}

void fail_kernel(Worker& worker, Kind kind, const std::string& message, cudaError_t fault) {
    await_earlier_blocks(worker);
    report_mistake(kind, message, worker.grid->name);
    abandon_kernel(worker, fault);
}

std::string block_text(const dim3& blocks, std::uint64_t number) {
    const uint3 index = index_in(blocks, number);
    return format("block (%u,%u,%u)", index.x, index.y, index.z);
}

std::string thread_text(const dim3& threads, unsigned number) {
    const uint3 index = index_in(threads, number);
    return format("thread (%u,%u,%u)", index.x, index.y, index.z);
}

std::string running_block_text(const Worker& worker) {
    return format("kernel '%s', ", worker.grid->name) +
           block_text(worker.grid->blocks, worker.block);
}

std::string running_thread_text(const Worker& worker) {
    return running_block_text(worker) + ", " + thread_text(worker.grid->threads, worker.running);
}

}  // namespace cuda_emu
