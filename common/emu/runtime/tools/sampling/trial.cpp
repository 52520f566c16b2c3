#include "trial.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "../../base/system.h"
#include "../../execute/range_cache.h"
#include "../../execute/thread_pool.h"

namespace cuda_emu {
namespace {

bool is_output(const Region& region) { return region.trial_shadows != nullptr; }

__attribute__((noinline)) void cache_input_read(Checker& checker, const Access& access,
                                                const Span& owned) {
    Span span = span_to_cache(access, owned);
    open(*access.region, span);
    span = part_without_poison(*access.region, span, access.address);
    if (!span.holds(access.address)) return;
    cache_range(
        access, owned, span,
        checker.footprints.bits_for(access, Usage::read, unit_shift_of(access.bytes), span));
}

// Until the next barrier.
bool cache_shared_read(const Worker& worker, const Access& access) {
    const Span& variable = access.region->span;
    if (worker.pipeline.is_used() || access.bytes < kPoisonBytes ||
        find_poison_word(variable) != nullptr)
        return false;
    cache_range(access, variable, variable, {});
    return true;
}

}  // namespace

// The order of atomics would show in the result. And to put back memory that the host can reach
// could undo a store of one of its threads.
bool Trial::begin(const Checker& first, std::uint64_t work) {
    if (first.races.has_conflicts()) return false;
    std::set<Region*> stored_to;
    for (const auto& footprint : first.footprints.used()) {
        const Usage usage = footprint->usage();
        if (usage == Usage::read) continue;
        if (!writes_plainly(usage) || footprint->region().host_may_touch()) return false;
        stored_to.insert(&footprint->region());
    }
    std::size_t bytes = 0;
    for (const Region* region : stored_to) bytes += region->span.bytes;
    if (!is_worth_snapshot(bytes, work) || bytes > spare_bytes() / 8) return false;

    for (Region* region : stored_to) {
        outputs_.push_back({region, take_snapshot(*region, nullptr)});
        region->trial_shadows = std::make_unique<Shadow[]>(checkers_.size());
    }
    // A kernel may have copied padding into them since they were last searched.
    for (Region* region : used_regions()) {
        if (!region->pages_without_poison.empty()) region->forget_pages_without_poison();
    }
    has_pure_phases_ = !first.races.has_mixed_phase();
    has_begun_.assign(checkers_.size(), 0);
    return true;
}

void Trial::begin_block(Worker& worker) {
    std::unique_ptr<Checker>& checker = checkers_[worker.number];
    if (!checker) checker = std::make_unique<Checker>(worker.number + 1);
    if (has_begun_[worker.number] == 0) {
        has_begun_[worker.number] = 1;
        checker->races.begin_kernel(worker);
    }
    worker.checker = checker.get();
    end_phase();
    checker->races.begin_block(worker);
    checker->update_reads();
    UnsetBytes::begin_block();
}

void Trial::end_phase() const {
    if (has_pure_phases_) forget_ranges_of_shared_memory();
}

bool Trial::may_go_unheard(const Worker& worker, const Access& access) {
    WatchedCode& watched = watched_[worker.number];
    watched.add(access.code, worker.serial);
    return watched.has_second_block(access.code);
}

void Trial::before_access(Worker& worker, Access& access) {
    Checker& checker = *worker.checker;
    const Span owned = checker.bounds.check(worker, access);
    if (const Region* region = access.region) {
        const bool is_shared = region->space == Space::shared;
        const bool is_input = !is_shared && !is_output(*region);
        if ((!is_shared && !is_plain(access.kind)) || (is_input && stores(access.kind)) ||
            region->space == Space::heap || uninitialized_.would_follow(access))
            give_up_trial(worker);
        if (is_input) {
            checker.footprints.add(access, Usage::read);
            if (may_go_unheard(worker, access)) cache_input_read(checker, access, owned);
            return;
        }
        checker.before_access(worker, access);
        if (checker.races.has_conflicts()) give_up_trial(worker);
        if (is_shared && has_pure_phases_) {
            if (checker.races.has_mixed_phase()) give_up_trial(worker);
            if (access.kind == AccessKind::read && may_go_unheard(worker, access) &&
                cache_shared_read(worker, access))
                return;
        }
    }
    if (access.kind == AccessKind::read) checker.cache_read(worker, access, owned);
}

void Trial::after_store(Worker& worker, const Access& access) {
    uninitialized_.after_store_on_trial(access);
    worker.checker->after_store(worker, access);
    if (worker.checker->races.has_conflicts()) give_up_trial(worker);
}

// Whether one has written a byte that another has used.
bool Trial::have_checkers_met(const Checker& first) const {
    struct Page {
        ByteSet used;
        ByteSet written;
    };
    std::map<const char*, Page> earlier;
    bool have_met = false;
    const auto for_each_page_of = [](const Checker& checker, const auto& visit) {
        for (const auto& footprint : checker.footprints.used()) {
            if (!is_output(footprint->region())) continue;
            footprint->for_each_page([&](std::size_t offset, const ByteSet& bytes) {
                visit(footprint->region().span.begin + offset, writes(footprint->usage()), bytes);
            });
        }
    };
    const auto compare = [&](const char* start, bool is_write, const ByteSet& bytes) {
        const auto page = earlier.find(start);
        if (page == earlier.end()) return;
        have_met |= (is_write ? page->second.used : page->second.written).overlap(bytes).bytes > 0;
    };
    const auto add = [&](const char* start, bool is_write, const ByteSet& bytes) {
        Page& page = earlier[start];
        page.used.add(bytes);
        if (is_write) page.written.add(bytes);
    };
    for_each_page_of(first, add);
    for (const auto& checker : checkers_) {
        if (!checker) continue;
        for_each_page_of(*checker, compare);
        for_each_page_of(*checker, add);
    }
    return have_met;
}

bool Trial::end(const Checker& first, bool is_complete) {
    const bool holds = is_complete && !have_checkers_met(first);
    for (const Output& output : std::exchange(outputs_, {})) {
        output.region->trial_shadows.reset();
        if (!holds) restore(*output.region, output.before);
    }
    for (const auto& checker : checkers_) {
        if (!checker) continue;
        checker->races.free_memory();
        if (!holds) checker->footprints.begin_anew();
    }
    return holds;
}

}  // namespace cuda_emu
