// The block's numbered barriers, and mbarrier, which is an object in shared memory.
#pragma once

#include "memory.h"

namespace cuda_emu::ptx {

CUDA_EMU_INLINE void meet_some(u32 id, u32 threads, bool waits, CallSite site) {
    named_barrier({id, threads, waits, false}, false, site);
}

// Number 0 is the barrier of __syncthreads.
CUDA_EMU_INLINE void meet_block(u32 id, CallSite site) {
    id == 0 ? cuda_emu_barrier(site.file, site.line, kAnyBarrier)
            : meet_some(id, kWholeBlock, true, site);
}

template <typename M>
CUDA_EMU_INLINE int outcome_of(Votes votes) {
    if constexpr (M::has("popc")) return votes.yes;
    return (M::has("and") ? votes.yes == votes.all : votes.yes > 0) ? 1 : 0;
}
template <typename M>
CUDA_EMU_INLINE int vote_in_block(u32 id, pred vote, CallSite site) {
    return outcome_of<M>(id == 0 ? barrier_with_vote(vote, {kAnyBarrier, site.file, site.line})
                                 : named_barrier({id, kWholeBlock, true, true}, vote, site));
}
template <typename M>
CUDA_EMU_INLINE int vote_among_some(u32 id, u32 threads, pred vote, CallSite site) {
    return outcome_of<M>(named_barrier({id, threads, true, true}, vote, site));
}

// What an mbarrier's 64 bits hold. A phase ends when no arrival and no byte is still to come. To
// the checks, an arrival is a fence and an atomic, and a test is an atomic read.
struct BarrierObject {
    s64 expected : 21;
    s64 pending : 21;
    s64 pending_bytes : 21;
    u64 is_odd_phase : 1;
};

CUDA_EMU_INLINE void start_barrier(void* address, u32 count) {
    store<Modifiers<>>(address, BarrierObject{count, count, 0, 0});
}

struct BarrierChange {
    int arrivals : 31;
    unsigned is_for_good : 1;  // later phases do not expect these arrivals
    int bytes;
};

CUDA_EMU_INLINE u64 changed_barrier(u64 bits, u64 change_bits, u64 /*unused*/) {
    auto object = as<BarrierObject>(bits);
    const auto change = as<BarrierChange>(change_bits);
    object.expected -= change.is_for_good != 0 ? change.arrivals : 0;
    object.pending -= change.arrivals;
    object.pending_bytes += change.bytes;
    if (object.pending == 0 && object.pending_bytes == 0) {
        object.pending = object.expected;
        object.is_odd_phase ^= 1U;
    }
    return bits_of(object);
}

// Returns the state before the change, which is the token of that phase.
CUDA_EMU_INLINE u64 change_barrier(void* address, BarrierChange change) {
    fence(false);
    const u64 before = atomically<u64>(static_cast<u64*>(address), bits_of(change), 0,
                                       changed_barrier, AccessKind::atomic_update, true);
    const u64 after = changed_barrier(before, bits_of(change), 0);
    if (as<BarrierObject>(after).is_odd_phase != as<BarrierObject>(before).is_odd_phase)
        end_copies_of(address);
    return before;
}

template <typename M>
CUDA_EMU_INLINE u64 arrive(void* address, s32 count = 1) {
    constexpr unsigned kIsForGood = M::has("arrive_drop") ? 1 : 0;
    if constexpr (M::has("expect_tx")) return change_barrier(address, {1, kIsForGood, count});
    return change_barrier(address, {count, kIsForGood, 0});
}

CUDA_EMU_INLINE void expect_bytes(void* address, s32 bytes) {
    change_barrier(address, {0, 0, bytes});
}

template <typename M>
CUDA_EMU_INLINE pred has_phase_ended(void* address, u64 token_or_parity) {
    const u64 parity = M::has("parity") ? token_or_parity & 1U
                                        : u64{as<BarrierObject>(token_or_parity).is_odd_phase};
    const u64 bits = move_atomically<u64>(address, 0, AccessKind::atomic_load, true);
    if (as<BarrierObject>(bits).is_odd_phase != parity) return true;
    give_way();
    return false;
}

// Without .noinc the barrier expects one more arrival for it, and then gets it.
template <typename M>
CUDA_EMU_INLINE void arrive_after_copies(void* address) {
    hand_copies_to(address);
    if constexpr (!M::has("noinc")) change_barrier(address, {-1, 0, 0});
    change_barrier(address, {1, 0, 0});
}

// libcu++ and CUB choose a bulk copy to shared memory by themselves.
CUDA_EMU_INLINE void copy_in_bulk(void* to, void* from, u32 bytes, void* barrier) {
    constexpr u32 kPiece = 16;
    for (u32 done = 0; done < bytes; done += kPiece)
        begin_copy(static_cast<char*>(to) + done, static_cast<char*>(from) + done, kPiece);
    hand_copies_to(barrier);
    expect_bytes(barrier, -static_cast<s32>(bytes));
}

}  // namespace cuda_emu::ptx
