#include "batches.h"

#include <algorithm>
#include <utility>

#include "../../execute/accesses.h"
#include "../../execute/thread_pool.h"

namespace cuda_emu {
namespace {

// To pass an atomic's memory from one core to another takes as long as this much unchecked work.
constexpr std::uint64_t kWorkForOneAtomic = 64;

constexpr std::uint64_t kWorkBeforeTrial = std::uint64_t{1} << 17U;
constexpr std::uint64_t kLeastWorkOfTrial = std::uint64_t{1} << 20U;

// The profile has its own way of keeping lanes together.
bool interleaves_lanes(Tools& own) { return own.sampling.known().walks_far && !own.profiles; }

BlockBatch sampled_batch(Tools& own, std::uint64_t begin, std::uint64_t end) {
    BlockBatch batch = {begin, end};
    batch.traces_control_flow = own.samples || own.profiles;
    batch.keeps_warps_together = own.profiles;
    batch.interleaves_lanes = interleaves_lanes(own);
    return batch;
}

BlockBatch unsampled_batch(Tools& own, const Worker& worker, std::uint64_t end) {
    if (own.all && !std::exchange(own.has_sampled, true)) {
        note_once(
            "From here on, the checks for races and uninitialized memory sample the blocks of "
            "kernels that have done much work. CUDA_EMU_CHECK=full checks them all.");
    }
    own.checks_block = false;
    own.has_skipped = true;
    own.checker.races.skip_block();
    Sampling::Known& known = own.sampling.known();
    known.blocks_meet |= own.checker.races.have_blocks_met();
    known.contends |= own.checker.races.contended_atomics() > work_so_far(own) / kWorkForOneAtomic;
    const bool needs_care = worker.grid->traits.may_wait || known.spins || own.profiles;

    BlockBatch batch = sampled_batch(own, worker.position, end);
    batch.check_level = needs_care || !sees_every_access ? CheckLevel::traced : CheckLevel::cached;
    batch.may_be_shared = !needs_care && !known.blocks_meet && !known.contends;
    batch.traces_control_flow = own.profiles || batch.interleaves_lanes;
    return batch;
}

// The first blocks run one at a time, to show whether a trial of the rest is likely to hold.
BlockBatch batch_of_full_checks(Tools& own, const Worker& worker) {
    const Grid& grid = *worker.grid;
    BlockBatch rest = sampled_batch(own, worker.position, grid.block_count());
    const Sampling::Known& known = own.sampling.known();
    if (worker.pool_size == 1 || own.has_had_trial || known.fails_trials || known.spins ||
        own.profiles || grid.traits.may_wait || grid.depth > 0 || has_side_effects)
        return rest;
    const std::uint64_t work = work_so_far(own);
    if (work < kWorkBeforeTrial) return sampled_batch(own, worker.position, worker.position + 1);

    own.has_had_trial = true;
    const std::uint64_t left = rest.end - rest.begin;
    const std::uint64_t work_left = work / worker.position * left;
    own.uninitialized.end_last_block(worker);
    rest.is_trial =
        left > 1 && work_left > kLeastWorkOfTrial && own.trial.begin(own.checker, work_left);
    return rest;
}

// One block, after which the next may be far on. It is empty at the end of the grid.
BlockBatch estimating_batch(Tools& own, const Grid& grid) {
    if (own.weight > 0) own.profile.weigh_blocks(own.weight);
    const Estimate::Pick pick = own.estimate.pick(own.profile.requests.events());
    own.weight = pick.stands_for;
    return sampled_batch(own, pick.position, std::min(pick.position + 1, grid.block_count()));
}

}  // namespace

std::uint64_t work_so_far(const Tools& own) {
    return own.checker.work + own.checker.races.count_reads();
}

void leave_if_spent(Tools& own, Worker& worker) {
    if (!own.samples || !Sampling::is_spent(work_so_far(own))) return;
    if (worker.batch.is_block_singled_out) return observe_singled_out_end(worker);
    worker.batch = unsampled_batch(own, worker, worker.batch.end);
    traces_control_flow = worker.batch.traces_control_flow;
}

// The first thread of a launch stands for all, since its addresses alone are known exactly. It is
// asked about each time that its count of iterations has doubled.
void interleave_if_walking(Tools& own, Worker& worker) {
    constexpr std::uint64_t kLeastIterations = 128;
    if (worker.position > 0 || worker.running != worker.first_thread || worker.has_waited) return;
    const std::uint64_t count = ++own.iterations_of_first_thread;
    if (count < kLeastIterations || (count & (count - 1)) != 0 || own.profiles ||
        !own.checker.races.has_long_walk())
        return;
    own.sampling.known().walks_far = worker.batch.interleaves_lanes = true;
    own.checker.forget_reads();
}

void single_out(Tools& own, Worker& worker, const void* code) {
    run_alone(worker);
    if (own.watched.is_enough_for(code, worker.serial)) return;  // thanks to an earlier block
    finish_store(worker);
    flush_range_cache();
    own.level_of_batch = std::exchange(worker.batch.check_level, CheckLevel::full);
    worker.batch.is_block_singled_out = true;
    begin_checked_block(own, worker);
    own.checker.races.join_block(worker);
}

BlockBatch observe_batch(const Worker& worker) {
    Tools& own = tools();
    if (settings().estimates && own.profiles) {
        if (Estimate::suits(*worker.grid)) return estimating_batch(own, *worker.grid);
        note_once(
            format("Kernel '%s' is not estimated, and runs whole, because its blocks may wait for "
                   "each other. That is so if it is cooperative, or has atomicCAS, atomicExch or a "
                   "loop on volatile or an atomic.",
                   worker.grid->name));
    }
    if (!own.samples) return batch_of_full_checks(own, worker);
    const std::uint64_t skipped = own.sampling.blocks_to_skip(worker.position, work_so_far(own));
    if (skipped == 0) return sampled_batch(own, worker.position, worker.position + 1);
    return unsampled_batch(own, worker, worker.position + skipped);
}

bool observe_trial_end(const Worker& leader) {
    Tools& own = tools();
    const bool holds = own.trial.end(own.checker, leader.fault == cudaSuccess);
    own.sampling.known().fails_trials = !holds;
    own.checker.forget_reads();
    return holds;
}

void observe_singled_out_end(Worker& worker) {
    Tools& own = tools();
    own.checks_block = worker.batch.is_block_singled_out = false;
    worker.batch.check_level = own.level_of_batch;
}

void observe_slice(Worker& worker, bool spins_plainly) {
    if (worker.batch.check_level != CheckLevel::full || worker.batch.is_trial) return;
    tools().sampling.known().spins |= spins_plainly;
    // It may wait for another block, which must then be free to run.
    if (worker.batch.is_block_singled_out && worker.is_in_pool &&
        (spins_plainly || worker.slice.spun))
        return observe_singled_out_end(worker);
    leave_if_spent(tools(), worker);
}

}  // namespace cuda_emu
