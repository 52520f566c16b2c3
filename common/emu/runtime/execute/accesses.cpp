#include "accesses.h"

#include <algorithm>
#include <functional>
#include <string_view>

#include "../base/sanitizers.h"
#include "watchdog.h"

namespace cuda_emu {
namespace {

// More than a block's threads make while they wait their turn for one of their own.
constexpr unsigned kPollsBeforeSteppingAside = 1U << 15U;

// Differs whenever the bytes do: surely up to 8 of them, and all but surely beyond.
__attribute__((always_inline)) inline std::uint64_t digest(const Access& access) {
    if (access.bytes <= sizeof(std::uint64_t)) return value_at(access.address, access.bytes);
    return std::hash<std::string_view>()({access.address, access.bytes});
}

// g++ announces both halves of a struct's copy and then makes it, so a load alone does not show
// that the store before it is done.
bool is_store_done(const Worker& worker, const Access& next) {
    return next.kind != AccessKind::read || next.span().overlaps(worker.store.span()) ||
           digest(worker.store) != worker.before_store;
}

void count_poll(Worker& worker, const Access& access) {
    if (access.region->space == Space::shared) return;
    Polls& polls = worker.polls;
    if (!polls.of_host && access.region->host_may_touch()) has_side_effects = polls.of_host = true;
    if (std::count(std::begin(polls.addresses), std::end(polls.addresses), access.address) == 0) {
        polls.addresses[polls.next++ % std::size(polls.addresses)] = access.address;
    } else if (++polls.count == kPollsBeforeSteppingAside) {
        polls.count = 0;
        step_aside(worker);
    }
}

// Another host thread may run the kernel after a pause, so nothing that was learned about this one
// may outlast it. That is why the access starts over in a call of its own.
__attribute__((noinline)) void pause_and_access(Worker& worker, const void* address,
                                                std::size_t bytes, const void* code,
                                                AccessKind kind) {
    const void* texel_code = worker.texel_code;  // which the block's other threads change
    if (tick_is_due != 0) look_at_kernel(worker);
    if (worker.slice.accesses_left <= 0 || worker.must_pause) end_slice(worker);
    worker.texel_code = texel_code;
    access_in_kernel(worker, address, bytes, code, kind);
}

bool is_alone_at(const Worker& worker, const Region& region) {
    return region.space == Space::shared || (!worker.is_in_pool && !region.host_may_touch());
}

// One that hits the range cache, on a word that has a value. The tools will hear of it only if it
// changes nothing.
CUDA_EMU_INLINE bool begin_usual_atomic(Worker& worker, const void* address, std::size_t bytes,
                                        AccessKind kind, const void* code) {
    if (worker.batch.check_level != CheckLevel::cached || (bytes != 4 && bytes != 8) ||
        (reinterpret_cast<std::uintptr_t>(address) & (bytes - 1)) != 0 || worker.store.bytes > 0 ||
        worker.slice.accesses_left <= 1 || tick_is_due != 0 || worker.must_pause)
        return false;
    const KnownRange* range = find_range(address, bytes, code, kind);
    if (range == nullptr || range->region->tainted_pages > 0) return false;
    const Span span = span_of(address, bytes);
    worker.before_store = value_at(span.begin, bytes);
    if (static_cast<std::uint32_t>(worker.before_store) == kPoisonWord) return false;
    worker.slice.count(address);
    worker.store = {span.begin, bytes, code, kind, false, false, range->region};
    worker.range_of_atomic = range;
    return true;
}

__attribute__((noinline)) bool begin_atomic_with_care(const void* address, std::size_t bytes,
                                                      AccessKind kind, const void* code) {
    Worker* worker = running_worker;
    if (worker != nullptr) {
        require_alignment(*worker, address, bytes);
        finish_store(*worker);
        if (!worker->slice.is_on_stack(address))
            access_in_kernel(*worker, address, bytes, code, kind);
    }
    check_with_sanitizer(address, bytes, true, code);
    return worker != nullptr && worker->store.bytes > 0 &&
           is_alone_at(*worker, *worker->store.region);
}

__attribute__((noinline)) void end_atomic_with_care(Worker& worker, bool block_scope) {
    worker.store.block_scope = block_scope;
    const Access atomic = worker.store;
    tell_of_store(worker);
    if (worker.store.changed) return;
    worker.slice.has_atomic_load |= atomic.kind == AccessKind::atomic_load;
    count_poll(worker, atomic);
    spin();
}

}  // namespace

// NOLINTNEXTLINE(misc-no-recursion): once, after a pause
void access_in_kernel(Worker& worker, const void* address, std::size_t bytes, const void* code,
                      AccessKind kind) {
    if (worker.slice.accesses_left <= 0 || tick_is_due != 0 || worker.must_pause)
        return pause_and_access(worker, address, bytes, code, kind);
    // Which plain accesses miss their cached ranges differs from run to run, and must not move a
    // pause.
    if (worker.batch.check_level == CheckLevel::cached && is_plain(kind)) {
        worker.slice.may_end = true;
    } else {
        worker.slice.count(address);
    }

    Access access = {span_of(address, bytes).begin, bytes, code, kind};
    if (worker.store.bytes > 0 && is_store_done(worker, access)) tell_of_store(worker);
    {
        const HooksOff off;
        observe_access(worker, access);
        if (access.region == nullptr) return;
        if (worker.pipeline.is_used() && worker.batch.check_level == CheckLevel::full)
            worker.pipeline.check(worker, access);
        if (stores(kind)) {
            worker.store = {access.address, bytes, code, kind, false, false, access.region};
            worker.before_store = digest(access);
            worker.slice.accesses_left = std::max(worker.slice.accesses_left, 1);
        }
    }
    if (kind == AccessKind::volatile_read) count_poll(worker, access);
}

void look_at_access(const void* address, std::size_t bytes, const void* code, AccessKind kind,
                    CachedRange* inline_slot) {
    if (Worker* worker = running_worker)
        return access_in_kernel(*worker, address, bytes, code, kind);
    if (inline_slot != nullptr && host_accesses_before_fill == 0)
        return access_and_cache_host_range(address, bytes, code, kind, *inline_slot);
    look_at_host_access(address, bytes, code, kind);
}

void on_access_by(const void* code, const volatile void* address, std::size_t bytes,
                  AccessKind kind) {
    const void* start = const_cast<const void*>(address);
    if (!take_shortcut(start, bytes, code, kind, nullptr))
        look_at_access(start, bytes, code, kind, nullptr);
}

void tell_of_store(Worker& worker) {
    const HooksOff off;
    worker.store.changed = digest(worker.store) != worker.before_store;
    if (worker.store.changed) worker.mark_as_busy();
    worker.slice.has_stored |= worker.store.changed;
    observe_store(worker, worker.store);
    worker.store.bytes = 0;
}

void require_alignment(Worker& worker, const void* address, std::size_t alignment) {
    if ((reinterpret_cast<std::uintptr_t>(address) & (alignment - 1)) == 0) return;
    const HooksOff off;
    observe_misaligned(worker, address, alignment);
}

bool begin_atomic(const void* address, std::size_t bytes, AccessKind kind,
                  const void* code) noexcept {
    Worker* worker = running_worker;
    if (worker == nullptr || !begin_usual_atomic(*worker, address, bytes, kind, code))
        return begin_atomic_with_care(address, bytes, kind, code);
    return is_alone_at(*worker, *worker->store.region);
}

void end_atomic(bool block_scope) noexcept {
    Worker* worker = running_worker;
    if (worker == nullptr || worker->store.bytes == 0) return;
    const KnownRange* range = std::exchange(worker->range_of_atomic, nullptr);
    const Access& atomic = worker->store;
    if (range == nullptr || value_at(atomic.address, atomic.bytes) == worker->before_store)
        return end_atomic_with_care(*worker, block_scope);
    if (range->used.exist())
        range->used.add(atomic.address, atomic.bytes, unit_shift_of(atomic.bytes));
    worker->mark_as_busy();
    worker->slice.has_stored = true;
    worker->store.bytes = 0;
}

void fence(bool beyond_block) {
    __atomic_thread_fence(__ATOMIC_SEQ_CST);  // for the host's other threads
    Worker* worker = running_worker;
    if (worker == nullptr) return;
    finish_store(*worker);
    const HooksOff off;
    observe_fence(*worker, beyond_block);
}

}  // namespace cuda_emu
