// Reports a read of device or shared memory that nothing has written, once it spoils a result.
//
// What is computed from such a read is tainted. A block that reads an unset or tainted value is
// followed to its end, sampled or not, and copies and libraries pass the taint on. It is an error
// when a tainted value is copied to the host, read there or printed.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "../../base/settings.h"
#include "uninitialized/block_taint.h"
#include "uninitialized/skipped_stores.h"

namespace cuda_emu {

class UninitializedCheck {
  public:
    // ---- Kernels. Any worker may call those that are given one. ----

    void begin_kernel(const Grid& grid);
    void end_kernel(const std::set<const void*>& racing_code, bool has_failed);
    // For the part of a kernel that ends at a barrier of the grid.
    void excuse_races(const std::set<const void*>& racing_code) { reads_.end_kernel(racing_code); }

    // Blocks that take turns share their marks of what is set, or each would wipe the others'.
    void begin_sampled_block(bool takes_turns);
    void end_last_block(const Worker& worker);
    void suspend_block(const Worker& worker);
    void resume_block(const Worker& worker);

    // While it does, it must hear of each of the block's accesses.
    bool follows(const Worker& worker) const { return followed_[worker.number] != nullptr; }

    static bool may_be_uninitialized(const char* address, std::size_t bytes) {
        return is_poison(address) && is_poison(address + bytes - 1);
    }
    void before_access(const Worker& worker, const Access& access) {
        if (follows(worker) || access.region->tainted_pages > 0 ||
            (uses_value(access.kind) && may_be_uninitialized(access.address, access.bytes)))
            look_closer(worker, access);
    }
    void after_store(const Worker& worker, const Access& access) {
        if (worker.batch.check_level == CheckLevel::full) {
            stores_.add(worker.running, access);
            if (UnsetBytes::looks_unset(access)) unset_.mark_stored(access);
        }
        if (access.region->space != Space::shared) note_output(access);
        if (follows(worker) || access.region->tainted_pages > 0) follow_store(worker, access);
    }
    // In a trial these stand for the two above. The first says whether the access needs that one.
    bool would_follow(const Access& access) {
        const bool looks_unset =
            uses_value(access.kind) && may_be_uninitialized(access.address, access.bytes);
        return access.region->has_taint() || access.region->deciding_read != kNoCause ||
               (looks_unset && is_unset(access));
    }
    void after_store_on_trial(const Access& access) {
        if (access.region->space != Space::shared) note_output(access);
        if (UnsetBytes::looks_unset(access)) mark_stored(access);
    }
    // For a block that is not sampled: the part of a cacheable range in which it need not hear of
    // accesses like this one.
    Span part_to_cache(const Worker& worker, const Access& access, const Span& range);

    void barrier(const Worker& worker);
    void exchange(const Worker& worker, unsigned warp, unsigned lanes);
    void exchange_in_tile(const Worker& worker, unsigned first, unsigned size);
    void before_print(const Worker& worker);

    // ---- Other commands, and the host ----

    void before_transfer(const Access& source, const Access& destination, const StreamWork& work);
    void before_operand(const Access& access, const Operand& operand, const StreamWork& work);
    void end_routine(const StreamWork& work);

    // Returns the part of `harmless` in which such accesses need no further look. `who` makes them.
    Span before_host_access(const Access& access, const Span& harmless, const char* who);

    void note_harmless_reads() { reads_.note_the_rest(); }

  private:
    __attribute__((noinline)) void look_closer(const Worker& worker, const Access& access);
    __attribute__((noinline)) void follow_store(const Worker& worker, const Access& access);
    bool is_unset(const Access& access);
    void mark_stored(const Access& access);
    void note_output(const Access& access) {
        if (!launch_.has_output) launch_.has_output = true;
        if (!uses_value(access.kind)) skipped_.after_write(*access.region);
    }
    void begin_following(const Worker& worker);
    void end_following(std::unique_ptr<BlockTaint>& block);
    void report_copy_of_unset(const Access& source, const char* word, const StreamWork& work);
    void blame_taint(const Access& access, const std::string& fate);

    struct Launch {
        Relaxed<bool> has_output;
        Relaxed<std::uint64_t>
            work;  // that taint and poison have caused in its kernel's unsampled blocks
        bool has_followed = false;
        std::set<Cause> printed;
    };
    struct Routine {
        Cause cause = kNoCause;
        std::vector<std::pair<Access, std::size_t>> outputs;  // with the size of an element
    };

    std::mutex mutex_;  // for the reads and the taint, among workers
    UnsetBytes unset_;
    UnsetReads reads_;
    SkippedStores skipped_;
    std::vector<std::unique_ptr<BlockTaint>> followed_{settings().threads};  // by worker
    std::map<std::uint64_t, std::unique_ptr<BlockTaint>> suspended_;         // by block
    BlockStores stores_;                                                     // of the sampled block
    const Grid* grid_ = nullptr;  // that the host has launched
    std::map<const void*, std::uint64_t> work_by_kernel_;
    Launch launch_;
    Routine routine_;
};

}  // namespace cuda_emu
