#include "stream_races.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "../../base/findings.h"
#include "../../base/system.h"
#include "../../memory/address_text.h"

namespace cuda_emu {
namespace {

// Past this, a kernel's further instructions on one page count as the last of these.
constexpr int kMostInstructions = 8;
// Any number of streams may read one page with no order between them. The oldest reads are
// forgotten.
constexpr std::ptrdiff_t kMostSharers = 128;
constexpr std::uint64_t kUsesBetweenLooks = 8192;
constexpr std::size_t kLeastSpareBytes = std::size_t{32} << 20U;

constexpr const char* kOrderStreams =
    "Use one stream for both, or record an event after the first with cudaEventRecord and call "
    "cudaStreamWaitEvent before the second, or call cudaStreamSynchronize between them.";
constexpr const char* kOrderNodes =
    "Make the second node depend on the first. In a capture, use one stream for both, or "
    "cudaEventRecord and cudaStreamWaitEvent.";

template <typename Item, typename Test>
void erase_where(std::vector<Item>& items, const Test& test) {
    items.erase(std::remove_if(items.begin(), items.end(), test), items.end());
}

// Callbacks are host code, and may well keep each other apart with a mutex.
bool is_callback(const StreamAccess& use) { return use.code != nullptr && !use.work->is_kernel; }

bool collide(const StreamAccess& a, const StreamAccess& b) {
    if (a.copy != b.copy || (is_callback(a) && is_callback(b))) return false;
    if (a.usage == Usage::poll || b.usage == Usage::poll) return false;
    if (a.usage == b.usage) return writes_plainly(a.usage);
    const auto serves_atomic = [](const StreamAccess& read, const StreamAccess& atomic) {
        return read.usage == Usage::read && atomic.usage == Usage::atomic &&
               (read.is_near_atomic || read.work->name == atomic.work->name);
    };
    return !serves_atomic(a, b) && !serves_atomic(b, a);
}

// Whether whatever collides with the earlier use would collide with the later one too.
bool replaces(const StreamAccess& later, const StreamAccess& earlier) {
    if (later.copy != earlier.copy) return false;
    return later.usage == earlier.usage || writes_plainly(later.usage);
}

// The uses of `work` join those of earlier work, less what they make needless.
void keep_fresh_uses(AccessedPage& page, const StreamWork& work) {
    for (const auto& earlier : page.settled) {
        if (!work.comes_after(*earlier->work)) continue;
        for (const auto& use : page.fresh) {
            if (replaces(*use, *earlier)) earlier->bytes.remove(use->bytes);
        }
    }
    for (auto& use : page.fresh) page.settled.push_back(std::move(use));
    page.fresh.clear();
    const auto shares = [](const auto& use) { return !writes_plainly(use->usage); };
    std::ptrdiff_t excess =
        std::count_if(page.settled.begin(), page.settled.end(), shares) - kMostSharers;
    erase_where(page.settled, [&](const auto& use) {
        return use->bytes.empty() || (shares(use) && excess-- > 0);
    });
}

void report_unordered(const StreamWork& earlier, const void* earlier_code,
                      const std::string& earlier_deed, const StreamWork& later,
                      const void* later_code, const char* later_verb, std::uint64_t times) {
    const char* caveat = earlier.is_nearly_waited_for
                             ? "A cudaMemcpy from ordinary memory may return just before its last "
                               "bytes arrive, and a non-blocking stream does not wait for it. "
                             : "";
    const bool is_in_one_graph =
        later.timeline->is_branch && later.timeline->creation == earlier.timeline->creation;
    report({kMissingWait,
            !earlier.is_nearly_waited_for,
            {line_of(earlier, earlier_code), line_of(later, later_code)},
            text_of(earlier, earlier_code) + earlier_deed + ", and " + text_of(later, later_code) +
                later_verb + "it, with nothing to order the two " +
                (is_in_one_graph ? "nodes" : "streams"),
            std::string(caveat) + (is_in_one_graph ? kOrderNodes : kOrderStreams),
            times,
            later.is_kernel     ? later.name
            : earlier.is_kernel ? earlier.name
                                : nullptr});
}

}  // namespace

// A callback runs without the runtime lock, so another command may begin before it has ended.
void StreamRaces::begin_command(const std::shared_ptr<const StreamWork>& work) {
    if (work == work_) return;
    end_command();
    if (work_ && work_->is_kernel && !work_->clock.is_done())
        of_kernels_aside_[work_] = {has_fenced_, std::move(heard_)};
    work_ = work;
    auto kept = of_kernels_aside_.extract(work);
    has_fenced_ = kept && kept.mapped().has_fenced;
    heard_.clear();
    if (kept) heard_.swap(kept.mapped().heard);
}

bool StreamRaces::has_room() {
    if (++uses_made_ % kUsesBetweenLooks == 0)
        is_short_of_memory_ = spare_bytes() < kLeastSpareBytes;
    if (is_short_of_memory_)
        note_once(
            "Memory is short, so the check for missing synchronization samples what the streams "
            "use.");
    return !is_short_of_memory_;
}

void StreamRaces::add_user(Region& region) {
    if (!region.users.empty() && region.users.back() == work_) return;
    if (region.birth && !work_->comes_after(*region.birth))
        report_unordered(*region.birth, nullptr, " makes an allocation", *work_, nullptr, " uses ",
                         1);
    // Only when the list would have to grow, so that a long one costs little for each command.
    if (region.users.size() == region.users.capacity()) {
        erase_where(region.users, [&](const auto& user) { return work_->comes_after(*user); });
        region.users.reserve(2 * region.users.size());
    }
    region.users.push_back(work_);
}

StreamAccess* StreamRaces::use_for(const Access& access, Usage usage, std::size_t offset) {
    Region& region = *access.region;
    auto& page = region.wait_shadow.at<AccessedPage>(offset, region.span.bytes);
    int alike = 0;
    for (const auto& use : page.fresh) {
        if (use->usage == usage && (use->code == access.code || ++alike == kMostInstructions))
            return use.get();
    }
    add_user(region);
    if (!has_room()) return nullptr;
    if (page.fresh.empty())
        touched_.push_back({&region, offset - offset % kShadowPageBytes, &page});
    StreamAccess& use = *page.fresh.emplace_back(std::make_unique<StreamAccess>());
    use.work = work_;
    use.code = access.code;
    use.element_bytes = access.code != nullptr ? access.bytes : 0;
    use.copy = region.values.empty() ? 0 : region.device;
    use.usage = usage;
    return &use;
}

void StreamRaces::add(const Access& access, Usage usage) {
    for_each_page(access.offset(), access.bytes, [&](std::size_t offset, std::size_t bytes) {
        if (StreamAccess* use = use_for(access, usage, offset)) use->bytes.add(offset, bytes);
    });
}

void StreamRaces::add_page(const Access& access, Usage usage, std::size_t offset,
                           const ByteSet& bytes) {
    if (StreamAccess* use = use_for(access, usage, offset)) use->bytes.add(bytes);
}

void StreamRaces::before_transfer(const Access& source, const Access& destination) {
    if (source.region != nullptr) add(source, Usage::read);
    if (destination.region != nullptr)
        add(destination, destination.changed ? Usage::write : Usage::rewrite);
}

void StreamRaces::before_release(Region& region) {
    add_user(region);
    for (const auto& user : region.users) {
        if (work_->comes_after(*user)) continue;
        report_unordered(*user, nullptr, " uses " + region.name, *work_, nullptr, " frees ", 1);
    }
}

bool StreamRaces::is_after(const StreamWork& earlier) const {
    return work_->comes_after(earlier) ||
           std::any_of(heard_.begin(), heard_.end(),
                       [&](const auto& heard) { return heard->comes_after(earlier); });
}

// Kernels in two streams can order themselves, through a flag or a lock.
void StreamRaces::find_signals(AccessedPage& page) {
    erase_where(page.settled, [](const auto& use) { return use->work->is_waited_for(); });
    for (const auto& use : page.fresh) {
        use->is_fenced = has_fenced_;
        for (const auto& own : page.fresh) {
            use->is_near_atomic |= own->usage == Usage::atomic || own->usage == Usage::poll;
            if (use->usage == Usage::poll && own->usage == Usage::atomic)
                use->bytes.remove(own->bytes);
        }
        for (const auto& earlier : page.settled) {
            const bool signals = use->usage == Usage::poll
                                     ? writes(earlier->usage)
                                     : use->usage == Usage::atomic && earlier->is_fenced;
            if (signals && !is_after(*earlier->work) &&
                use->bytes.overlap(earlier->bytes).bytes > 0)
                heard_.push_back(earlier->work);
        }
    }
}

// Storing what another stream has just stored is correct, and takes the place of that store.
// Returns the bytes for which there was no such store.
ByteSet StreamRaces::take_over(const AccessedPage& page, const StreamAccess& rewrite) const {
    ByteSet unshared = rewrite.bytes;
    for (const auto& earlier : page.settled) {
        if (!writes_plainly(earlier->usage) || earlier->copy != rewrite.copy ||
            is_after(*earlier->work))
            continue;
        unshared.remove(earlier->bytes);
        earlier->bytes.remove(rewrite.bytes);
    }
    return unshared;
}

void StreamRaces::find_cases(const Touched& touched, const StreamAccess& use,
                             const ByteSet& bytes) {
    for (const auto& earlier : touched.page->settled) {
        if (!collide(use, *earlier) || is_after(*earlier->work)) continue;
        const ByteSet::Overlap overlap = bytes.overlap(earlier->bytes);
        if (overlap.bytes == 0) continue;
        const std::size_t element_bytes = std::max(use.element_bytes, earlier->element_bytes);
        Case& known =
            cases_[{earlier->code, earlier->usage, use.code, use.usage, earlier->work.get()}];
        if (known.times == 0) {
            known.earlier = earlier->work;
            known.element =
                element_text(touched.region->span.begin + touched.offset + overlap.first,
                             element_bytes, *touched.region);
        }
        known.times = element_bytes > 0 ? known.times + (overlap.bytes - 1) / element_bytes + 1 : 1;
    }
}

void StreamRaces::settle(const Touched& touched) {
    AccessedPage& page = *touched.page;
    if (!page.settled.empty()) {
        for (const auto& use : page.fresh) {
            if (use->usage == Usage::rewrite) find_cases(touched, *use, take_over(page, *use));
        }
        for (const auto& use : page.fresh) {
            if (use->usage != Usage::rewrite) find_cases(touched, *use, use->bytes);
        }
    }
    keep_fresh_uses(page, *work_);
    if (touched.region->host_may_touch()) change_host_watch();
}

void StreamRaces::report_cases() {
    for (const auto& [key, known] : std::exchange(cases_, {})) {
        const auto [earlier_code, earlier_usage, code, usage, earlier] = key;
        report_unordered(*earlier, earlier_code, verb_for(earlier_usage) + known.element, *work_,
                         code, verb_for(usage), known.times);
    }
}

void StreamRaces::end_command() {
    for (const Touched& touched : touched_) find_signals(*touched.page);
    for (const Touched& touched : touched_) settle(touched);
    touched_.clear();
    report_cases();
}

}  // namespace cuda_emu
