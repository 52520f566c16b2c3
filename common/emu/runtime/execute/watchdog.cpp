#include "watchdog.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <set>

#include "../base/messages.h"
#include "../base/settings.h"
#include "../base/singleton.h"
#include "../base/source_lines.h"
#include "../base/system.h"
#include "thread_pool.h"

namespace cuda_emu {
namespace {

constexpr std::chrono::seconds kQuietTime{2};
constexpr std::chrono::seconds kLongestBlock{3};
constexpr std::chrono::seconds kLongKernel{90};

// From then on, the timer is left for its next tick to stop, which makes a launch cheaper.
constexpr std::uint64_t kManyLaunches = 1000;

struct Named {
    std::set<const void*> kernels;  // of a block that does not end
    std::set<const void*> long_kernels;
};

double in_seconds(CpuTime time) { return std::chrono::duration<double>(time).count(); }

std::uint64_t launches = 0;
std::atomic<bool> is_watching{false};
std::atomic<bool> is_ticking{false};

void stop_timer() {
    stop_ticking();
    is_ticking = false;
}

// A loop that touches no memory never comes to a hook, so after a whole tick it is looked at from
// here. That is safe, as it is then in the kernel's own code and holds no lock.
void on_tick() {
    if (!is_watching) return stop_timer();
    if (tick_is_due != 0 && running_worker != nullptr) {
        look_at_kernel(*running_worker);
    } else {
        tick_is_due = 1;
    }
}

const char* advice_for(const Worker& worker) {
    if (worker.polls.of_host) return "It seems to wait for the host to change a flag";
    if (worker.slice.spun && worker.position + 1 < worker.grid->block_count())
        return kBlocksCannotWait;
    return "If it is not meant to take so long, check what ends the loop there";
}

void name_long_block(Worker& worker) {
    observe_kernel_end(false);
    const std::string line = current_line();
    note(format("%s is still running after %d s%s%s. %s.", running_thread_text(worker).c_str(),
                static_cast<int>(in_seconds(worker.cpu_time())), line.empty() ? "" : ", at ",
                line.c_str(), advice_for(worker)));
}

void tell_of_progress(const Worker& worker, CpuTime spent) {
    const Grid& grid = *worker.grid;
    const double share =
        static_cast<double>(worker.position) / static_cast<double>(grid.block_count());
    const double left_s = in_seconds(spent) * (1 - share) / share;
    if (left_s > in_seconds(kLongKernel) &&
        singleton<Named>().long_kernels.insert(grid.name).second) {
        note_once(format(
            "Kernel '%s' will take about %.0f minutes on this CPU. To check its result, give it a "
            "smaller input.%s",
            grid.name, std::max(left_s / 60, 2.0),
            settings().estimates ? ""
                                 : " To count its memory traffic at this size in seconds, use make "
                                   "profile estimate=1 or cuda-emu --estimate."));
    }
    if (!errors_go_to_terminal()) return;
    show_progress(format("kernel '%.30s': %d%% done, about %.0f s to go", grid.name,
                         static_cast<int>(100 * share), left_s));
}

}  // namespace

Watchdog::Watchdog() {
    is_watching = true;
    if (!is_ticking.exchange(true)) start_ticking(on_tick);
}

Watchdog::~Watchdog() {
    is_watching = false;
    if (++launches < kManyLaunches) stop_timer();
    tick_is_due = 0;
    show_progress("");
}

// Of a thread pool, only the worker with the earliest block speaks.
void look_at_kernel(Worker& worker) {
    const HooksOff off;
    tick_is_due = 0;
    const CpuTime now = worker.cpu_time();
    if (worker.seen_since == CpuTime{}) worker.seen_since = now;
    if (!is_earliest(worker)) return;
    heed_request_to_end();
    if (now - worker.seen_since > kLongestBlock) {
        if (singleton<Named>().kernels.insert(worker.grid->name).second) name_long_block(worker);
    } else if (now > kQuietTime && worker.position > 0) {
        tell_of_progress(worker, now);
    }
}

}  // namespace cuda_emu
