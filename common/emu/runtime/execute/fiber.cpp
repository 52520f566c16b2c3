#include "fiber.h"

#include <atomic>

#include "../base/findings.h"
#include "../base/system.h"
#include "worker.h"

namespace cuda_emu {
namespace {

// A list that only grows, so that a fault's handler can read it with no lock.
struct StackGuard {
    Span addresses;
    Worker* owner;
    const StackGuard* next;
};
std::atomic<const StackGuard*> stack_guards{nullptr};

Fiber make_fiber(Worker* owner) {
    const Span stack = map_stack(kStackBytes);
    if (stack.bytes == 0) {
        stop(kUnsupported,
             "the system has no memory left for a thread's stack: use smaller blocks, or raise "
             "`ulimit -v` if it is set");
    }
    auto* guard =
        new StackGuard{{stack.begin - kStackGuardBytes, kStackGuardBytes}, owner, nullptr};
    while (!stack_guards.compare_exchange_weak(guard->next, guard)) {
    }
    return {stack.begin};
}

}  // namespace

Fiber Fibers::start(void (*entry)()) {
    Worker* owner = running_worker;
    const HooksOff off;
    if (spare_.empty()) spare_.push_back(make_fiber(owner));
    const auto [stack, left_at] = spare_.back();
    spare_.pop_back();
    if (left_at != nullptr) permit(left_at, kStackBytes - span_of(stack, 0).offset_of(left_at));
    return {stack, prepare_stack({stack, kStackBytes}, entry, left_at)};
}

std::uint64_t Fibers::jump_with_sanitizer(Fiber& from, const Fiber& to, std::uint64_t result) {
    leaving_host_ = &from == &host;
    const Stack next = &to == &host ? host_stack_ : Stack{to.stack, kStackBytes};
    sanitizer->start_switch(nullptr, next.bottom, next.bytes);
    result = cuda_emu_switch(&from.saved, to.saved, result);
    land();
    return result;
}

void Fibers::land() {
    if (sanitizer == nullptr) return;
    Stack left;
    sanitizer->finish_switch(nullptr, &left.bottom, &left.bytes);
    if (leaving_host_) host_stack_ = left;
}

Worker* overflowed_at(const void* address) {
    for (const StackGuard* guard = stack_guards; guard != nullptr; guard = guard->next) {
        if (guard->addresses.holds(address)) return guard->owner;
    }
    return nullptr;
}

}  // namespace cuda_emu
