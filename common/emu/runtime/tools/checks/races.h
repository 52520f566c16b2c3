// Finds the accesses of a kernel's threads that conflict, by what orders them and not by the order
// in which they ran. race_rules.h decides which conflicts are mistakes.
#pragma once

#include <cstdint>
#include <set>

#include "access_history.h"
#include "happens_before.h"
#include "instructions.h"
#include "race_reports.h"

namespace cuda_emu {

// All that one instruction's reads within one page need, for as long as they conflict with nothing.
struct CachedRaceState {
    Instruction* instruction = nullptr;
    const Stamp* writers = nullptr;
    Stamp* readers = nullptr;
    Stamp* last_readers = nullptr;
    Stamp own = 0;         // less the thread's number
    Stamp first_over = 0;  // from here to the phase's first, a barrier has put stamps behind us
    Stamp first_of_phase = 0;
    bool keeps_last_reader = false;

    bool is_over(Stamp stamp) const {
        return stamp < first_of_phase && (stamp >= first_over || stamp == 0);
    }
    bool is_own(Stamp stamp, unsigned thread) const {
        return stamp >= first_of_phase && History::thread_of(stamp) == thread;
    }
};

class Races {
  public:
    // `checker` is 0 except in a trial, where a conflict is only noticed.
    explicit Races(unsigned checker)
        : shared_(true, checker), global_(false, checker), is_on_trial_(checker > 0) {}

    void begin_kernel(const Worker& worker);
    // For a kernel whose accesses may meet those of the one before it.
    void begin_child(const Worker& worker);
    void begin_block(const Worker& worker);
    // After begin_block, for one that is half way through.
    void join_block(const Worker& worker);
    void barrier();
    // In place of begin_block, for a block whose accesses it will not hear of.
    void skip_block() { has_skipped_ = true; }
    // Returns the code of the accesses that race.
    std::set<const void*> end_kernel();
    void free_memory() { global_.free_memory(); }

    void begin_poll(const Worker& worker);
    void before_access(Worker& worker, const Access& access);
    void after_store(const Worker& worker, const Access& access);

    // For reads like this one, which before_access has just seen. It holds for as long as layout()
    // stays the same. False if they need more than it can do.
    bool prepare_cached_read(const Worker& worker, const Access& access, CachedRaceState& cached);
    std::uint64_t layout() const { return order.now() + shared_.layout() + global_.layout(); }

    std::uint64_t count_reads() const { return instructions_.count_reads() - earlier_reads_; }
    bool has_long_walk() const { return instructions_.are_long_walk(); }
    // Whether this launch has had any, be they correct or not, or may have had one that was missed.
    bool has_conflicts() const {
        return has_conflicts_ || shared_.was_short() || global_.was_short();
    }
    // Whether a shared variable has been both read and stored to, with no barrier between.
    bool has_mixed_phase() const { return has_mixed_phase_; }
    // Whether two blocks of this launch have had a conflict, be it correct or not.
    bool have_blocks_met() const { return have_blocks_met_; }

    // Of this launch, those in global memory that were not the first on their address.
    std::uint64_t contended_atomics() const { return contended_atomics_; }

    HappensBefore order;

  private:
    // The access that is being checked.
    struct Visit {
        const Worker& worker;
        const Access& access;
        History& history;
        Instruction& instruction;
        unsigned store_kind = 0;
        Stamp last_conflict = 0;  // so that an access of several cells counts once
        bool should_pause = false;
    };

    struct Poll {
        std::uint64_t block = 0;
        const char* flag = nullptr;
    };

    History& history_of(const Access& access) {
        return access.region->space == Space::shared ? shared_ : global_;
    }

    template <typename Check>
    void for_each_cell(Visit& visit, const Check& check);
    Stamp stamp_of(const Visit& visit, unsigned store_kind);
    bool is_over(const Visit& visit, Stamp stamp) const;
    void keep_first(const Visit& visit, Stamp& kept, Stamp own) const;

    void read(Visit& visit, Cells& cells, std::size_t cell);
    void write(Visit& visit, Cells& cells, std::size_t cell);
    void change_atomically(Visit& visit, Cells& cells, std::size_t cell);
    void acquire(const Visit& visit, const Cells& cells, std::size_t cell);
    void compare(Visit& visit, const Cells& cells, Role role, std::size_t cell);
    WeakOrder weak_order_of(const Visit& visit, Stamp stamp) const;
    __attribute__((noinline)) void add_conflict(Visit& visit, Stamp stamp);

    History shared_;
    History global_;
    const bool is_on_trial_;
    bool has_conflicts_ = false;
    bool has_mixed_phase_ = false;
    Instructions instructions_;
    RaceReports reports_;
    std::uint64_t earlier_reads_ = 0;  // of the kernels before this child
    std::uint64_t contended_atomics_ = 0;
    Instruction* last_instruction_ = nullptr;  // of the running block
    Poll last_polls_[kMostThreads];
    bool is_cooperative_ = false;
    bool has_skipped_ = false;
    bool has_joined_late_ = false;
    bool have_blocks_met_ = false;
};

}  // namespace cuda_emu
