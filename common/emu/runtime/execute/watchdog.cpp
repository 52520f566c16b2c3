#include "watchdog.h"

#include <set>

#include "../base/lasting.h"
#include "../base/messages.h"
#include "../base/source_lines.h"
#include "../base/system.h"

namespace cuda_emu {
namespace {

constexpr std::clock_t kQuietTime = 2 * CLOCKS_PER_SEC;
constexpr std::clock_t kLongestBlock = 3 * CLOCKS_PER_SEC;

struct Watch {
    std::uint64_t blocks_done = 0;
    std::clock_t since = 0;       // the kernel's CPU time when that was first seen
    std::set<const char*> named;  // kernels
};

// A loop that touches no memory never comes to a hook, so after a whole tick it is looked at from
// here. That is safe, as it is then in the kernel's own code and holds no lock.
void on_tick() {
    if (tick_is_due != 0 && running_worker != nullptr) {
        look_at_kernel(*running_worker);
    } else {
        tick_is_due = 1;
    }
}

const char* advice_for(const Worker& worker) {
    if (worker.polls.of_host) return "It seems to wait for the host to change a flag";
    if (worker.slice.spun && worker.blocks_done + 1 < worker.grid->block_count())
        return kBlocksCannotWait;
    return "If it is not meant to take so long, check what ends the loop there";
}

void name_long_block(const Worker& worker) {
    observe_kernel_end();
    const std::string line = current_line();
    note(format("%s is still running after %d s%s%s. %s.", running_thread_text(worker).c_str(),
                static_cast<int>(worker.cpu_time() / CLOCKS_PER_SEC), line.empty() ? "" : ", at ",
                line.c_str(), advice_for(worker)));
}

}  // namespace

Watchdog::Watchdog(const Worker& worker) {
    if (!worker.stepped_aside) {
        lasting<Watch>().blocks_done = 0;
        lasting<Watch>().since = 0;
    }
    start_ticking(on_tick);
}

Watchdog::~Watchdog() {
    stop_ticking();
    tick_is_due = 0;
    show_progress("");
}

void look_at_kernel(const Worker& worker) {
    const HooksOff off;
    tick_is_due = 0;
    Watch& watch = lasting<Watch>();
    const std::clock_t now = worker.cpu_time();
    if (std::exchange(watch.blocks_done, worker.blocks_done) != worker.blocks_done)
        watch.since = now;
    if (now - watch.since > kLongestBlock) {
        if (watch.named.insert(worker.grid->name).second) name_long_block(worker);
    } else if (now > kQuietTime && worker.blocks_done > 0 && errors_go_to_terminal()) {
        const double share = static_cast<double>(worker.blocks_done) /
                             static_cast<double>(worker.grid->block_count());
        show_progress(format("kernel '%.30s': %d%% done, about %.0f s to go", worker.grid->name,
                             static_cast<int>(100 * share),
                             static_cast<double>(now) / CLOCKS_PER_SEC * (1 - share) / share));
    }
}

}  // namespace cuda_emu
