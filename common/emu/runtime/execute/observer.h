// What the tools hear of a running program. The layers below call these, and tools/tools.cpp passes
// each on to the tools that want it. All are called under the runtime lock, with the hooks off. In
// a batch that may be shared, several workers call them at once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <vector>

#include "../../include/cuda_emu/access.h"
#include "../../include/cuda_emu/control_flow.h"
#include "../base/stream_order.h"
#include "../memory/regions.h"

namespace cuda_emu {

struct ChildLaunch;
struct Grid;
struct Operand;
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
void observe_command(const std::shared_ptr<const StreamWork>& work);
void observe_command_end();

// A copy is about to move these bytes. A memset has no source, and ordinary memory no region.
void observe_transfer(const Access& source, const Access& destination);
// A library's routine is about to read or write these bytes, which are all or part of the operand.
void observe_operand(const Access& access, const Operand& operand);
void observe_routine_end();
void observe_release(Region& region);

// ---- Kernels ----

enum class CheckLevel : std::uint8_t {
    full,    // the checks for races and uninitialized memory see the block, if they are on
    traced,  // the tools still hear of every access
    cached,  // they do not hear of those that hit the range cache
};

// How to run the blocks that come next.
struct BlockBatch {
    std::uint64_t begin = 0;  // a position. The blocks before it are left out, as by an estimate.
    std::uint64_t end = 0;
    CheckLevel check_level = CheckLevel::full;
    bool may_be_shared = false;  // among a thread pool
    bool traces_control_flow = false;
    bool keeps_warps_together = false;
    bool interleaves_lanes = false;  // in their loops, which go by the marks of control flow
    bool is_trial = false;  // a thread pool runs it at the full level, and it may be undone
    bool is_block_singled_out = false;  // the running one has the full level, and the rest do not
};

// The stream into which a kernel launches a child.
struct ChildStream {
    std::uint64_t stream = 0;  // 0 for none
    bool is_tail = false;
    bool follows_event = false;
};

// Before a launch from the host. True if it repeats an earlier one, and the memory and the tools
// are now as if it had run.
bool observe_repeat(const Grid& grid);
void observe_kernel(const Worker& worker);
// The running thread launches a kernel. What this returns goes in the child's grid.
std::shared_ptr<const ChildLaunch> observe_launch(const Worker& worker, const ChildStream& route);
// In place of observe_kernel_end for one kernel and observe_kernel for the next, which is a child.
void observe_child(const Worker& worker);
BlockBatch observe_batch(const Worker& worker);
// The workers have ended a trial, or the leader's fault says that one has given it up. If this
// returns false, it has undone all that they did.
bool observe_trial_end(const Worker& leader);
void observe_block(Worker& worker);
// A block that was singled out has ended, or is suspended.
void observe_singled_out_end(Worker& worker);
// When the kernel has ended, is about to stop the program, or looks as if it will never end.
void observe_kernel_end(bool has_failed);

// A block of a cooperative launch is suspended, and comes back with these shared variables.
void observe_block_suspended(const Worker& worker);
void observe_block_resumed(Worker& worker, const std::vector<Region*>& shared);
void observe_grid_barrier(const Worker& worker);
// The same for a kernel that has stepped aside, when another is to run before it goes on.
void observe_kernel_suspended(Worker& worker);
void observe_kernel_resumed(Worker& worker, const std::vector<Region*>& shared);

// Before a plain read by an instruction that always reads as many bytes, with the hooks on. It
// calls no function, and returns false if the read needs observe_access.
bool observe_usual_read(const Worker& worker, const char* address, std::size_t bytes,
                        const void* code);
// Before each other access. It sets the access's region, and returns only if the kernel may go on.
void observe_access(Worker& worker, Access& access);
// After each store or atomic, and before the thread's next store or synchronisation.
void observe_store(Worker& worker, const Access& access);
[[noreturn]] void observe_misaligned(Worker& worker, const void* address, std::size_t alignment);
void observe_heap_change();

void observe_mark(Worker& worker, ControlFlowMark mark, const void* code);

// These two may change the check level of the running block. A lane's rest counts as a slice's end.
void observe_slice(Worker& worker, bool spins_plainly);
void observe_barrier(Worker& worker);

void observe_warp_sync(const Worker& worker, unsigned warp, unsigned lanes, bool is_shuffle);
void observe_tile_sync(const Worker& worker, unsigned first_warp, unsigned end_warp);
void observe_named_arrival(const Worker& worker, unsigned id, unsigned warp);
void observe_named_barrier(const Worker& worker, unsigned id, unsigned waiting_warps);
// These threads have shuffled or voted, and their values are in the worker.
void observe_exchange(const Worker& worker, unsigned warp, unsigned lanes);
void observe_tile_exchange(const Worker& worker, unsigned first_thread, unsigned size);
// The running thread is at the top of a loop that reads volatile memory.
void observe_poll(const Worker& worker);
void observe_print(const Worker& worker);
void observe_fence(const Worker& worker, bool beyond_block);

// ---- Host code ----

// The program is about to end in a way that calls no handler.
void observe_exit();
// Ends the program if it has been asked to end, and owes a profile. For the thread that holds the
// runtime lock, or runs the earliest block.
void heed_request_to_end();
// The program is about to end, and to give its verdict.
void observe_last_findings();
// A setting or an object has changed, on which a kernel's outcome may depend.
void observe_device_change();
// A shared library is about to leave memory, with its code and its kernels' names.
void observe_unload();

// `callback` is the command that the code runs as, if any. Returns addresses at which the same
// access needs no look until host_watch_version changes.
Span observe_host_access(Access access, const std::shared_ptr<const StreamWork>& callback);

}  // namespace cuda_emu
