#include "variables.h"

#include <algorithm>
#include <cstring>
#include <vector>

#include "block.h"
#include "machine.h"
#include "messages.h"

namespace cuda_emu {
namespace {

constexpr std::size_t kMostDynamicBytes = 232448;
constexpr std::size_t kFarthestStray = 512;

alignas(1024) char dynamic_memory[kMostDynamicBytes + kFarthestStray];

struct Shared {
    std::vector<BlockVariable> outside_functions;
    std::vector<BlockVariable> of_block;
    std::size_t room_bytes = 0;
};

Shared& shared() {
    static auto* const all = new Shared;
    return *all;
}

void add_to_block(const BlockVariable& variable) {
    shared().of_block.push_back(variable);
    std::memset(variable.span.begin, kPoison, variable.span.bytes);
}

// Every thread passes the declaration, and the first of a block brings the variable to life.
void declare_shared(const BlockVariable& variable) {
    for (const BlockVariable& known : shared().of_block) {
        if (known.span.begin == variable.span.begin) return;
    }
    const HostWork work;
    if (variable.span.bytes > shared().room_bytes) {
        fail_kernel(block_text() + " has no room for " + name_of(variable) +
                        ": a block has 48 KiB of shared memory, unless cudaFuncSetAttribute gives "
                        "it more that is dynamic",
                    cudaErrorLaunchOutOfResources);
    }
    shared().room_bytes -= variable.span.bytes;
    add_to_block(variable);
}

void declare_global(const Span& span, const char* name, Space space, bool read_only) {
    if (find_region(span.begin) != nullptr) return;
    const char* keyword = space == Space::managed    ? "__managed__"
                          : space == Space::constant ? "__constant__"
                                                     : "__device__";
    Region& variable = adopt(space, span, format("the %s variable '%s'", keyword, name));
    variable.read_only = read_only;
    if (!read_only && space != Space::managed) variable.first_value.assign(span.begin, span.bytes);
}

}  // namespace

bool declare(const volatile void* address, std::size_t bytes, const char* name, Space space,
             bool read_only) {
    const Span span = span_of(address, bytes);
    if (space == Space::shared && running_kernel) {
        declare_shared({span, name});
    } else if (space == Space::shared) {
        shared().outside_functions.push_back({span, name});
    } else if (running_kernel) {
        const HostWork work;
        declare_global(span, name, space, read_only);
        open_variables();
    } else {
        declare_global(span, name, space, read_only);
    }
    return true;
}

void* dynamic_shared_memory() { return dynamic_memory; }

std::string name_of(const BlockVariable& variable) {
    return variable.name != nullptr
               ? format("the __shared__ variable '%s'", variable.name)
               : "the dynamic shared memory, whose size is the launch's third parameter";
}

const BlockVariable* nearest_block_variable(const void* address) {
    if (span_of(dynamic_memory, sizeof dynamic_memory).holds(address))
        return &shared().of_block.front();
    const BlockVariable* nearest = nullptr;
    std::size_t least = kFarthestStray;
    for (const BlockVariable& variable : shared().of_block) {
        if (variable.span.holds(address)) return &variable;
        const std::size_t offset = variable.span.offset_of(address);
        const std::size_t distance = std::min(offset - variable.span.bytes, 0 - offset);
        if (distance < least && variable.name != nullptr) {
            nearest = &variable;
            least = distance;
        }
    }
    return nearest;
}

void begin_block_variables(std::size_t dynamic_bytes, std::size_t most_bytes) {
    shared().of_block.clear();
    shared().room_bytes = std::min<std::size_t>(most_bytes - dynamic_bytes,
                                                attribute(cudaDevAttrMaxSharedMemoryPerBlock));
    add_to_block({{dynamic_memory, dynamic_bytes}, nullptr});
    for (const BlockVariable& variable : shared().outside_functions) add_to_block(variable);
}

}  // namespace cuda_emu
