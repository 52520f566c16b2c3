// The small parts of cuda_emu/ptx/runtime.h.
#include "../../include/cuda_emu/ptx/runtime.h"
#include "../base/source_lines.h"
#include "thread_pool.h"
#include "worker.h"

namespace cuda_emu {
namespace {

Worker& worker_for_ptx() {
    if (running_worker == nullptr) stop(kBadCall, "host code ran inline PTX");
    return *running_worker;
}

bool& own_carry_flag() {
    Worker& worker = worker_for_ptx();
    return worker.threads[worker.running].carry;
}

}  // namespace

bool carry_flag() { return own_carry_flag(); }
void set_carry_flag(bool carry) { own_carry_flag() = carry; }

void exit_thread() { exit_running_thread(worker_for_ptx()); }

void refuse_to_run(const char* message, CallSite site) {
    Worker& worker = worker_for_ptx();
    await_earlier_blocks(worker);
    const HooksOff off;
    stop(kUnsupported, "at " + running_text_of(site) + ", " + message, worker.grid->name);
}

std::size_t dynamic_shared_bytes() { return worker_for_ptx().grid->dynamic_shared_bytes; }

}  // namespace cuda_emu
