// Runs a library's routine, and checks the operands that it names.
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "../../include/cuda_emu/library.h"
#include "../base/devices.h"
#include "../base/findings.h"
#include "../base/settings.h"
#include "../base/source_lines.h"
#include "../memory/address_text.h"
#include "../memory/variables.h"
#include "../tools/profile/profile_file.h"
#include "command.h"

namespace cuda_emu {
namespace {

const Command* running_routine = nullptr;

// From the operand's first byte to its last, or SIZE_MAX if that overflows.
std::size_t bytes_of(const Operand& operand) {
    std::size_t count = 0;
    const bool overflows =
        __builtin_mul_overflow(operand.column_stride, operand.columns - 1, &count) ||
        __builtin_add_overflow(count, operand.rows, &count) ||
        __builtin_mul_overflow(count, operand.element_bytes, &count);
    return overflows ? SIZE_MAX : count;
}

// Empty if the operand is correct.
std::string fault_of(const Operand& operand, const Region* region, int user) {
    if (operand.address == nullptr) return "is a null pointer";
    if (region == nullptr)
        return "should be device memory, but is ordinary host memory: copy it to memory from "
               "cudaMalloc";
    if (region->freed) return "is " + region->name + ", which was freed";
    if (region->is_variable && !region->host_may_touch() && !region->address_known)
        return "is the host's address of " + region->name + ": use cudaGetSymbolAddress";
    if (!region->host_may_touch() && !region->is_variable && region->device != user &&
        (device(user).peers >> static_cast<unsigned>(region->device) & 1U) == 0)
        return format("is %s, on device %d, to which device %d has no peer access",
                      region->name.c_str(), region->device, user);
    if (region->span.holds(operand.address, bytes_of(operand))) return "";
    return format("is too short for the %zu bytes that the call's sizes need: it starts ",
                  bytes_of(operand)) +
           address_text(operand.address, *region);
}

void observe(const Operand& operand, Region& region, AccessKind kind) {
    const bool has_gaps = operand.column_stride > operand.rows;
    Access run = {span_of(operand.address, 0).begin,
                  has_gaps ? operand.rows * operand.element_bytes : bytes_of(operand), nullptr,
                  kind};
    run.region = &region;
    run.changed = stores(kind);
    for (std::size_t column = 0; column < (has_gaps ? operand.columns : 1); ++column) {
        observe_operand(run, operand);
        run.address += operand.column_stride * operand.element_bytes;
    }
}

}  // namespace

bool perform(const LibraryRoutine& routine, const Command& command) {
    if (device(command.device).fault != cudaSuccess) return true;
    std::vector<std::max_align_t> aligned(routine.arguments.size() / sizeof(std::max_align_t) + 1);
    routine.arguments.copy(reinterpret_cast<char*>(aligned.data()), routine.arguments.size());
    running_routine = &command;
    is_in_library_routine = true;
    heed_request_to_end();
    routine.body(aligned.data());
    is_in_library_routine = false;
    heed_request_to_end();
    running_routine = nullptr;
    observe_routine_end();
    return true;
}

bool use(const Operand& operand) {
    if (operand.rows == 0 || operand.columns == 0) return true;
    const Command& command = *running_routine;
    Region* region = find_region(operand.address);
    if (const std::string fault = fault_of(operand, region, command.device); !fault.empty()) {
        report_mistake(kBadAccess, format("at %s, the argument %s of %s %s",
                                          line_of(command.work->call).c_str(), operand.name,
                                          command.work->name, fault.c_str()));
        device(command.device).fault = cudaErrorIllegalAddress;
        return false;
    }
    // A library's work is not counted, and a large product would take longer than the estimate.
    constexpr std::size_t kLargestEstimatedMatrix = std::size_t{1} << 18U;
    if (settings().estimates && operand.columns > 1 &&
        operand.rows * operand.columns > kLargestEstimatedMatrix)
        return false;
    show_device_value(*region, command.device);
    open(*region, span_of(operand.address, bytes_of(operand)));
    if (operand.flow != Flow::output) observe(operand, *region, AccessKind::read);
    if (operand.flow != Flow::input) observe(operand, *region, AccessKind::write);
    return true;
}

}  // namespace cuda_emu
