#include "uninitialized.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "../../../include/cuda_emu/library.h"
#include "../../base/source_lines.h"
#include "../../execute/range_cache.h"
#include "../../memory/address_text.h"
#include "uninitialized/tainted_bytes.h"

namespace cuda_emu {
namespace {

// A kernel's unsampled blocks are followed for about this many accesses, and each launch adds a
// few. Without a limit, a benchmark on empty buffers would be slower than the full checks.
constexpr std::uint64_t kMostUnsampledWork = std::uint64_t{1} << 18U;
constexpr std::uint64_t kUnsampledWorkOfLaunch = 512;

bool is_unsampled(const Worker& worker) { return worker.batch.check_level != CheckLevel::full; }

bool is_hosts(const Access& access) {
    return access.region == nullptr || access.region->space == Space::pinned;
}

// Calls visit(span) for each whole element of a routine's output.
template <typename Visit>
void for_each_element(const Access& access, std::size_t bytes, const Visit& visit) {
    for (std::size_t done = 0; done + bytes <= access.bytes; done += bytes)
        visit(Span{access.address + done, bytes});
}

// In the first or the last bytes, since the element may be a complex number.
bool has_nan(const Span& element) {
    const std::size_t bytes = std::min(element.bytes, sizeof(double));
    return resembles_poison(value_at(element.begin, bytes), bytes) ||
           resembles_poison(value_at(element.end() - bytes, bytes), bytes);
}

}  // namespace

void UninitializedCheck::begin_kernel(const Grid& grid) {
    grid_ = &grid;
    const auto known = work_by_kernel_.find(grid.function);
    if (known == work_by_kernel_.end()) return;
    const std::uint64_t work = std::min(known->second, kMostUnsampledWork);
    launch_.work = work - std::min(work, kUnsampledWorkOfLaunch);
}

void UninitializedCheck::begin_following(const Worker& worker) {
    // In an unsampled block, the threads that have had their turn are taken to have stored.
    BlockStores so_far = {{}, worker.running != worker.first_thread};
    if (!is_unsampled(worker)) so_far = stores_;
    followed_[worker.number] = std::make_unique<BlockTaint>(unset_, reads_, worker, so_far);
    has_side_effects = launch_.has_followed = true;
    flush_range_cache();
}

void UninitializedCheck::end_following(std::unique_ptr<BlockTaint>& block) {
    block->take_shared_taint();
    skipped_.end_block(*block, *grid_);
    block.reset();
}

void UninitializedCheck::begin_sampled_block(bool takes_turns) {
    stores_ = {};
    if (!takes_turns) UnsetBytes::begin_block();
}

void UninitializedCheck::end_last_block(const Worker& worker) {
    if (!follows(worker)) return;
    const std::lock_guard lock(mutex_);
    end_following(followed_[worker.number]);
}

void UninitializedCheck::suspend_block(const Worker& worker) {
    if (!follows(worker)) return;
    followed_[worker.number]->take_shared_taint();
    suspended_[worker.block] = std::move(followed_[worker.number]);
}

void UninitializedCheck::resume_block(const Worker& worker) {
    auto suspended = suspended_.extract(worker.block);
    if (suspended.empty()) return;
    suspended.mapped()->put_back_shared_taint();
    followed_[worker.number] = std::move(suspended.mapped());
    flush_range_cache();
}

void UninitializedCheck::look_closer(const Worker& worker, const Access& access) {
    Region& region = *access.region;
    const bool may_follow = !is_unsampled(worker) || launch_.work < kMostUnsampledWork;
    if (!may_follow && !follows(worker) && !is_atomic(access.kind)) return;
    const std::lock_guard lock(mutex_);
    // In a pool, the change may be another worker's, of which this check has yet to hear.
    if (!worker.is_in_pool) clear_stale_taint(region, access.span());
    if (is_unsampled(worker)) {
        if (follows(worker) || uses_value(access.kind)) launch_.work = launch_.work + 1;
        if (region.space == Space::shared) region.has_unseen_stores = true;
    }
    if (!follows(worker)) {
        if (!may_follow || !uses_value(access.kind)) return;
        if (taint_of(region, access.span()) == kNoCause && !reads_unset(unset_, access)) return;
        begin_following(worker);
    }
    followed_[worker.number]->before_access(worker, access);
}

void UninitializedCheck::follow_store(const Worker& worker, const Access& access) {
    const std::lock_guard lock(mutex_);
    if (follows(worker)) return followed_[worker.number]->after_store(worker, access);
    (uses_value(access.kind) ? keep_taint : clear_taint)(*access.region, access.span());
}

bool UninitializedCheck::is_unset(const Access& access) {
    const std::lock_guard lock(mutex_);
    return reads_unset(unset_, access);
}

void UninitializedCheck::mark_stored(const Access& access) {
    std::unique_lock lock(mutex_, std::defer_lock);
    if (access.region->space != Space::shared) lock.lock();
    unset_.mark_stored(access);
}

Span UninitializedCheck::part_to_cache(const Worker& worker, const Access& access,
                                       const Span& range) {
    if (follows(worker)) return {};
    Region& region = *access.region;
    const bool reads = !stores(access.kind);
    if (region.space == Space::shared || (reads && launch_.work >= kMostUnsampledWork))
        return range;
    Span part = reads ? part_without_poison(region, range, access.address) : range;
    if (region.tainted_pages > 0 && part.holds(access.address)) {
        const std::lock_guard lock(mutex_);
        part = part_without_taint(region, part, access.address);
    }
    if (reads && part.bytes < range.bytes) launch_.work = launch_.work + 1;
    return part;
}

void UninitializedCheck::barrier(const Worker& worker) {
    if (follows(worker)) followed_[worker.number]->barrier(worker);
}

void UninitializedCheck::exchange(const Worker& worker, unsigned warp, unsigned lanes) {
    if (!follows(worker)) return;
    std::vector<unsigned> members;
    for_each_lane(lanes, [&](unsigned lane) { members.push_back(warp * kWarpLanes + lane); });
    const std::lock_guard lock(mutex_);
    followed_[worker.number]->exchange(worker, members, warp * kWarpLanes,
                                       worker.threads[members[0]].exchange);
}

void UninitializedCheck::exchange_in_tile(const Worker& worker, unsigned first, unsigned size) {
    if (!follows(worker)) return;
    std::vector<unsigned> members(size);
    std::iota(members.begin(), members.end(), first);
    const std::lock_guard lock(mutex_);
    followed_[worker.number]->exchange(worker, members, first, Exchange::shuffle);
}

void UninitializedCheck::before_print(const Worker& worker) {
    if (!follows(worker)) return;
    const Cause cause = followed_[worker.number]->cause_at_hand(worker.running);
    const std::lock_guard lock(mutex_);
    if (cause != kNoCause) launch_.printed.insert(cause);
}

void UninitializedCheck::end_kernel(const std::set<const void*>& racing_code, bool has_failed) {
    reads_.end_kernel(racing_code);
    for (std::unique_ptr<BlockTaint>& block : followed_) {
        if (!block) continue;
        const Cause cause = block->cause_at_hand(block->latest_thread());
        if (has_failed && cause != kNoCause) reads_.blame(cause, "the kernel then fails");
        end_following(block);
    }
    suspended_.clear();
    const Launch launch = std::exchange(launch_, {});
    if (launch.work > 0) work_by_kernel_[grid_->function] = launch.work;
    for (const Cause cause : launch.printed)
        reads_.blame(cause, "a value that may depend on it is printed");
    skipped_.end_kernel(*grid_, launch.has_output);
    if (launch.has_followed) change_host_watch();
}

// `fate` is what happens to the bytes, as in "is copied to the host".
void UninitializedCheck::blame_taint(const Access& access, const std::string& fate) {
    std::set<Cause> causes;
    for (const TaintedRun& run : tainted_runs(*access.region, access.span()))
        causes.insert(run.cause);
    for (const Cause cause : causes) reads_.blame(cause, "a value that may depend on it " + fate);
    if (const Cause cause = access.region->skipped_store; cause != kNoCause)
        reads_.blame(cause, "that value may decide whether it stores to memory that " + fate);
}

void UninitializedCheck::report_copy_of_unset(const Access& source, const char* word,
                                              const StreamWork& work) {
    if (source.region->deciding_read == kNoCause) return note_copy_of_unset(source, word, work);
    reads_.blame(
        source.region->deciding_read,
        "that value may decide whether it stores to memory that is copied to the host at " +
            line_of(work.call));
}

void UninitializedCheck::before_transfer(const Access& source, const Access& destination,
                                         const StreamWork& work) {
    std::vector<TaintedRun> runs;
    if (source.region != nullptr && is_hosts(destination)) {
        if (source.region->has_taint())
            blame_taint(source, "is copied to the host at " + line_of(work.call));
        if (const char* word = unset_.find(*source.region, source.span()))
            report_copy_of_unset(source, word, work);
    } else if (source.region != nullptr) {
        runs = tainted_runs(*source.region, source.span());
    }
    if (destination.region == nullptr) return;

    Region& region = *destination.region;
    unset_.before_transfer(source, destination);
    const bool passes_on = source.region != nullptr && !is_hosts(destination);
    const Cause skipped = passes_on ? Cause{source.region->skipped_store} : kNoCause;
    skipped_.after_write(region);
    region.skipped_store = skipped;
    clear_taint(region, destination.span());
    for (const TaintedRun& run : runs) {
        char* begin = destination.address + source.span().offset_of(run.span.begin);
        set_taint(region, {begin, run.span.bytes}, run.cause, run.span.begin);
    }
    if (region.host_may_touch() && region.has_taint()) change_host_watch();
}

void UninitializedCheck::before_operand(const Access& access, const Operand& operand,
                                        const StreamWork& work) {
    Region& region = *access.region;
    if (stores(access.kind)) {
        routine_.outputs.emplace_back(access, operand.element_bytes);
        return;
    }
    if (routine_.cause == kNoCause) routine_.cause = taint_of(region, access.span());
    if (routine_.cause != kNoCause) return;
    const char* first = nullptr;
    for_each_element(access, operand.element_bytes, [&](const Span& element) {
        if (first == nullptr && may_be_uninitialized(element.begin, element.bytes) &&
            unset_.holds(region, element))
            first = element.begin;
    });
    if (first == nullptr) return;
    routine_.cause = reads_.add(
        work.call, region,
        format("%s reads %s as its argument %s", work.name,
               element_text(first, operand.element_bytes, region).c_str(), operand.name),
        operand.flow == Flow::input
            ? "Copy the values there first, and check the sizes and the leading dimension."
            : "The call also uses what the result holds before: set that first, or where there is "
              "a beta, make it 0.");
}

// Where poison has spread as NaN, it shows which elements are spoiled. Otherwise all may be.
void UninitializedCheck::end_routine(const StreamWork& work) {
    const Routine routine = std::exchange(routine_, {});
    bool shows = false;
    for (const auto& [output, element_bytes] : routine.outputs) {
        unset_.mark(*output.region, output.span());
        clear_taint(*output.region, output.span());
        skipped_.after_write(*output.region);
        if (routine.cause == kNoCause) continue;
        for_each_element(output, element_bytes, [&, region = output.region](const Span& element) {
            if (!has_nan(element)) return;
            set_taint(*region, element, routine.cause, element.begin);
            shows = true;
        });
    }
    if (routine.cause == kNoCause) return;
    if (routine.outputs.empty()) {
        reads_.blame(routine.cause, format("%s gives the host a value that may depend on it at %s",
                                           work.name, line_of(work.call).c_str()));
    }
    for (const auto& [output, element_bytes] : routine.outputs) {
        if (!shows) set_taint(*output.region, output.span(), routine.cause, output.address);
    }
    change_host_watch();
}

Span UninitializedCheck::before_host_access(const Access& access, const Span& harmless,
                                            const char* who) {
    Region& region = *access.region;
    if (!region.has_taint() || !region.span.holds(access.address, access.bytes)) return harmless;
    if (!uses_value(access.kind)) {
        clear_taint(region, access.span());
        skipped_.after_write(region);
    } else if (region.skipped_store != kNoCause || taint_of(region, access.span()) != kNoCause) {
        blame_taint(access,
                    format("is read by %s at %s", who, running_line_of(access.code).c_str()));
        // One report is enough, and each look costs as much as thousands of reads.
        clear_taint(region, page_at(region.span, access.offset()));
        region.skipped_store = kNoCause;
    }
    if (!harmless.holds(access.address)) return harmless;
    return part_without_taint(region, harmless, access.address);
}

}  // namespace cuda_emu
