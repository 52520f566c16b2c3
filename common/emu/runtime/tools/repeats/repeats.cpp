#include "repeats.h"

#include <algorithm>
#include <utility>

#include "../../base/system.h"
#include "../../memory/variables.h"

namespace cuda_emu {
namespace {

constexpr std::size_t kMostRecords = 256;
// A launch with less work, or with less for its memory, is quicker to run than to compare.
constexpr std::uint64_t kLeastWork = std::uint64_t{1} << 15U;
constexpr std::uint64_t kMostBytesForWork = 16;
// A record is first good for this many launches, and then for this many times more.
constexpr std::uint64_t kLaunchesOfRecord = 32;

bool is_plain_data(const Region& region) {
    return !region.has_taint() && region.deciding_read == kNoCause;
}

// With those that its arguments point to, which the C library may write with no hook.
std::vector<Region*> regions_used_by(const Grid& grid) {
    std::vector<Region*> regions = used_regions();
    for (const void* word : grid.argument_words()) {
        Region* region = find_region(word);
        if (region != nullptr && !region->freed) regions.push_back(region);
    }
    std::sort(regions.begin(), regions.end());
    regions.erase(std::unique(regions.begin(), regions.end()), regions.end());
    return regions;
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
        } else if (record.has_result &&
                   (record.outcome.is_checked_enough || record.reuses + 1 < record.stands_for)) {
            ++record.reuses;
            for (const Part& part : record.parts) {
                if (part.after != part.before) restore(*part.region, part.after);
            }
            return &record.outcome;
        } else if (record.has_result || record.work_since_try / record.price >= record.bytes) {
            begin_recording(record);
        }
    }
    grid_ = &grid;
    findings_before_ = count_findings();
    used_regions().clear();
    return nullptr;
}

void Repeats::begin_recording(Record& record) {
    const auto is_plain = [](const Part& part) { return is_plain_data(*part.region); };
    if (!record.has_result) {
        record.work_since_try = 0;
        if (!std::all_of(record.parts.begin(), record.parts.end(), is_plain) ||
            !make_room(2 * record.bytes))
            return;
    }
    for (Part& part : record.parts) {
        part.before = take_snapshot(*part.region, part.before);
        part.times_unset = part.region->times_unset;
    }
    record.stands_for *= kLaunchesOfRecord;
    running_ = &record;
}

// Another host thread may write to managed or pinned memory at any time. So a change there need not
// be the kernel's, and to restore it could undo that thread's.
bool Repeats::finish_recording(Record& record, const std::vector<Region*>& regions) {
    const auto is_part = [](const Region* region, const Part& part) {
        return region == part.region;
    };
    if (!std::equal(regions.begin(), regions.end(), record.parts.begin(), record.parts.end(),
                    is_part))
        return false;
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
    const std::vector<Region*> regions =
        is_worth_it ? regions_used_by(*grid_) : std::vector<Region*>();
    if (record != nullptr && is_worth_it && finish_recording(*record, regions)) {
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
            learn_regions(regions, outcome.work);
        } else if (!is_sure && !records_.empty()) {
            records_.erase(key_of(*grid_));
        }
    }
    grid_ = nullptr;
}

void Repeats::learn_regions(const std::vector<Region*>& regions, std::uint64_t work) {
    std::size_t bytes = 0;
    for (const Region* region : regions) bytes += region->span.bytes;
    if (bytes / kMostBytesForWork > work) return;
    Record& record = records_[key_of(*grid_)];
    record.parts.clear();
    for (Region* region : regions)
        record.parts.push_back({region, region->span.begin, region->serial, 0, nullptr, nullptr});
    record.bytes = bytes;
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
