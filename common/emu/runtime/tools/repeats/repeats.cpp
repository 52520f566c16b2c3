#include "repeats.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "../../base/system.h"
#include "../../memory/variables.h"

namespace cuda_emu {
namespace {

constexpr std::size_t kMostRecords = 256;
constexpr std::size_t kMostParts = 1024;
// A launch with less work is quicker to run than to compare.
constexpr std::uint64_t kLeastWork = std::uint64_t{1} << 15U;
// A record is first good for this many launches, and then for this many times more.
constexpr std::uint64_t kLaunchesOfRecord = 32;

bool is_plain_data(const Region& region) {
    return !region.has_taint() && region.deciding_read == kNoCause;
}

// Calls `visit` with the live regions that the words of `bytes` point to, some more than once.
template <typename Visit>
void for_each_pointee(const std::string& bytes, const Visit& visit) {
    constexpr unsigned kAddressBits = 56;
    Span known;
    for (std::size_t at = 0; at + sizeof(void*) <= bytes.size(); at += sizeof(void*)) {
        const void* word = nullptr;
        std::memcpy(static_cast<void*>(&word), &bytes[at], sizeof word);
        if (reinterpret_cast<std::uintptr_t>(word) >> kAddressBits != 0 || known.holds(word))
            continue;
        known = surroundings_of(word);
        if (Region* region = find_region(word); region != nullptr && !region->freed) visit(region);
    }
}

template <typename... Values>
std::string bytes_of(const Values&... values) {
    std::string bytes;
    (bytes.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
    return bytes;
}

}  // namespace

bool Repeats::Part::is_alive() const {
    return find_region(address) == region && region->serial == serial && !region->freed;
}

void Repeats::Record::drop_result() {
    price = has_result && reuses > 0 ? 1 : price * 4;
    stands_for = 1;
    for (Part& part : parts) part.before = part.after = nullptr;
    has_result = false;
    outcome = {};
    work_since_try = 0;
}

bool Repeats::Record::has_part(const Region* region) const {
    return std::any_of(parts.begin(), parts.end(),
                       [&](const Part& part) { return part.region == region; });
}

void Repeats::Record::add_part(Region* region) {
    if (has_part(region)) return;
    parts.push_back({region, region->span.begin, region->serial, 0, nullptr, nullptr});
    bytes += region->span.bytes;
}

bool Repeats::Record::is_quicker_than_running() const {
    return is_worth_snapshot(bytes, work) && parts.size() <= kMostParts;
}

bool Repeats::Record::may_be_reused() const {
    return has_result && (outcome.is_checked_enough || reuses + 1 < stands_for);
}

bool Repeats::Record::is_due() const { return has_result || work_since_try / price >= bytes; }

bool Repeats::Record::has_its_inputs() {
    return std::all_of(parts.begin(), parts.end(), [](const Part& part) {
        return is_plain_data(*part.region) && part.region->times_unset == part.times_unset &&
               is_equal(*part.region, part.before);
    });
}

// With a second stream, more of a launch's accesses have a footprint.
std::string Repeats::key_of(const Grid& grid) const {
    return bytes_of(grid.body, grid.blocks, grid.threads, grid.dynamic_shared_bytes,
                    grid.most_shared_bytes, grid.device, grid.is_cooperative, is_profiled_,
                    timelines_made > 1) +
           grid.arguments;
}

const LaunchOutcome* Repeats::begin_launch(const Grid& grid, bool is_profiled) {
    is_profiled_ = is_profiled;
    const auto found = records_.empty() ? records_.end() : records_.find(key_of(grid));
    if (found != records_.end() && with_findings_.count(grid.body) == 0) {
        Record& record = found->second;
        record.last_use = ++launches_;
        show_device_values(grid.device);
        if (record.has_result && !record.has_its_inputs()) {
            record.drop_result();
        } else if (record.may_be_reused()) {
            ++record.reuses;
            for (const Part& part : record.parts) {
                if (part.after != part.before) restore(*part.region, part.after);
            }
            return &record.outcome;
        } else if (record.is_due()) {
            begin_recording(record, grid);
        }
    }
    grid_ = &grid;
    findings_before_ = count_findings();
    used_regions().clear();
    return nullptr;
}

// An access can lack a hook, as does g++'s read of a struct that is passed by value. So the parts
// also get all that the kernel could reach: the variables, and what any pointer leads to.
void Repeats::begin_recording(Record& record, const Grid& grid) {
    const auto add = [&](Region* region) {
        if (record.is_quicker_than_running()) record.add_part(region);
    };
    if (!record.has_result) {
        for (Region* variable : changeable_variables()) add(variable);
        for_each_pointee(grid.arguments, add);
    }
    // NOLINTNEXTLINE(modernize-loop-convert): they grow meanwhile
    for (std::size_t i = 0; i < record.parts.size(); ++i) {
        Part& part = record.parts[i];
        if (!record.has_result && (!record.is_quicker_than_running() ||
                                   !is_plain_data(*part.region) || !make_room(2 * record.bytes)))
            return record.drop_result();
        part.times_unset = part.region->times_unset;
        const Snapshot before = part.before = take_snapshot(*part.region, part.before);
        if (!record.has_result) for_each_pointee(*before, add);
    }
    record.stands_for *= kLaunchesOfRecord;
    running_ = &record;
}

// Another host thread may write to managed or pinned memory at any time. So a change there need not
// be the kernel's, and to restore it could undo that thread's.
bool Repeats::finish_recording(Record& record) {
    const auto is_part = [&](const Region* region) { return record.has_part(region); };
    if (!std::all_of(used_regions().begin(), used_regions().end(), is_part)) return false;
    for (Part& part : record.parts) {
        if (part.region->host_may_touch() && !is_equal(*part.region, part.before)) return false;
        part.after = part.region->host_may_touch()
                         ? part.before
                         : take_snapshot(*part.region, part.after ? part.after : part.before);
    }
    return true;
}

void Repeats::end_launch(LaunchOutcome outcome) {
    // Sampling may find more of the same in any later launch.
    if (count_findings() != findings_before_) with_findings_.insert(grid_->body);
    const bool is_sure = !has_side_effects && with_findings_.count(grid_->body) == 0;
    Record* record = std::exchange(running_, nullptr);
    const bool is_worth_it = is_sure && outcome.work >= kLeastWork;
    if (record != nullptr && is_worth_it && finish_recording(*record)) {
        // Only sampled blocks have these, and the recording has sampled for many launches.
        for (const auto& footprint : outcome.footprints) {
            if (outcome.is_sampled && !needs_whole_footprint(footprint->region()))
                footprint->thin_out(record->stands_for);
        }
        record->has_result = true;
        record->reuses = 0;
        record->outcome = std::move(outcome);
    } else {
        if (record != nullptr) record->drop_result();
        if (is_worth_it) {
            learn_regions(outcome.work);
        } else if (!is_sure && !records_.empty()) {
            records_.erase(key_of(*grid_));
        }
    }
    grid_ = nullptr;
}

void Repeats::learn_regions(std::uint64_t work) {
    const std::set<Region*> regions(used_regions().begin(), used_regions().end());
    if (regions.size() > kMostParts) return;
    Record& record = records_[key_of(*grid_)];
    record.parts.clear();
    record.bytes = 0;
    for (Region* region : regions) record.add_part(region);
    record.work = work;
    record.last_use = ++launches_;
    record.work_since_try += work;
    if (records_.size() > kMostRecords) {
        records_.erase(std::min_element(records_.begin(), records_.end(), [](auto& a, auto& b) {
            return a.second.last_use < b.second.last_use;
        }));
    }
}

// The snapshots get a share of the memory. Those that were used longest ago make way.
bool Repeats::make_room(std::size_t bytes) {
    std::multimap<std::uint64_t, Record*> by_use;
    std::size_t held = 0;
    for (auto& [key, record] : records_) {
        if (!record.has_result) continue;
        by_use.insert({record.last_use, &record});
        held += 2 * record.bytes;
    }
    const std::size_t most = (spare_bytes() + held / 2) / 3;
    if (bytes > most) return false;
    for (auto next = by_use.begin(); held + bytes > most; ++next) {
        held -= 2 * next->second->bytes;
        next->second->drop_result();
    }
    return true;
}

void Repeats::forget() {
    records_.clear();
    running_ = nullptr;
}

void Repeats::forget_released() {
    if (records_.empty() || std::exchange(releases_, count_releases()) == count_releases()) return;
    for (auto next = records_.begin(); next != records_.end();) {
        const std::vector<Part>& parts = next->second.parts;
        const bool is_whole = std::all_of(parts.begin(), parts.end(),
                                          [](const Part& part) { return part.is_alive(); });
        next = is_whole ? std::next(next) : records_.erase(next);
    }
}

}  // namespace cuda_emu
