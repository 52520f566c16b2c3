// Follows the threads of a block, from its first read of an unset or tainted value to its end.
#pragma once

#include <bitset>
#include <optional>
#include <utility>
#include <vector>

#include "../../../execute/worker.h"
#include "thread_taint.h"
#include "unset_bytes.h"
#include "unset_reads.h"

namespace cuda_emu {

struct BlockStores {
    std::bitset<kMostThreads> writers;  // the threads that have stored anything
    bool has_output = false;            // a plain store to global memory

    void add(unsigned thread, const Access& access) {
        writers[thread] = true;
        has_output |= access.region->space != Space::shared && !is_atomic(access.kind);
    }
};

class BlockTaint {
  public:
    BlockTaint(const UnsetBytes& unset, UnsetReads& reads, const Worker& worker,
               const BlockStores& so_far);

    void before_access(const Worker& worker, const Access& access);
    void after_store(const Worker& worker, const Access& access);
    void barrier(const Worker& worker);
    // A shuffle or a vote among some threads. `first` is the one from which sources are counted.
    void exchange(const Worker& worker, const std::vector<unsigned>& members, unsigned first,
                  Exchange kind);

    // Other blocks use the addresses of its shared memory from now on, or until it is put back.
    void take_shared_taint();
    void put_back_shared_taint();

    const std::vector<ThreadTaint>& threads() const { return threads_; }
    unsigned latest_thread() const { return latest_thread_; }
    Cause cause_at_hand(unsigned running) const;
    bool has_output() const { return stores_.has_output; }

  private:
    // Bytes that may be a struct's padding, which a compiler copies along with the members.
    struct Gap {
        unsigned thread;
        Word word;
    };
    struct Load {
        Word word;
        Use use;
    };
    struct SharedTaint {
        Region* region;
        Shadow shadow;
        std::size_t pages = 0;
    };

    void load(const Worker& worker, const Access& access);
    void hand_over_loads(const Worker& worker);
    bool is_copy_of_loads(const Access& store) const;
    void judge_store(const Worker& worker, const Access& access);
    void store(const Worker& worker, const Word& word, const std::optional<Word>& old);
    bool copies_padding(const Worker& worker, const Word& word);
    void taint(const Word& word, Cause cause);
    void share_vote(const std::vector<unsigned>& voters);

    const UnsetBytes& unset_;
    UnsetReads& reads_;
    std::vector<ThreadTaint> threads_;
    BlockStores stores_;
    std::vector<SharedTaint> shared_;

    // Of the running thread.
    unsigned latest_thread_ = 0;
    Word overwritten_;         // by the store that is under way
    std::vector<Load> loads_;  // of one read, until it is known whether that store copies them
    const char* judged_store_ = nullptr;  // its address, if a later read came before the news of it
    std::vector<Gap> gaps_;
    std::pair<unsigned, const char*> end_of_last_store_;  // with its thread
};

// Whether the access needs the value that was there.
constexpr bool uses_value(AccessKind kind) {
    return !stores(kind) || (is_atomic(kind) && kind != AccessKind::atomic_exchange &&
                             kind != AccessKind::atomic_store);
}

// Whether the access reads bytes that nothing has written, and not just a struct's padding.
bool reads_unset(const UnsetBytes& unset, const Access& access);

}  // namespace cuda_emu
