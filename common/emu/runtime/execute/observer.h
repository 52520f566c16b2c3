// What the tools hear of a running program. The layers below call these, and tools/tools.cpp passes
// each on to the tools that want it. All are called during a turn, with the hooks off. In a
// stretch that may be shared, several workers call them at once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <vector>

#include "../../include/cuda_emu/access.h"
#include "../../include/cuda_emu/paths.h"
#include "../base/work.h"
#include "../memory/regions.h"

namespace cuda_emu {

struct Origin;
struct Worker;

struct Access {
    char* address = nullptr;
    std::size_t bytes = 0;
    const void* code = nullptr;  // the hook's return address
    AccessKind kind = AccessKind::read;
    bool block_scope = false;  // of an atomic
    bool changed = false;      // of a store that is done: the memory holds another value now
    Region* region = nullptr;  // null for a kernel's arguments and constants

    Span span() const { return {address, bytes}; }
    std::size_t offset() const { return region->span.offset_of(address); }
};

// The first bytes of a value, up to 8, as a number.
inline std::uint64_t value_at(const char* address, std::size_t bytes) {
    if (bytes == sizeof(std::uint32_t)) {  // the usual sizes, which then need no call
        std::uint32_t word = 0;
        std::memcpy(&word, address, sizeof word);
        return word;
    }
    std::uint64_t value = 0;
    if (bytes >= sizeof value) {
        std::memcpy(&value, address, sizeof value);
    } else {
        std::memcpy(&value, address, bytes);
    }
    return value;
}

constexpr bool stores(AccessKind kind) { return kind >= AccessKind::write; }
constexpr bool is_atomic(AccessKind kind) { return kind >= AccessKind::atomic_update; }
constexpr bool is_plain(AccessKind kind) {
    return kind == AccessKind::read || kind == AccessKind::write;
}

// ---- Commands ----

// A command runs between these two. A kernel that steps aside does so more than once.
void observe_command(const std::shared_ptr<const Work>& work);
void observe_command_end();

// A copy is about to move these bytes. A memset has no source, and ordinary memory no region.
void observe_transfer(const Access& source, const Access& destination);
// A library's routine is about to read or write these bytes. Returns the first element that it
// reads and that nothing has written, or null.
const char* observe_operand(const Access& access, std::size_t element_bytes);
void observe_release(Region& region);

// ---- Kernels ----

enum class Pace : std::uint8_t {
    watched,  // the checks for races and unset memory see the block, if they are on
    careful,  // every access is still heard of
    quick,    // those within a window are not
};

// How to run the blocks that come next.
struct Stretch {
    std::uint64_t end = 0;  // a position
    Pace pace = Pace::watched;
    bool may_be_shared = false;  // among a team
    bool follows_paths = false;
    bool keeps_warps_together = false;
};

// The way that a kernel's launch takes.
struct Route {
    std::uint64_t stream = 0;  // 0 for none
    bool is_tail = false;
    bool follows_event = false;
};

void observe_kernel(const Worker& worker);
// The running thread launches a kernel. What this returns goes in the child's grid.
std::shared_ptr<const Origin> observe_launch(const Worker& worker, const Route& route);
// In place of observe_kernel_end for one kernel and observe_kernel for the next, which is a child.
void observe_child(const Worker& worker);
Stretch observe_stretch(const Worker& worker);
void observe_block(const Worker& worker);
// When the kernel has ended, is about to stop the program, or looks as if it will never end.
void observe_kernel_end(bool has_failed);

// A block of a cooperative launch is put aside, and comes back with these shared variables.
void observe_departure(const Worker& worker);
void observe_return(const Worker& worker, const std::vector<Region*>& shared);
void observe_grid_barrier(const Worker& worker);

// Before a plain read by an instruction that always reads as many bytes. It is called with the
// hooks on, and passes to access_in_kernel all but the reads that have nothing to look into.
void observe_read(Worker& worker, const char* address, std::size_t bytes, const void* code);
// Before each other access. It sets the access's region, and returns only if the kernel may go on.
void observe_access(Worker& worker, Access& access);
// After each store or atomic, and before the thread's next store or synchronisation.
void observe_store(const Worker& worker, const Access& access);
[[noreturn]] void observe_misaligned(Worker& worker, const void* address, std::size_t alignment);
void observe_heap_change();

void observe_mark(Worker& worker, PathMark mark, const void* code);

// These two may change the pace of the running block.
void observe_slice(Worker& worker, bool spins_plainly);
void observe_barrier(Worker& worker);

void observe_warp_sync(unsigned warp, unsigned lanes);
void observe_tile_sync(unsigned first_warp, unsigned end_warp);
void observe_fence(unsigned thread, bool beyond_block);

// ---- Host code ----

// The program is about to end in a way that calls no handler.
void observe_exit();
// A shared library is about to leave memory, with its code and its kernels' names.
void observe_unload();

// `callback` is the command that the code runs as, if any. Returns addresses at which the same
// access needs no look until host_watch_version changes.
Span observe_host_access(Access access, const std::shared_ptr<const Work>& callback);

}  // namespace cuda_emu
