// What a launch shows of each load, store and atomic in its code. The verdict on a conflict rests
// on the records of its two instructions, and on no other.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "../instruction_map.h"
#include "access_history.h"

namespace cuda_emu {

// How often a store's or an atomic's own thread had run a certain read before it.
struct EarlierRead {
    std::uint64_t times = 0;
    bool is_in_phase = false;  // with no barrier between
    std::uint64_t same_address = 0;
    bool has_store_between = false;
};

// What a store does to a value.
struct Change {
    std::uint64_t from = 0;
    std::uint64_t to = 0;
    std::uint64_t block = 0;
    Time phase = 0;
};

struct Instruction {
    // Its stamps for the present time, by kind of store.
    Time time = 0;
    std::uint64_t era = 0;
    Stamp stamps[kStoreKinds] = {};

    std::uint64_t launch = 0;
    std::uint64_t runs = 0;
    const char* first_address = nullptr;
    const char* last_address = nullptr;
    unsigned last_thread = 0;
    // By thread of the running block. Null for one that has not run it.
    std::vector<const char*> last_addresses;
    bool has_run_in_phase = false;

    const void* code = nullptr;
    AccessKind kind = AccessKind::read;
    std::size_t bytes = 0;
    bool is_shared = false;
    bool is_in_array = false;
    bool follows_atomic = false;  // by which its own thread changed the same address

    // Of a read.
    bool polls = false;  // of a flag for which its thread waits in a loop
    std::uint64_t runs_at_store = 0;

    // Of a store or an atomic.
    std::uint64_t looks = 0;  // at what came before it
    std::map<const Instruction*, EarlierRead> earlier_reads;
    Moment last_atomic{};
    Change change;        // its latest, with a block of 0 if there was none
    bool varies = false;  // two of its changes differ, with no barrier between them
    bool has_just_changed = false;
    bool follows_barrier = false;

    EarlierRead after(const Instruction& read) const {
        const auto found = earlier_reads.find(&read);
        return found != earlier_reads.end() ? found->second : EarlierRead{};
    }
    // As in `x += 1` or `if (x == 0) x = 1`, and not by chance.
    bool updates(const Instruction& read) const { return after(read).same_address * 2 > looks; }
    // The read for which that holds, or null.
    const Instruction* own_read() const;

    void run_by(unsigned thread, const char* address) {
        last_address = last_addresses[thread] = address;
        last_thread = thread;
        ++runs;
    }
};

class Instructions {
  public:
    void begin_kernel();
    void begin_block(unsigned thread_count);
    void barrier();
    // Its reads so far are unknown, so they cannot be missed before its stores.
    void join_thread(unsigned thread) { joined_thread_ = thread; }

    // Before each access.
    Instruction& learn(const Worker& worker, const Access& access) {
        Instruction& own = of(access);
        if (own.launch != launch_) begin(own, worker, access);
        own.run_by(worker.running, access.address);
        own.has_run_in_phase = true;
        if (!stores(access.kind)) return own;
        // What comes before a store shows early, and a look costs as much as the kernel has reads.
        if (own.runs <= kEarlyRuns || own.runs % kEarlyRuns == 0)
            look_back(own, access, worker.batch.interleaves_lanes);
        last_store_ = &own;
        return own;
    }
    // After each store or atomic.
    static void learn_result(Instruction& own, const Worker& worker, const Access& access,
                             Time phase);

    Instruction& of(const Access& access) {
        return instructions_[stores(access.kind) ? 1 : 0]
                            [access.region->space == Space::shared ? 1 : 0][access.code];
    }

    std::uint64_t count_reads() const;  // of this launch
    // Whether its accesses so far are mostly long strides, through more pages than a processor
    // keeps at hand. Ask while they are all of one thread.
    bool are_long_walk() const;

  private:
    static constexpr std::uint64_t kEarlyRuns = 61;  // a prime, so later looks meet every lane

    __attribute__((noinline)) void begin(Instruction& own, const Worker& worker,
                                         const Access& access);
    __attribute__((noinline)) void look_back(Instruction& store, const Access& access,
                                             bool are_lanes_interleaved);

    std::uint64_t launch_ = 0;
    InstructionMap<Instruction> instructions_[2][2];
    std::vector<Instruction*> reads_;
    std::vector<Instruction*> stores_;
    const Instruction* last_store_ = nullptr;
    unsigned joined_thread_ = kMostThreads;
    bool has_had_barrier_ = false;
};

}  // namespace cuda_emu
