// Passes what observer.h hears to the tools. Only bounds is among the basic checks.
#include "tools.h"

#include "../../channel.h"
#include "../base/library_caller.h"
#include "../base/runtime_lock.h"
#include "../base/sanitizers.h"
#include "../memory/variables.h"
#include "sampling/batches.h"

namespace cuda_emu {
namespace {

// A unit of work is a read that hits the read cache.
constexpr std::uint64_t kWorkOfAccess = 4;
constexpr std::uint64_t kWorkOfLaunch = 64;

void cache_read(Tools& own, const Access& access, const Span& owned) {
    const Span page = page_at(owned, owned.offset_of(access.address));
    if (!page.holds(access.address, access.bytes)) return;
    CachedRead& cached = cached_read_at(access.code, access.address);
    cached.code = access.code;
    cached.generation = read_cache_generation;
    cached.page = page.begin;
    cached.end = page.bytes - access.bytes + 1;
    cached.odd_bits = 0;
    cached.races.instruction = nullptr;
    cached.read_bytes = nullptr;
    if (access.region == nullptr) return;
    open(*access.region, page);
    if (is_seen_by_streams(*access.region))
        cached.read_bytes = own.stream_races.bytes_for(access, Usage::read);
    cached.odd_bits = access.bytes - 1;
    if (access.region->tainted_pages > 0 || !own.races.prepare_cached_read(access, cached.races))
        cached.code = nullptr;
}

void check_access(Tools& own, Worker& worker, Access& access) {
    own.work += kWorkOfAccess;
    const Span owned = own.bounds.check(worker, access);
    if (!own.all) return;
    own.watched.add(access.code, worker.serial);
    if (access.region != nullptr) {
        own.uninitialized.before_access(worker, access);
        own.races.before_access(worker, access);
        if (own.uninitialized.follows(worker)) ++own.resets;
        update_round(own);
        if (!stores(access.kind) && is_seen_by_streams(*access.region))
            own.stream_races.add(access, usage_of(access));
    }
    if (access.kind == AccessKind::read && !own.profiles && !own.uninitialized.follows(worker))
        cache_read(own, access, owned);
}

void forget_owners() {
    Bounds::forget();
    ++tools().resets;
    update_round(tools());
}

void begin_counting(Tools& own, const Grid& grid) {
    own.work = kWorkOfLaunch;
    own.has_skipped = own.is_cooperative = false;
    own.sampling.begin_kernel(grid, own.profiles);
    if (own.profiles) own.profile.begin_kernel(grid);
}

void end_counting(Tools& own, bool has_failed) {
    own.profile.end_kernel(has_failed);
    own.sampling.end_kernel(work_so_far(own));
    own.sampling.known().blocks_meet |= own.races.have_blocks_met();
}

void report_kernel_findings(Tools& own, bool has_failed = false) {
    own.uninitialized.end_kernel(own.races.end_kernel(), has_failed);
}

}  // namespace

Tools::Tools() {
    if (all || sanitizer != nullptr || settings().checks == Checks::basic) return;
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
    own.work += worker.thread_count;
    own.checks_block = own.all;
    if (!own.all) return;
    own.races.begin_block(worker);
    own.uninitialized.begin_sampled_block(own.is_cooperative);
    update_round(own);
}

Counters take_counters() {
    const RuntimeLock locked;
    tools().wants_profile = tools().profiles = true;
    return tools().profile.take_recent();
}

Profile& program_profile() { return tools().profile; }

void observe_unload() {
    tools().profile.look_up_names();
    tools().sampling = {};
    tools().watched = {};
    forget_owners();
}

void observe_command(const std::shared_ptr<const StreamWork>& work) {
    forget_owners();
    tools().command = work.get();
    // A library's kernels and copies here are not those that it has on a GPU.
    tools().profiles = tools().wants_profile && own_library_caller == nullptr;
    if (tools().all) tools().stream_races.begin_command(work);
}

void observe_command_end() {
    tools().unsampled.gather();
    if (tools().all) tools().stream_races.end_command();
}

void observe_transfer(const Access& source, const Access& destination) {
    if (tools().profiles) tools().profile.add_transfer(source, destination, *tools().command);
    if (!tools().all) return;
    tools().uninitialized.before_transfer(source, destination, *tools().command);
    tools().stream_races.before_transfer(source, destination);
}

void observe_operand(const Access& access, const Operand& operand) {
    if (!tools().all) return;
    tools().stream_races.add_run(access, usage_of(access), access.span());
    tools().uninitialized.before_operand(access, operand, *tools().command);
}

void observe_routine_end() { tools().uninitialized.end_routine(*tools().command); }

void observe_release(Region& region) {
    if (tools().all) tools().stream_races.before_release(region);
}

void observe_kernel(const Worker& worker) {
    Tools& own = tools();
    own.lacks_ancestors = false;
    begin_counting(own, *worker.grid);
    own.uninitialized.begin_kernel(*worker.grid);
    if (own.all) own.races.begin_kernel(worker);
}

std::shared_ptr<const ChildLaunch> observe_launch(const Worker& worker, const ChildStream& route) {
    Tools& own = tools();
    if (!own.all) return nullptr;
    auto origin = std::make_shared<ChildLaunch>();
    origin->route = route;
    origin->follows_all = route.is_tail && own.races.order.launch_tree.is_at_top();
    if (own.checks_block) {
        own.races.order.launch(worker.running, *origin);
        update_round(own);
    }
    return origin;
}

void observe_child(const Worker& worker) {
    Tools& own = tools();
    end_counting(own, false);
    own.unsampled.gather();
    forget_owners();
    begin_counting(own, *worker.grid);
    if (!own.all) return;
    if (!worker.grid->origin->follows_all && !own.lacks_ancestors)
        return own.races.begin_child(worker);
    report_kernel_findings(own);
    own.races.begin_kernel(worker);
}

void observe_block(const Worker& worker) {
    Tools& own = tools();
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

void observe_block_resumed(const Worker& worker, const std::vector<Region*>& shared) {
    Tools& own = tools();
    observe_block(worker);
    if (own.profiles) own.profile.requests.restore_paths(worker);
    own.uninitialized.resume_block(worker);
    if (!own.checks_block) return;
    if (worker.awaits == Awaits::other_blocks) own.races.order.resume_block();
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
void observe_kernel_resumed(const Worker& worker, const std::vector<Region*>& shared) {
    Tools& own = tools();
    own.work = kWorkOfLaunch;
    own.has_skipped = true;
    own.lacks_ancestors = worker.grid->depth > 0;
    own.checks_block = own.is_cooperative = false;
    own.sampling.begin_kernel(*worker.grid, own.profiles);
    if (own.profiles) own.profile.resume_kernel(*worker.grid);
    if (own.all) own.races.begin_kernel(worker);
    observe_block_resumed(worker, shared);
    if (own.checks_block) own.races.join_block(worker);
}

// To the race check, what follows is another launch.
void observe_grid_barrier(const Worker& worker) {
    Tools& own = tools();
    if (!own.all) return;
    own.work += own.races.count_reads();
    own.uninitialized.excuse_races(own.races.end_kernel());
    own.races.begin_kernel(worker);
}

void observe_kernel_end(bool has_failed) {
    Tools& own = tools();
    end_counting(own, has_failed);
    if (own.all) report_kernel_findings(own, has_failed);
}

void observe_access(Worker& worker, Access& access) {
    Tools& own = tools();
    if (worker.batch.check_level != CheckLevel::full && own.all &&
        !own.watched.is_enough_for(access.code, worker.serial))
        single_out(own, worker, access.code);
    if (worker.batch.check_level == CheckLevel::full) {
        check_access(own, worker, access);
    } else {
        own.unsampled.before_access(worker, access);
    }
    if (own.profiles && access.region != nullptr && access.region->space != Space::constant &&
        access.code != worker.texel_code)
        own.profile.requests.add(worker, access);
}

void observe_store(const Worker& worker, const Access& access) {
    Tools& own = tools();
    if (!own.checks_block) return own.unsampled.after_store(worker, access);
    own.uninitialized.after_store(worker, access);
    if (is_seen_by_streams(*access.region)) own.stream_races.add(access, usage_of(access));
    own.races.after_store(worker, access);
    update_round(own);
}

void observe_mark(Worker& worker, ControlFlowMark mark, const void* code) {
    Tools& own = tools();
    if (worker.batch.check_level == CheckLevel::full && mark == ControlFlowMark::iteration)
        ++own.work;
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
    if (own.all) {
        own.races.barrier();
        update_round(own);
    }
    own.work += worker.thread_count / 2;
    leave_if_spent(own, worker);
}

void observe_warp_sync(unsigned warp, unsigned lanes, bool is_shuffle) {
    if (!tools().checks_block) return;
    tools().races.order.warp_sync(warp, lanes, is_shuffle);
    update_round(tools());
}

void observe_tile_sync(unsigned first_warp, unsigned end_warp) {
    if (!tools().checks_block) return;
    tools().races.order.tile_sync(first_warp, end_warp);
    update_round(tools());
}

void observe_named_arrival(unsigned id, unsigned warp) {
    if (!tools().checks_block) return;
    tools().races.order.arrive(id, warp);
    update_round(tools());
}

void observe_named_barrier(const Worker& worker, unsigned id, unsigned waiting_warps) {
    if (tools().profiles) tools().profile.barrier(worker.threads[worker.running].site);
    if (!tools().checks_block) return;
    tools().races.order.release(id, waiting_warps);
    update_round(tools());
}

void observe_exchange(const Worker& worker, unsigned warp, unsigned lanes) {
    tools().uninitialized.exchange(worker, warp, lanes);
}

void observe_tile_exchange(const Worker& worker, unsigned first_thread, unsigned size) {
    tools().uninitialized.exchange_in_tile(worker, first_thread, size);
}

void observe_print(const Worker& worker) { tools().uninitialized.before_print(worker); }

void observe_poll(const Worker& worker) {
    if (worker.batch.check_level == CheckLevel::full) tools().races.begin_poll(worker);
}

void observe_fence(unsigned thread, bool beyond_block) {
    if (beyond_block) tools().stream_races.fence();
    if (!tools().checks_block) return;
    tools().races.order.fence(thread, beyond_block);
    update_round(tools());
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
