#include "races.h"

#include <algorithm>
#include <utility>

namespace cuda_emu {
namespace {

constexpr std::uint64_t kMostPauses = 64;

// For a page that has no writers.
Stamp no_stamps[kShadowPageBytes];

bool is_volatile(AccessKind kind) {
    return kind == AccessKind::volatile_read || kind == AccessKind::volatile_write;
}

bool keeps_last_reader(const Worker& worker, const Instruction& read) {
    return read.is_shared || worker.batch.interleaves_lanes;
}

}  // namespace

void Races::begin_kernel(const Worker& worker) {
    is_cooperative_ = worker.grid->is_cooperative;
    reports_.is_library_kernel = worker.grid->is_of_library;
    has_skipped_ = have_blocks_met_ = has_conflicts_ = has_mixed_phase_ = false;
    earlier_reads_ = contended_atomics_ = 0;
    order.begin_anew(worker);
    shared_.forget();
    global_.forget();
    instructions_.begin_kernel();
}

void Races::begin_child(const Worker& worker) {
    have_blocks_met_ = false;
    earlier_reads_ = instructions_.count_reads();
    order.begin_child(worker);
}

void Races::begin_block(const Worker& worker) {
    order.begin_block(worker.serial);
    shared_.begin_block();
    global_.begin_block();
    instructions_.begin_block(worker.thread_count);
    has_joined_late_ = false;
    last_instruction_ = nullptr;
}

void Races::join_block(const Worker& worker) {
    order.resume_block();
    instructions_.join_thread(worker.running);
    has_joined_late_ = true;
}

void Races::barrier() {
    order.barrier();
    instructions_.barrier();
    shared_.barrier();
    global_.barrier();
}

std::set<const void*> Races::end_kernel() {
    reports_.give(order.launch_tree, is_cooperative_);
    return reports_.take_blamed();
}

template <typename Check>
void Races::for_each_cell(Visit& visit, const Check& check) {
    const Access& access = visit.access;
    for_each_page(access.offset(), access.bytes, [&](std::size_t offset, std::size_t bytes) {
        Cells& cells = visit.history.cells_at(*access.region, offset, bytes);
        std::size_t cell = offset % kShadowPageBytes >> cells.shift;
        for (const std::size_t end = cell + (bytes >> cells.shift); cell < end; ++cell)
            check(cells, cell);
    });
}

Stamp Races::stamp_of(const Visit& visit, unsigned store_kind) {
    Instruction& own = visit.instruction;
    if (own.time != order.now() || own.era != visit.history.era()) {
        own.time = order.now();
        own.era = visit.history.era();
        std::fill_n(own.stamps, kStoreKinds, 0);
    }
    if (own.stamps[store_kind] == 0)
        own.stamps[store_kind] =
            visit.history.stamp_for({own.time, visit.worker.serial, &own, store_kind});
    return own.stamps[store_kind] + visit.worker.running;
}

bool Races::is_over(const Visit& visit, Stamp stamp) const {
    const unsigned thread = visit.worker.running;
    return visit.history.is_plainly_over(stamp, thread) ||
           (!order.has_only_barriers() &&
            order.precedes(visit.history.moment_of(stamp), thread, true));
}

void Races::keep_first(const Visit& visit, Stamp& kept, Stamp own) const {
    if (is_over(visit, kept)) kept = own;
}

void Races::compare(Visit& visit, const Cells& cells, Role role, std::size_t cell) {
    if (cells.stamps[role] == nullptr) return;
    const Stamp stamp = cells.stamps[role][cell];
    const unsigned thread = visit.worker.running;
    if (visit.history.is_plainly_over(stamp, thread)) return;
    if (order.has_only_barriers() || !order.precedes(visit.history.moment_of(stamp), thread, false))
        add_conflict(visit, stamp);
}

WeakOrder Races::weak_order_of(const Visit& visit, Stamp stamp) const {
    const Moment earlier = visit.history.moment_of(stamp);
    const AccessKind earlier_kind = visit.history.event_of(stamp).instruction->kind;
    const AccessKind kind = visit.access.kind;
    const unsigned thread = visit.worker.running;
    if (is_over(visit, stamp)) return WeakOrder::shuffle;
    if (earlier.block == visit.worker.serial) {
        const bool is_one_warp = earlier.thread / kWarpLanes == thread / kWarpLanes;
        if (is_one_warp && (is_volatile(earlier_kind) || is_volatile(kind)))
            return WeakOrder::lockstep;
        // Such code lets the upper lanes, whose sums it never uses, read on into the next warp's.
        const unsigned reader = stores(kind) ? earlier.thread : thread;
        const unsigned writer = stores(kind) ? thread : earlier.thread;
        if (is_volatile(earlier_kind) && is_volatile(kind) &&
            stores(earlier_kind) != stores(kind) && writer - reader <= kWarpLanes / 2)
            return WeakOrder::lockstep;
    }
    return last_polls_[thread].block == visit.worker.serial ? WeakOrder::poll : WeakOrder::none;
}

void Races::add_conflict(Visit& visit, Stamp stamp) {
    if (std::exchange(visit.last_conflict, stamp) == stamp) return;
    const Worker& worker = visit.worker;
    const AccessEvent& event = visit.history.event_of(stamp);
    const Instruction& earlier = *event.instruction;
    const AccessKind kind = visit.access.kind;

    if (is_atomic(earlier.kind) ? is_atomic(kind) || visit.instruction.polls
                                : is_atomic(kind) && earlier.polls)
        return;
    // The reader has stored that same value itself.
    if (!stores(kind) && (event.store_kind & kRepeated) != 0 &&
        earlier.last_addresses[worker.running] != nullptr)
        return;
    // The thread that drew the last ticket may reset the counter.
    if (is_atomic(earlier.kind) && stores(kind) && earlier.last_address == visit.access.address &&
        (has_joined_late_ || order.precedes(earlier.last_atomic, worker.running, true)))
        return;

    has_conflicts_ = true;
    if (is_on_trial_) return;
    have_blocks_met_ |=
        event.block != worker.serial && !order.launch_tree.is_of_earlier_kernel(event.block);
    const std::uint64_t times =
        reports_.add({{&earlier, event.block, History::thread_of(stamp), event.store_kind},
                      {&visit.instruction, worker.serial, worker.running, visit.store_kind},
                      weak_order_of(visit, stamp),
                      order.has_block_heard()},
                     visit.access);
    // A read of a counter may only guard an atomicAdd, or be taken for the place in a list. If
    // others read before this thread adds, as on a GPU, the second kind shows as a race of its own.
    visit.should_pause |=
        earlier.kind == AccessKind::atomic_update && !stores(kind) && times <= kMostPauses;
}

void Races::acquire(const Visit& visit, const Cells& cells, std::size_t cell) {
    const unsigned thread = visit.worker.running;
    if (has_skipped_) order.acquire(thread, nullptr);  // that block's signal left no trace
    for (const Role role : {kWriter, kAtomic}) {
        if (cells.stamps[role] != nullptr && cells.stamps[role][cell] != 0)
            order.acquire(thread, visit.access.address);
    }
}

void Races::read(Visit& visit, Cells& cells, std::size_t cell) {
    // A volatile read orders what comes after it, but not itself: it may be half of a `+=`.
    const AccessKind kind = visit.access.kind;
    if (is_atomic(kind)) acquire(visit, cells, cell);
    compare(visit, cells, kWriter, cell);
    compare(visit, cells, kAtomic, cell);
    if (kind == AccessKind::volatile_read) acquire(visit, cells, cell);
    const Stamp own = stamp_of(visit, 0);
    Stamp& first = visit.history.stamps_for(cells, kReader)[cell];
    keep_first(visit, first, own);
    if (keeps_last_reader(visit.worker, visit.instruction) &&
        !visit.history.is_plainly_over(first, visit.worker.running))
        visit.history.stamps_for(cells, kLastReader)[cell] = own;
}

void Races::write(Visit& visit, Cells& cells, std::size_t cell) {
    Stamp& writer = visit.history.stamps_for(cells, kWriter)[cell];
    const bool repeats = !visit.access.changed && !is_over(visit, writer);
    if (repeats) {
        // It stands for the store that it repeats, whose readers have been compared already.
        const unsigned changed = visit.history.event_of(writer).store_kind & kChanged;
        writer = stamp_of(visit, visit.store_kind | changed | kRepeated);
    } else {
        compare(visit, cells, kWriter, cell);
        const bool repeats_again = !visit.access.changed &&
                                   writer >= visit.history.first_of_phase() &&
                                   (visit.history.event_of(writer).store_kind & kRepeated) != 0;
        if (!repeats_again) {
            compare(visit, cells, kReader, cell);
            compare(visit, cells, kLastReader, cell);
            writer = stamp_of(visit, visit.store_kind);
        }
    }
    compare(visit, cells, kAtomic, cell);
}

void Races::change_atomically(Visit& visit, Cells& cells, std::size_t cell) {
    acquire(visit, cells, cell);
    for (const Role role : {kWriter, kReader, kLastReader}) compare(visit, cells, role, cell);
    Stamp& first = visit.history.stamps_for(cells, kAtomic)[cell];
    if (!visit.instruction.is_shared && first != 0) ++contended_atomics_;
    keep_first(visit, first, stamp_of(visit, kChanged));
}

// A loop that waits may have its first read before it, and then need not go round at all.
void Races::begin_poll(const Worker& worker) {
    Instruction* last = last_instruction_;
    if (last != nullptr && last->kind == AccessKind::volatile_read &&
        last->last_thread == worker.running)
        last->polls = true;
}

void Races::before_access(Worker& worker, const Access& access) {
    Instruction& instruction = instructions_.learn(worker, access);
    last_instruction_ = &instruction;
    if (instruction.is_shared) {
        Region& variable = *access.region;
        (stores(access.kind) ? variable.store_phase : variable.read_phase) = order.last_barrier();
        has_mixed_phase_ |= variable.store_phase == variable.read_phase;
    }
    const bool begins_poll = std::exchange(worker.slice.begins_poll, false);
    if (access.kind == AccessKind::volatile_read) {
        Poll& last = last_polls_[worker.running];
        if (begins_poll) last = {worker.serial, access.address};
        instruction.polls |= last.block == worker.serial && last.flag == access.address;
    }
    if (!stores(access.kind)) {
        Visit visit = {worker, access, history_of(access), instruction};
        for_each_cell(visit, [&](Cells& cells, std::size_t cell) { read(visit, cells, cell); });
        if (visit.should_pause && !worker.batch.keeps_warps_together) worker.must_pause = true;
    }
    if (reports_.is_due_at(instruction)) reports_.give(order.launch_tree, is_cooperative_);
}

bool Races::prepare_cached_read(const Worker& worker, const Access& access,
                                CachedRaceState& cached) {
    Instruction& own = instructions_.of(access);
    const History& history = history_of(access);
    const Cells& cells = *history.shadow_of(*access.region).find<Cells>(access.offset());
    cached = {&own,
              cells.stamps[kWriter] != nullptr ? cells.stamps[kWriter] : no_stamps,
              cells.stamps[kReader],
              cells.stamps[kLastReader],
              own.stamps[0],
              own.is_shared ? 0 : history.first_of_block(),
              history.first_of_phase(),
              keeps_last_reader(worker, own)};
    return access.bytes == 1U << cells.shift && cells.stamps[kAtomic] == nullptr;
}

void Races::after_store(const Worker& worker, const Access& access) {
    Visit visit = {worker, access, history_of(access), instructions_.of(access)};
    Instructions::learn_result(visit.instruction, worker, access, order.last_barrier());
    const bool signals = order.take_fresh_fence(worker.running);
    visit.store_kind = (access.changed ? kChanged : 0) | (signals ? kSignalled : 0);
    for_each_cell(visit, [&](Cells& cells, std::size_t cell) {
        if (!is_atomic(access.kind)) return write(visit, cells, cell);
        // One that changes nothing, such as a failed atomicCAS, has only read.
        return access.changed ? change_atomically(visit, cells, cell) : read(visit, cells, cell);
    });
    have_blocks_met_ |= access.kind == AccessKind::atomic_load && !visit.instruction.is_shared;
    if (is_atomic(access.kind))
        visit.instruction.last_atomic = {order.now(), worker.serial, worker.running};
    if (signals || !is_plain(access.kind))
        order.publish(worker.running, access.address, !access.block_scope);
}

}  // namespace cuda_emu
