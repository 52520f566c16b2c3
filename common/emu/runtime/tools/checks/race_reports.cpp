#include "race_reports.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "../../../include/cuda_emu/access.h"
#include "../../base/findings.h"
#include "../../base/singleton.h"
#include "../../base/source_lines.h"
#include "../../base/system.h"
#include "../../memory/address_text.h"

namespace cuda_emu {
namespace {

enum class Distance : std::uint8_t { lanes, warps, blocks };

// The lines that the program has marked, each as "main.cu:12" with no folder.
struct IntendedRaces {
    std::set<std::string> lines;
};

bool is_intended(const Conflict& conflict) {
    const auto is_marked = [](const Conflict::Side& side) {
        const std::string& line = line_of(side.instruction->code);
        return singleton<IntendedRaces>().lines.count(line.substr(line.rfind('/') + 1)) > 0;
    };
    return is_marked(conflict.earlier) || is_marked(conflict.later);
}

// CUB's blocks pass their sums on through volatile memory, and its threads put what they have no
// use for in one place of their shared memory. No caller can cause either.
bool is_librarys_own(const Conflict& conflict, const Verdict& verdict, bool is_library_kernel) {
    const auto is_so = [&](const Conflict::Side& side) {
        const Instruction& own = *side.instruction;
        return ((verdict.severity == Severity::note && !is_plain(own.kind)) ||
                (is_library_kernel && own.is_shared)) &&
               is_in_library(own.code);
    };
    return is_so(conflict.earlier) && is_so(conflict.later);
}

Distance distance_of(const Conflict& conflict) {
    if (conflict.earlier.block != conflict.later.block) return Distance::blocks;
    const bool is_one_warp =
        conflict.earlier.thread / kWarpLanes == conflict.later.thread / kWarpLanes;
    return is_one_warp ? Distance::lanes : Distance::warps;
}

long number_of(const std::string& line) {
    return std::strtol(line.c_str() + line.rfind(':') + 1, nullptr, 10);
}

// Where a barrier must go, if the storing thread has itself been through the read since the last.
std::string place_of_barrier(const Instruction& store, const Instruction& read) {
    if (!store.after(read).is_in_phase) return "between the two";
    const std::string& store_line = line_of(store.code);
    const std::string& read_line = line_of(read.code);
    if (store_line == read_line)
        return "between the read and the write: read into a variable, wait, and then write";
    const bool is_one_file =
        store_line.substr(0, store_line.rfind(':')) == read_line.substr(0, read_line.rfind(':'));
    if (!is_one_file || number_of(store_line) > number_of(read_line)) return "between the two";
    const std::string at_end = "after " + read_line +
                               ", so that no thread writes the next values while another still "
                               "reads these. In a loop, that is the end of its body";
    return store.follows_barrier ? at_end : "between the two, and a second one " + at_end;
}

std::string fix_for(const Conflict& conflict, bool is_cooperative) {
    const auto [store, other] = conflict.store_and_other();
    const Distance distance = distance_of(conflict);
    const bool spans_launch = distance == Distance::blocks && !is_cooperative;
    if (conflict.weak_order == WeakOrder::poll && !conflict.is_lost_update())
        return "call __threadfence() after the first access and before the flag is changed.";
    if (conflict.weak_order == WeakOrder::shuffle) return "put __syncwarp() between the two.";
    if (conflict.weak_order == WeakOrder::lockstep && !conflict.is_lost_update())
        return "put __syncwarp() between each read and write of that memory, or pass the values "
               "with __shfl_down_sync.";

    // A store that only ever clears the value needs no atomic, but must wait for its readers.
    const bool needs_atomic = conflict.is_lost_update() && (store.varies || store.change.to != 0);
    std::string fix;
    if (needs_atomic) {
        fix = "use an atomic function, such as atomicAdd, atomicMax or atomicCAS";
    } else if (is_atomic(other.kind) && spans_launch) {
        fix =
            "set the first value with cudaMemset, or in a launch of its own, and use the atomic in "
            "a second launch";
    } else if (&store == &other) {
        fix = "give each thread an element of its own, or use an atomic function such as atomicAdd";
    } else if (spans_launch) {
        fix = "move the later part to a second launch, since blocks cannot wait for each other";
    } else if (distance == Distance::blocks) {
        fix = "put the grid's barrier, grid.sync(), between the two";
    } else {
        fix = distance == Distance::warps ? "put a barrier, __syncthreads(), "
                                          : "put a barrier, __syncwarp() or __syncthreads(), ";
        fix += place_of_barrier(store, other);
    }
    if (store.kind == AccessKind::atomic_update && store.after(other).same_address > 0) {
        fix += ". To take a place in a list, use the value that atomicAdd returns";
    } else if (other.bytes > store.bytes && !stores(other.kind)) {
        fix += ". If the reader does not need that member, let it copy only those that it needs";
    } else if (!store.is_shared && store.is_in_array && !is_atomic(store.kind) &&
               !stores(other.kind) && !conflict.is_lost_update()) {
        fix = "read from one array and write to another, or " + fix;
    }
    if (conflict.follows_signal && !is_atomic(store.kind) && !is_atomic(other.kind))
        fix +=
            ". If a lock, a counter or a flag is meant to order them, call __threadfence() "
            "after the accesses and before that is changed";
    if (!conflict.is_lost_update() && !store.is_shared)
        fix += ". If any order is right, mark either line with the comment // intended race";
    return fix + ".";
}

const char* fix_between_kernels(const Conflict& conflict, const LaunchTree& launch_tree) {
    if (!launch_tree.is_ancestor(conflict.earlier.block, conflict.later.block))
        return "launch both kernels from one block into one stream, or launch the second into "
               "cudaStreamTailLaunch.";
    return "do the first before the launch, with a __syncthreads() between them if another thread "
           "launches. What needs a child's results belongs in a kernel that is launched into "
           "cudaStreamTailLaunch.";
}

std::string access_text(const LaunchTree::Member& kernel, const Conflict::Side& side,
                        const std::string& object) {
    const AccessKind kind = side.instruction->kind;
    const char* verb = is_atomic(kind) ? " uses an atomic on "
                       : stores(kind)  ? " writes "
                                       : " reads ";
    return "at " + line_of(side.instruction->code) + ", " +
           block_text(kernel.blocks, side.block - kernel.first_block) + ", " +
           thread_text(kernel.threads, side.thread) + verb + object;
}

}  // namespace

bool intend_race(const char* line) { return singleton<IntendedRaces>().lines.insert(line).second; }

std::uint64_t RaceReports::add(const Conflict& conflict, const Access& later) {
    Case& known = cases_[{conflict.earlier.instruction, conflict.later.instruction,
                          conflict.weak_order, conflict.has(kChanged), conflict.has(kSignalled)}];
    if (known.times++ == 0 || distance_of(conflict) > distance_of(known.example)) {
        known.example = conflict;
        known.element = element_text(later.address, later.bytes, *later.region);
    }
    static const bool is_debugged = has_debugger();
    if (is_debugged && blamed_.count(later.code) == 0 &&
        judge(conflict).severity == Severity::error && !is_intended(conflict)) {
        due_at_[0] = conflict.earlier.instruction;
        due_at_[1] = conflict.later.instruction;
    }
    return known.times;
}

void RaceReports::give(const LaunchTree& launch_tree, bool is_cooperative) {
    struct Charge {
        Verdict verdict;
        Case best;
        std::uint64_t times = 0;
    };
    const auto weight = [](const Verdict& verdict, const Case& known) {
        return std::tuple(verdict.severity, known.example.is_lost_update(),
                          distance_of(known.example), known.example.later.instruction->code,
                          known.example.earlier.instruction->code);
    };
    std::map<std::pair<std::string, std::string>, Charge> by_lines;
    due_at_[0] = due_at_[1] = nullptr;
    for (const auto& [key, known] : std::exchange(cases_, {})) {
        const Verdict verdict = judge(known.example);
        if (verdict.severity == Severity::none || is_intended(known.example) ||
            is_librarys_own(known.example, verdict, is_library_kernel))
            continue;
        const void* first = known.example.earlier.instruction->code;
        const void* second = known.example.later.instruction->code;
        if (verdict.severity == Severity::error) blamed_.insert({first, second});
        Charge& charge = by_lines[std::minmax(line_of(first), line_of(second))];
        if (charge.times == 0 || weight(verdict, known) > weight(charge.verdict, charge.best))
            charge = {verdict, known, charge.times};
        charge.times += known.times;
    }
    // An unrolled loop would give the same note for each of its lines.
    std::set<const char*> doubts;
    for (const auto& [lines, charge] : by_lines) {
        const Conflict& conflict = charge.best.example;
        const bool is_mistake = charge.verdict.severity == Severity::error;
        if (!is_mistake && !doubts.insert(charge.verdict.doubt).second) continue;
        const std::string opening =
            is_mistake ? "To fix it, "
                       : format("That is harmless if %s. If not, ", charge.verdict.doubt);
        const LaunchTree::Member& first = launch_tree.member_with(conflict.earlier.block);
        const LaunchTree::Member& second = launch_tree.member_with(conflict.later.block);
        const bool is_one_kernel = &first == &second;
        report(
            {kRace,
             is_mistake,
             {lines.first, lines.second},
             format("in kernel '%s', ", first.name) +
                 access_text(first, conflict.earlier, charge.best.element) + ", and " +
                 (is_one_kernel ? ""
                                : format("in kernel '%s', launched from a kernel, ", second.name)) +
                 access_text(second, conflict.later, "it") + ", with nothing to order them",
             opening + (is_one_kernel ? fix_for(conflict, is_cooperative && first.depth == 0)
                                      : fix_between_kernels(conflict, launch_tree)),
             charge.times,
             first.name});
    }
}

}  // namespace cuda_emu
