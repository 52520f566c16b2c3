// Passes what observer.h hears to the tools. Only bounds is among the basic checks.
#include "../base/lasting.h"
#include "../base/sanitizers.h"
#include "../base/settings.h"
#include "../execute/observer.h"
#include "../memory/variables.h"
#include "bounds.h"
#include "host_waits.h"
#include "races.h"
#include "sampling.h"
#include "shortcuts.h"
#include "stream_waits.h"
#include "unset.h"

namespace cuda_emu {
namespace {

struct Tools {
    Tools() {
        if (all || kSanitized || settings().checks == Checks::basic) return;
        note(
            "Races, missing waits and unset memory are not checked. That needs g++ or clang 11 or "
            "later, and no -fsanitize=address.");
    }

    const bool all = checks_order();
    Bounds bounds;
    Races races;
    UnsetMemory unset;
    StreamWaits stream_waits;
    HostWaits host_waits;
    Sampling sampling;
    const char* kernel = nullptr;
    bool checks_block = false;  // for races and unset memory
    std::uint64_t resets = 0;   // of the shortcuts
};

Tools& tools() { return lasting<Tools>(); }

// A block's shared memory is its own. So, for all that the tools know, is a kernel's heap.
bool is_seen_by_streams(const Region& region) {
    return region.space != Space::shared && region.space != Space::heap;
}

Usage usage_of(const Access& access) {
    if (access.kind == AccessKind::read) return Usage::read;
    if (access.kind == AccessKind::volatile_read) return Usage::poll;
    if (is_atomic(access.kind)) return access.changed ? Usage::atomic : Usage::poll;
    return access.changed ? Usage::write : Usage::rewrite;
}

// Call it after anything that a shortcut depends on may have changed.
void update_round(const Tools& own) { shortcut_round = own.resets + own.races.layout(); }

void make_shortcut(Tools& own, const Access& access, const Span& owned) {
    const std::size_t start = owned.offset_of(access.address) / kShadowPageBytes * kShadowPageBytes;
    const Span page = {owned.begin + start, std::min(kShadowPageBytes, owned.bytes - start)};
    if (!page.holds(access.address, access.bytes)) return;
    Shortcut& shortcut = shortcut_at(access.code, access.address);
    shortcut.code = access.code;
    shortcut.round = shortcut_round;
    shortcut.page = page.begin;
    shortcut.end = page.bytes - access.bytes + 1;
    shortcut.odd_bits = 0;
    shortcut.races.instruction = nullptr;
    shortcut.read_bytes = nullptr;
    if (access.region == nullptr) return;
    open(*access.region, page);
    if (own.all && is_seen_by_streams(*access.region))
        shortcut.read_bytes = own.stream_waits.bytes_for(access, Usage::read);
    if (!own.checks_block) return;
    shortcut.odd_bits = access.bytes - 1;
    if (own.unset.has_suspects() || !own.races.prepare_shortcut(access, shortcut.races))
        shortcut.code = nullptr;
}

void forget_owners() {
    tools().bounds.forget();
    ++tools().resets;
    update_round(tools());
}

}  // namespace

void observe_command(const std::shared_ptr<const Work>& work) {
    forget_owners();
    if (tools().all) tools().stream_waits.begin_command(work);
}

void observe_command_end() {
    if (tools().all) tools().stream_waits.end_command();
}

void observe_transfer(const Access& source, const Access& destination) {
    if (!tools().all) return;
    tools().unset.before_transfer(source, destination);
    tools().stream_waits.before_transfer(source, destination);
}

void observe_release(Region& region) {
    if (tools().all) tools().stream_waits.before_release(region);
}

void observe_kernel(const Worker& worker) {
    tools().kernel = worker.grid->name;
    if (tools().all) tools().races.begin_kernel(worker);
}

void observe_block(const Worker& worker) {
    Tools& own = tools();
    if (!own.all) return;
    if (own.checks_block) ++own.resets;  // since a skipped block does not move the time on
    own.checks_block = own.sampling.chooses_block(own.kernel, own.races.accesses());
    own.checks_block ? own.races.begin_block(worker) : own.races.skip_block();
    own.unset.begin_block();
    update_round(own);
}

void observe_kernel_end() {
    Tools& own = tools();
    if (!own.all) return;
    own.sampling.end_kernel(own.kernel, own.races.accesses());
    own.unset.end_kernel(own.races.end_kernel());
}

void observe_access(Worker& worker, Access& access) {
    Tools& own = tools();
    const Span owned = own.bounds.check(worker, access);
    if (access.region != nullptr && own.checks_block) {
        own.unset.before_access(worker, access);
        own.races.before_access(worker, access);
        if (own.unset.has_suspects()) ++own.resets;
        update_round(own);
    }
    if (access.region != nullptr && own.all && !stores(access.kind) &&
        is_seen_by_streams(*access.region))
        own.stream_waits.add(access, usage_of(access));
    if (access.kind == AccessKind::read) make_shortcut(own, access, owned);
}

void observe_store(const Worker& worker, const Access& access) {
    Tools& own = tools();
    if (!own.all) return;
    own.unset.after_store(worker, access);
    if (is_seen_by_streams(*access.region)) own.stream_waits.add(access, usage_of(access));
    if (!own.checks_block) return;
    own.races.after_store(worker, access);
    update_round(own);
}

void observe_misaligned(Worker& worker, const void* address, std::size_t alignment) {
    fail_misaligned(worker, address, alignment);
}

void observe_heap_change() { forget_owners(); }

void observe_barrier() {
    if (!tools().checks_block) return;
    tools().unset.barrier();
    tools().races.barrier();
    update_round(tools());
}

void observe_warp_sync(unsigned warp, unsigned lanes) {
    if (!tools().checks_block) return;
    tools().unset.warp_sync(warp);
    tools().races.order.warp_sync(warp, lanes);
    update_round(tools());
}

void observe_fence(unsigned thread, bool beyond_block) {
    if (beyond_block) tools().stream_waits.fence();
    if (!tools().checks_block) return;
    tools().races.order.fence(thread, beyond_block);
    update_round(tools());
}

Span observe_host_access(Access access, const std::shared_ptr<const Work>& callback) {
    Tools& own = tools();
    Region* region = access.region = find_region(access.address);
    const Span surroundings = surroundings_of(access.address);
    if (region != nullptr) show_host_value(*region);
    if (!own.all) return surroundings;
    if (region == nullptr) {
        if (!callback) return own.host_waits.check_ordinary(access, surroundings);
        if (!stores(access.kind)) return surroundings;
        own.host_waits.add_signal(access.span(), callback);
        return access.span();
    }
    // What is left out here is a mistake of another kind, which the pages themselves catch.
    if (!region->host_may_touch()) return surroundings;
    if (region->freed || !region->span.holds(access.address)) return {};
    if (!callback) return own.host_waits.check(access);

    access.bytes = std::min(access.bytes, region->span.bytes - access.offset());
    access.changed = stores(access.kind);
    own.stream_waits.begin_command(callback);
    own.stream_waits.add(access, usage_of(access));
    return {};
}

}  // namespace cuda_emu
