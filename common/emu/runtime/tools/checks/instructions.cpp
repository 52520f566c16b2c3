#include "instructions.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace cuda_emu {

const Instruction* Instruction::own_read() const {
    for (const auto& [read, earlier] : earlier_reads) {
        if (updates(*read)) return read;
    }
    return nullptr;
}

void Instructions::begin_kernel() {
    ++launch_;
    reads_.clear();
    stores_.clear();
}

void Instructions::begin_block(unsigned thread_count) {
    barrier();
    has_had_barrier_ = false;
    // The same numbers now stand for other threads.
    for (const std::vector<Instruction*>* some : {&reads_, &stores_}) {
        for (Instruction* instruction : *some)
            instruction->last_addresses.assign(thread_count, nullptr);
    }
}

void Instructions::barrier() {
    for (Instruction* read : reads_) read->has_run_in_phase = false;
    last_store_ = nullptr;
    joined_thread_ = kMostThreads;
    has_had_barrier_ = true;
}

void Instructions::begin(Instruction& own, const Worker& worker, const Access& access) {
    std::vector<const char*> addresses = std::move(own.last_addresses);
    addresses.assign(worker.thread_count, nullptr);
    own = {};
    own.last_addresses = std::move(addresses);
    own.launch = launch_;
    own.code = access.code;
    own.first_address = access.address;
    own.kind = access.kind;
    own.bytes = access.bytes;
    own.is_shared = access.region->space == Space::shared;
    own.is_in_array = access.region->span.bytes > access.bytes;
    own.follows_atomic =
        last_store_ != nullptr && is_atomic(last_store_->kind) && last_store_->has_just_changed &&
        last_store_->last_thread == worker.running && last_store_->last_address == access.address;
    (stores(access.kind) ? stores_ : reads_).push_back(&own);
}

void Instructions::look_back(Instruction& store, const Access& access, bool are_lanes_interleaved) {
    if (store.last_thread != joined_thread_) ++store.looks;
    store.follows_barrier |= has_had_barrier_;
    for (Instruction* read : reads_) {
        // The threads that may have run since. Through volatile, a warp's lanes all read before any
        // of them stores.
        const unsigned group = are_lanes_interleaved                     ? kMostThreads
                               : read->kind == AccessKind::volatile_read ? kWarpLanes
                                                                         : 1;
        const bool was_last =
            read->has_run_in_phase && read->last_thread / group == store.last_thread / group;
        // Threads may wait between an atomic and its guard, of which they all read one address.
        const bool may_guard = is_atomic(access.kind) && read->first_address == read->last_address;
        const char* address = read->last_addresses[store.last_thread];
        if (address == nullptr || !(was_last || may_guard)) continue;
        if (!is_atomic(access.kind)) read->runs_at_store = read->runs;
        if (!access.region->span.holds(address, read->bytes)) continue;
        EarlierRead& earlier = store.earlier_reads[read];
        ++earlier.times;
        earlier.is_in_phase |= was_last;
        if (!span_of(address, read->bytes).overlaps(access.span())) continue;
        ++earlier.same_address;
        earlier.has_store_between |= read->runs_at_store == read->runs;
    }
}

void Instructions::learn_result(Instruction& own, const Worker& worker, const Access& access,
                                Time phase) {
    own.has_just_changed = access.changed;
    if (!access.changed || own.varies) return;
    const Change last = std::exchange(
        own.change,
        {worker.before_store, value_at(access.address, access.bytes), worker.serial, phase});
    const bool is_unrelated =
        last.block == 0 || (last.phase != phase && (own.is_shared || last.block == worker.serial));
    own.varies = !is_unrelated && (last.from != own.change.from || last.to != own.change.to);
}

std::uint64_t Instructions::count_reads() const {
    std::uint64_t total = 0;
    for (const Instruction* read : reads_) total += read->runs;
    return total;
}

bool Instructions::are_long_walk() const {
    constexpr std::uint64_t kLeastStride = 128;
    constexpr std::uint64_t kLeastPages = 128;
    std::uint64_t runs = 0;
    std::uint64_t strides = 0;
    std::uint64_t pages = 0;
    for (const std::vector<Instruction*>* some : {&reads_, &stores_}) {
        for (const Instruction* own : *some) {
            if (own->is_shared) continue;
            runs += own->runs;
            const auto bytes =
                static_cast<std::uint64_t>(std::abs(own->last_address - own->first_address));
            if (own->runs < 2 || bytes < (own->runs - 1) * kLeastStride) continue;
            strides += own->runs;
            pages += std::min(own->runs, bytes / kShadowPageBytes);
        }
    }
    return 3 * strides > 2 * runs && pages >= kLeastPages;
}

}  // namespace cuda_emu
