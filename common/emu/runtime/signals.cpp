#include "signals.h"

#include <signal.h>

#include <cstddef>

#include "block.h"
#include "memory.h"
#include "messages.h"

namespace cuda_emu {
namespace {

constexpr int kSignals[] = {SIGSEGV, SIGBUS, SIGFPE};
struct sigaction earlier_actions[3];

std::string host_mistake(const void* address, const Region& region) {
    const std::string place = place_text(address, region.span, region.name);
    if (region.freed)
        return "use after free: host code touched memory " + place + ", which was freed";
    if (region.host_may_touch()) return "host code touched memory " + place;
    if (address < region.span.begin)  // where free looks for its own notes
        return "host code touched device memory, " + place + ": to free it, use cudaFree";
    return "host code touched device memory, " + place +
           ": copy it with cudaMemcpy, or use cudaMallocManaged";
}

// Little of this is safe in a handler, but the process ends here in any case.
void on_fault(int signal, siginfo_t* fault, void* /*context*/) {
    const bool in_kernel = running_kernel;
    const HostWork work;
    Region* region = signal == SIGFPE ? nullptr : find_region(fault->si_addr);
    if (in_kernel && region != nullptr && !region->freed && !region->open &&
        region->space == Space::device && region->span.holds(fault->si_addr)) {
        open(*region);  // a library function got there before any hook
        return;
    }
    if (in_kernel) {
        stop(running_thread_text() +
             (signal == SIGFPE ? " divided an integer by zero"
              : region != nullptr
                  ? " touched memory " + place_text(fault->si_addr, region->span, region->name)
                  : " overflowed its stack, or used a stray address"));
    }
    if (region != nullptr) stop(host_mistake(fault->si_addr, *region));
    // Not CUDA's: the instruction runs again, and whoever had the signal before gets it.
    for (std::size_t i = 0; i < std::size(kSignals); ++i)
        sigaction(kSignals[i], &earlier_actions[i], nullptr);
}

bool install_handlers() {
    struct sigaction action{};
    action.sa_sigaction = on_fault;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    for (std::size_t i = 0; i < std::size(kSignals); ++i)
        sigaction(kSignals[i], &action, &earlier_actions[i]);
    return true;
}

// A handler cannot run on a stack that has just overflowed. Only the thread whose turn it is runs a
// kernel, and any other that faults is about to end the process, so all can share this one.
bool lend_spare_stack() {
    static char spare[1U << 18U];
    stack_t stack{};
    if (sigaltstack(nullptr, &stack) != 0 || (stack.ss_flags & SS_DISABLE) == 0) return false;
    stack.ss_sp = spare;
    stack.ss_size = sizeof spare;
    stack.ss_flags = 0;
    return sigaltstack(&stack, nullptr) == 0;
}

}  // namespace

void watch_for_faults() {
    [[maybe_unused]] static const bool installed = install_handlers();
    [[maybe_unused]] thread_local const bool lent = lend_spare_stack();
}

}  // namespace cuda_emu
