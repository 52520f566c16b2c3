#include "command.h"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <utility>

#include "../base/devices.h"
#include "../execute/host_code.h"
#include "../execute/kernel.h"
#include "../memory/variables.h"
#include "../tools/repeats/snapshot.h"

namespace cuda_emu {
namespace {

// Opens one end of a transfer. Memory that was freed while the command waited has no bytes.
Access open_end(const char* address, std::size_t bytes, AccessKind kind, int device) {
    Access access = {span_of(address, bytes).begin, bytes, nullptr, kind};
    access.region = find_region(address);
    if (access.region == nullptr) return access;
    if (access.region->freed) return {};
    show_device_value(*access.region, device);
    open(*access.region, access.span());
    return access;
}

bool may_meet_other_stream(const Region& region, const StreamWork& work) {
    return std::any_of(region.users.begin(), region.users.end(),
                       [&](const auto& user) { return !work.comes_after(*user); });
}

// Only a store that another stream's may meet is worth comparing with what is there.
bool may_change(const Transfer& transfer, const Access& source, const Access& destination,
                const StreamWork& work) {
    if (destination.region == nullptr || !may_meet_other_stream(*destination.region, work))
        return true;
    if (source.address != nullptr)
        return std::memcmp(destination.address, source.address, source.bytes) != 0;
    return std::any_of(destination.address, destination.span().end(),
                       [&](char byte) { return byte != static_cast<char>(transfer.value); });
}

// Many timing loops clear a kernel's output before each launch. Null for any other transfer.
Region* region_filled_by(const Transfer& transfer) {
    Region* region = transfer.from == nullptr ? find_region(transfer.to) : nullptr;
    const bool is_whole = region != nullptr && region->span.begin == transfer.to &&
                          region->span.bytes == transfer.width && transfer.height == 1;
    return is_whole && !region->freed ? region : nullptr;
}

bool perform(const Transfer& transfer, const Command& command) {
    Region* filled = region_filled_by(transfer);
    const auto value = static_cast<char>(transfer.value);
    if (filled != nullptr && !may_meet_other_stream(*filled, *command.work) &&
        fill_while_closed(*filled, value)) {
        observe_transfer(
            {}, {transfer.to, transfer.width, nullptr, AccessKind::write, false, true, filled});
        return true;
    }
    for (std::size_t row = 0; row < transfer.height; ++row) {
        Access source;
        if (transfer.from != nullptr) {
            source = open_end(transfer.from + row * transfer.from_pitch, transfer.width,
                              AccessKind::read, command.device);
            if (source.bytes == 0) break;
        }
        Access destination = open_end(transfer.to + row * transfer.to_pitch, transfer.width,
                                      AccessKind::write, command.device);
        if (destination.bytes == 0) break;
        destination.changed = may_change(transfer, source, destination, *command.work);
        observe_transfer(source, destination);
        if (source.address != nullptr) {
            std::memmove(destination.address, source.address, transfer.width);
        } else {
            std::memset(destination.address, transfer.value, transfer.width);
        }
    }
    if (filled != nullptr) remember_fill(*filled, value);
    return true;
}

bool perform(const Grid& grid, Command& command) {
    cudaError_t& fault = device(command.device).fault;
    if (command.worker == nullptr) {
        if (fault != cudaSuccess || observe_repeat(grid)) return true;
        command.worker = &start_kernel(grid);
    }
    command.worker->fault = fault;  // a kernel that fails takes those that wait with it
    if (!run_kernel(*command.worker)) return false;
    fault = command.worker->fault;
    return true;
}

bool perform(const Callback& callback, const Command& command) {
    const cudaError_t status = collect_results(command.device);
    run_callback(command.work, [&] {
        if (callback.function_with_status != nullptr) {
            callback.function_with_status(callback.stream, status, callback.data);
        } else if (status == cudaSuccess) {
            callback.function(callback.data);
        }
    });
    return true;
}

bool perform(const Release& request, const Command& /*command*/) {
    if (Region* region = find_region(request.allocation); region != nullptr && !region->freed) {
        observe_release(*region);
        release(*region);
    }
    return true;
}

bool perform(const Marker& marker, const Command& /*command*/) {
    if (marker.reached) *marker.reached = std::chrono::steady_clock::now();
    return true;
}

// Closing device memory and opening it again is most of the cost of a tiny launch. After many of
// those it stays open until another kind of command, or until a hook sees host code touch it.
bool may_stay_open(const Command& command) {
    constexpr std::uint64_t kMostThreadsOfTiny = 4096;
    constexpr std::uint64_t kManyLaunches = 1000;
    static std::uint64_t tiny_launches = 0;
    const Grid* grid = std::get_if<Grid>(&command.action);
    if (grid == nullptr || !sees_every_access ||
        grid->block_count() > kMostThreadsOfTiny / grid->thread_count())
        return false;
    if (++tiny_launches == kManyLaunches) change_host_watch();
    return tiny_launches >= kManyLaunches;
}

}  // namespace

bool execute(Command& command) {
    heed_request_to_end();
    observe_command(command.work);
    const bool ended =
        std::visit([&](const auto& action) { return perform(action, command); }, command.action);
    observe_command_end();
    if (!may_stay_open(command)) close_chunks();
    if (!sees_every_access) show_host_values();  // since no hook will do it when they are needed
    return ended;
}

cudaError_t collect_results(int index) {
    Device& own = device(index);
    std::fwrite(own.printed.data(), 1, own.printed.size(), stdout);
    own.printed.clear();
    own.fault_seen = own.fault != cudaSuccess;
    return own.fault;
}

}  // namespace cuda_emu
