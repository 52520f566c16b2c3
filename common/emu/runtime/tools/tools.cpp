// Passes what observer.h hears to the tools. Only bounds is among the basic checks.
#include "tools.h"

#include <algorithm>
#include <utility>

#include "../../channel.h"
#include "../base/library_caller.h"
#include "../base/runtime_lock.h"
#include "../base/sanitizers.h"
#include "../execute/kernel.h"
#include "../memory/variables.h"
#include "sampling/batches.h"
#include "sampling/unsampled_blocks.h"

namespace cuda_emu {
namespace {

// A unit of work is a read that hits the read cache.
constexpr std::uint64_t kWorkOfAccess = 4;
constexpr std::uint64_t kWorkOfLaunch = 64;

void check_access(Tools& own, Worker& worker, Access& access) {
    Checker& checker = own.checker;
    checker.work += kWorkOfAccess;
    const Span owned = checker.bounds.check(worker, access);
    if (!own.all) return;
    if (own.samples) own.watched.add(access.code, worker.serial);
    if (access.region != nullptr) {
        own.uninitialized.before_access(worker, access);
        if (own.uninitialized.follows(worker)) ++checker.resets;
        checker.before_access(worker, access);
    }
    if (access.kind == AccessKind::read && !own.profiles && !own.uninitialized.follows(worker))
        checker.cache_read(worker, access, owned);
}

template <typename Visit>
void for_each_recorder(Tools& own, const Visit& visit) {
    visit(own.checker);
    for (const auto& recorder : own.recorders) {
        if (recorder) visit(*recorder);
    }
    for (const auto& checker : own.trial.checkers()) {
        if (checker) visit(*checker);
    }
}

// In an order that does not depend on which worker had which block.
FootprintList gather_footprints(Tools& own) {
    FootprintList all;
    for_each_recorder(own, [&](const Recorder& recorder) {
        const FootprintList& used = recorder.footprints.used();
        all.insert(all.end(), used.begin(), used.end());
    });
    std::sort(all.begin(), all.end(), [](const auto& a, const auto& b) { return a->key < b->key; });
    return all;
}

void forget_owners() {
    Bounds::forget();
    tools().checker.forget_reads();
}

// For an event that orders the threads of the running block.
template <typename Change>
void change_order(const Worker& worker, const Change& change) {
    if (!tools().checks_block) return;
    change(worker.checker->races.order);
    worker.checker->update_reads();
}

void begin_counting(Tools& own, const Grid& grid) {
    own.checker.work = kWorkOfLaunch;
    own.iterations_of_first_thread = 0;
    own.has_had_trial = false;
    own.has_skipped = own.is_cooperative = false;
    own.sampling.begin_kernel(grid, own.profiles, own.repeats.stands_for());
    if (own.profiles) own.profile.begin_kernel(grid);
    if (settings().estimates) own.estimate.begin_kernel(grid, own.profile.requests.events());
}

void end_counting(Tools& own, bool has_failed) {
    if (own.weight > 0) own.profile.weigh_blocks(std::exchange(own.weight, 0));
    own.outcome.counts = own.profile.end_kernel(has_failed);
    own.sampling.end_kernel(work_so_far(own));
    own.outcome.is_sampled = own.samples;
    own.outcome.work = own.sampling.whole_work();
    own.outcome.is_checked_enough =
        !own.all || !own.has_skipped || Sampling::is_spent(work_so_far(own));
    own.sampling.known().blocks_meet |= own.checker.races.have_blocks_met();
}

void report_kernel_findings(Tools& own, bool has_failed = false) {
    own.uninitialized.end_kernel(own.checker.races.end_kernel(), has_failed);
}

}  // namespace

Tools::Tools() {
    if (all || sanitizer != nullptr || settings().estimates || settings().checks == Checks::basic)
        return;
    const char* lack =
        "Races, missing synchronization and uninitialized memory are not checked. That needs "
        "g++ or clang 11 or later, and no -fsanitize=address.";
    // A grader takes a PASS with the full checks to mean that there was no race.
    if (channel::is_open() && settings().checks == Checks::full) {
        report_mistake(kUnsupported, lack);
    } else {
        note_once(lack);
    }
}

void begin_checked_block(Tools& own, const Worker& worker) {
    own.checker.work += worker.thread_count;
    ++own.sampling.known().blocks;
    own.checks_block = own.all;
    if (!own.all) return;
    own.checker.races.begin_block(worker);
    own.uninitialized.begin_sampled_block(own.is_cooperative);
    own.checker.update_reads();
}

Counters take_counters() {
    const RuntimeLock locked;
    tools().wants_profile = tools().profiles = true;
    return tools().profile.take_recent();
}

Profile& program_profile() { return tools().profile; }

void observe_unload() {
    tools().profile.look_up_names();
    tools().repeats.forget();
    tools().sampling = {};
    tools().watched = {};
    forget_owners();
}

void observe_device_change() { tools().repeats.forget(); }

void observe_command(const std::shared_ptr<const StreamWork>& work) {
    used_regions().clear();
    has_side_effects = false;
    tools().repeats.forget_released();
    forget_owners();
    tools().command = work.get();
    // A library's kernels and copies here are not those that it has on a GPU.
    tools().profiles = tools().wants_profile && own_library_caller == nullptr;
    if (tools().all) tools().stream_races.begin_command(work);
}

void observe_command_end() {
    Tools& own = tools();
    own.outcome.footprints = gather_footprints(own);
    own.outcome.has_fenced = own.stream_races.has_fenced();
    for (const auto& footprint : own.outcome.footprints) footprint->tell(own.stream_races);
    if (own.repeats.is_running()) own.repeats.end_launch(std::move(own.outcome));
    own.outcome.footprints.clear();
    for_each_recorder(own, [](Recorder& recorder) { recorder.footprints.begin_anew(); });
    own.profile.end_command();
    if (own.all) own.stream_races.end_command();
}

void observe_transfer(const Access& source, const Access& destination) {
    if (tools().profiles) tools().profile.add_transfer(source, destination, *tools().command);
    if (!tools().all) return;
    tools().uninitialized.before_transfer(source, destination, *tools().command);
    tools().stream_races.before_transfer(source, destination);
}

void observe_operand(const Access& access, const Operand& operand) {
    if (!tools().all) return;
    tools().stream_races.add(access, usage_of(access));
    tools().uninitialized.before_operand(access, operand, *tools().command);
}

void observe_routine_end() { tools().uninitialized.end_routine(*tools().command); }

void observe_release(Region& region) {
    if (tools().all) tools().stream_races.before_release(region);
}

// A record holds what the hooks have shown, so a build that lacks some gets none.
bool observe_repeat(const Grid& grid) {
    Tools& own = tools();
    if (!settings().reuses_results || !sees_every_access || grid.is_for_debugger ||
        has_kernels_aside())
        return false;
    const LaunchOutcome* outcome = own.repeats.begin_launch(grid, own.profiles);
    if (outcome == nullptr) return false;
    note_once(
        "A launch repeats an earlier one, with the same arguments and memory, so it gets that "
        "one's result and does not run. CUDA_EMU_REPEATS=run runs every launch.");
    if (own.profiles) own.profile.repeat(grid, outcome->counts);
    if (outcome->has_fenced) own.stream_races.fence();
    for (const auto& footprint : outcome->footprints) footprint->tell(own.stream_races);
    return true;
}

void observe_kernel(const Worker& worker) {
    Tools& own = tools();
    own.lacks_ancestors = false;
    begin_counting(own, *worker.grid);
    own.uninitialized.begin_kernel(*worker.grid);
    if (own.all) own.checker.races.begin_kernel(worker);
}

std::shared_ptr<const ChildLaunch> observe_launch(const Worker& worker, const ChildStream& route) {
    Tools& own = tools();
    if (!own.all) return nullptr;
    auto origin = std::make_shared<ChildLaunch>();
    origin->route = route;
    origin->follows_all = route.is_tail && own.checker.races.order.launch_tree.is_at_top();
    if (own.checks_block) {
        own.checker.races.order.launch(worker.running, *origin);
        own.checker.update_reads();
    }
    return origin;
}

void observe_child(const Worker& worker) {
    Tools& own = tools();
    end_counting(own, false);
    forget_owners();
    begin_counting(own, *worker.grid);
    if (!own.all) return;
    if (!worker.grid->origin->follows_all && !own.lacks_ancestors)
        return own.checker.races.begin_child(worker);
    report_kernel_findings(own);
    own.checker.races.begin_kernel(worker);
}

void observe_block(Worker& worker) {
    Tools& own = tools();
    if (worker.batch.is_trial) return own.trial.begin_block(worker);
    worker.checker = &own.checker;
    if (own.profiles) own.profile.requests.begin_block(worker);
    own.uninitialized.end_last_block(worker);
    if (worker.batch.check_level == CheckLevel::full) begin_checked_block(own, worker);
}

void observe_block_suspended(const Worker& worker) {
    Tools& own = tools();
    own.is_cooperative = true;
    own.uninitialized.suspend_block(worker);
    if (own.profiles) own.profile.requests.keep_paths(worker);
}

void observe_block_resumed(Worker& worker, const std::vector<Region*>& shared) {
    Tools& own = tools();
    observe_block(worker);
    if (own.profiles) own.profile.requests.restore_paths(worker);
    own.uninitialized.resume_block(worker);
    if (!own.checks_block) return;
    if (worker.awaits == Awaits::other_blocks) own.checker.races.order.resume_block();
    // It may have set them while it was not sampled.
    for (Region* region : shared) {
        if (own.has_skipped) region->has_unseen_stores = true;
    }
}

void observe_kernel_suspended(Worker& worker) {
    if (worker.batch.is_block_singled_out) observe_singled_out_end(worker);
    observe_block_suspended(worker);
    observe_kernel_end(false);
}

// To the checks, what follows is another launch, whose first block they have not seen the start of.
void observe_kernel_resumed(Worker& worker, const std::vector<Region*>& shared) {
    Tools& own = tools();
    own.checker.work = kWorkOfLaunch;
    own.has_skipped = true;
    own.lacks_ancestors = worker.grid->depth > 0;
    own.checks_block = own.is_cooperative = false;
    own.sampling.begin_kernel(*worker.grid, own.profiles, 1);
    if (own.profiles) own.profile.resume_kernel(*worker.grid);
    if (own.all) own.checker.races.begin_kernel(worker);
    observe_block_resumed(worker, shared);
    if (own.checks_block) own.checker.races.join_block(worker);
}

// To the race check, what follows is another launch.
void observe_grid_barrier(const Worker& worker) {
    Tools& own = tools();
    if (!own.all) return;
    own.checker.work += own.checker.races.count_reads();
    own.uninitialized.excuse_races(own.checker.races.end_kernel());
    own.checker.races.begin_kernel(worker);
}

void observe_kernel_end(bool has_failed) {
    Tools& own = tools();
    end_counting(own, has_failed);
    if (own.all) report_kernel_findings(own, has_failed);
}

void observe_access(Worker& worker, Access& access) {
    Tools& own = tools();
    if (worker.batch.is_trial) return own.trial.before_access(worker, access);
    if (worker.batch.check_level != CheckLevel::full && own.all &&
        !own.watched.is_enough_for(access.code, worker.serial))
        single_out(own, worker, access.code);
    if (worker.batch.check_level == CheckLevel::full) {
        check_access(own, worker, access);
    } else {
        before_unsampled_access(own, worker, access);
    }
    if (own.profiles && access.region != nullptr && access.region->space != Space::constant &&
        access.code != worker.texel_code)
        own.profile.requests.add(worker, access);
}

void observe_store(Worker& worker, const Access& access) {
    Tools& own = tools();
    if (!own.checks_block) return after_unsampled_store(own, worker, access);
    if (worker.batch.is_trial) return own.trial.after_store(worker, access);
    own.uninitialized.after_store(worker, access);
    own.checker.after_store(worker, access);
}

void observe_mark(Worker& worker, ControlFlowMark mark, const void* code) {
    Tools& own = tools();
    if (worker.batch.check_level == CheckLevel::full && mark == ControlFlowMark::iteration) {
        ++own.checker.work;
        if (!worker.batch.interleaves_lanes) interleave_if_walking(own, worker);
    }
    if (own.profiles) own.profile.requests.add(worker, mark, code);
}

void observe_misaligned(Worker& worker, const void* address, std::size_t alignment) {
    fail_misaligned(worker, address, alignment);
}

void observe_heap_change() { forget_owners(); }

void observe_barrier(Worker& worker) {
    Tools& own = tools();
    if (own.profiles) own.profile.barrier(worker.barrier_site);
    own.uninitialized.barrier(worker);
    if (worker.batch.check_level != CheckLevel::full) return;
    Checker& checker = *worker.checker;
    if (own.all) {
        checker.races.barrier();
        checker.update_reads();
    }
    if (worker.batch.is_trial) own.trial.end_phase();
    checker.work += worker.thread_count / 2;
    leave_if_spent(own, worker);
}

void observe_warp_sync(const Worker& worker, unsigned warp, unsigned lanes, bool is_shuffle) {
    change_order(worker, [&](HappensBefore& order) { order.warp_sync(warp, lanes, is_shuffle); });
}

void observe_tile_sync(const Worker& worker, unsigned first_warp, unsigned end_warp) {
    change_order(worker, [&](HappensBefore& order) { order.tile_sync(first_warp, end_warp); });
}

void observe_named_arrival(const Worker& worker, unsigned id, unsigned warp) {
    change_order(worker, [&](HappensBefore& order) { order.arrive(id, warp); });
}

void observe_named_barrier(const Worker& worker, unsigned id, unsigned waiting_warps) {
    if (tools().profiles) tools().profile.barrier(worker.threads[worker.running].site);
    change_order(worker, [&](HappensBefore& order) { order.release(id, waiting_warps); });
}

void observe_exchange(const Worker& worker, unsigned warp, unsigned lanes) {
    tools().uninitialized.exchange(worker, warp, lanes);
}

void observe_tile_exchange(const Worker& worker, unsigned first_thread, unsigned size) {
    tools().uninitialized.exchange_in_tile(worker, first_thread, size);
}

void observe_print(const Worker& worker) { tools().uninitialized.before_print(worker); }

void observe_poll(const Worker& worker) {
    if (worker.batch.check_level == CheckLevel::full) worker.checker->races.begin_poll(worker);
}

void observe_fence(const Worker& worker, bool beyond_block) {
    if (beyond_block) tools().stream_races.fence();
    change_order(worker, [&](HappensBefore& order) { order.fence(worker.running, beyond_block); });
}

Span observe_host_access(Access access, const std::shared_ptr<const StreamWork>& callback) {
    Tools& own = tools();
    Region* region = access.region = find_region(access.address);
    const Span surroundings = surroundings_of(access.address);
    if (region != nullptr) show_host_value(*region);
    if (region != nullptr && !region->chunks.empty()) close_chunks();  // so that the access faults
    if (!own.all) return surroundings;
    if (region == nullptr) {
        if (!callback) return own.host_races.check_ordinary(access, surroundings);
        if (!stores(access.kind)) return surroundings;
        own.host_races.add_signal(access.span(), callback);
        return access.span();
    }
    // What is left out here is a mistake of another kind, which the pages themselves catch.
    if (!region->host_may_touch()) return surroundings;
    if (region->freed || !region->span.holds(access.address)) return {};
    if (!callback)
        return own.uninitialized.before_host_access(access, own.host_races.check(access),
                                                    "the host");

    access.bytes = std::min(access.bytes, region->span.bytes - access.offset());
    access.changed = stores(access.kind);
    own.stream_races.begin_command(callback);
    own.stream_races.add(access, usage_of(access));
    return own.uninitialized.before_host_access(access, {}, "a callback");
}

void observe_last_findings() {
    const InsideRuntime inside;
    tools().uninitialized.note_harmless_reads();
}

}  // namespace cuda_emu
