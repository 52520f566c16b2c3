#include "system.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>
#include <unwind.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#else
#include <link.h>
#endif

#include "messages.h"

namespace cuda_emu {
namespace {

// Closes the stream with `close`, and returns its lines. A null stream has none.
std::vector<std::string> read_lines(std::FILE* stream, int (*close)(std::FILE*)) {
    std::vector<std::string> lines;
    if (stream == nullptr) return lines;
    for (char line[4096]; std::fgets(line, sizeof line, stream) != nullptr;)
        lines.emplace_back(line, std::strcspn(line, "\n"));
    close(stream);
    return lines;
}

std::vector<std::string> lines_in(const std::string& path) {
    return read_lines(std::fopen(path.c_str(), "r"), std::fclose);
}

// The number after `key` in one of Linux's status files, or 0.
std::size_t number_in(const std::string& path, const std::string& key = "") {
    for (const std::string& line : lines_in(path)) {
        if (line.rfind(key, 0) == 0) return std::strtoull(line.c_str() + key.size(), nullptr, 10);
    }
    return 0;
}

// What is left under a limit, of which 0 stands for none.
std::size_t left_of(std::size_t limit, std::size_t used) {
    return limit == 0 ? SIZE_MAX : limit - std::min(limit, used);
}

// A container or a batch job has its limit in a control group, or in a parent of it.
std::size_t spare_in_control_groups() {
    std::size_t spare = SIZE_MAX;
    for (const std::string& line : lines_in("/proc/self/cgroup")) {
        const bool first_version = line.find(":memory:") != std::string::npos;
        if (!first_version && line.rfind("0::", 0) != 0) continue;
        const std::string root = first_version ? "/sys/fs/cgroup/memory" : "/sys/fs/cgroup";
        for (std::string folder = root + line.substr(line.rfind(':') + 1);
             folder.size() >= root.size(); folder.erase(folder.rfind('/'))) {
            const char* limit = first_version ? "/memory.limit_in_bytes" : "/memory.max";
            const char* used = first_version ? "total_rss " : "anon ";
            spare = std::min(spare, left_of(number_in(folder + limit),
                                            number_in(folder + "/memory.stat", used)));
        }
    }
    return spare;
}

std::size_t spare_under_limit(decltype(RLIMIT_AS) resource, const char* used) {
    rlimit limit{};
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return SIZE_MAX;
    return left_of(limit.rlim_cur, number_in("/proc/self/status", used) << 10U);
}

constexpr int kFaultSignals[] = {SIGSEGV, SIGBUS, SIGFPE};
struct sigaction earlier_actions[3];
bool (*fault_handler)(Fault, const void*) = nullptr;
void (*tick_handler)() = nullptr;

void on_fault_signal(int signal, siginfo_t* fault, void* /*context*/) {
    if (fault_handler(signal == SIGFPE ? Fault::division : Fault::memory, fault->si_addr)) return;
    for (std::size_t i = 0; i < std::size(kFaultSignals); ++i)
        sigaction(kFaultSignals[i], &earlier_actions[i], nullptr);
}

bool install_fault_handler(bool (*handler)(Fault, const void*)) {
    fault_handler = handler;
    struct sigaction action{};
    action.sa_sigaction = on_fault_signal;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    for (std::size_t i = 0; i < std::size(kFaultSignals); ++i)
        sigaction(kFaultSignals[i], &action, &earlier_actions[i]);
    return true;
}

// A handler cannot run on a stack that has just overflowed. Each of our own threads has a spare
// one. The program's can share one: only the thread whose turn it is runs a kernel, and any other
// that faults is about to end the process.
constexpr std::size_t kSpareStackBytes = std::size_t{1} << 18U;
char programs_spare_stack[kSpareStackBytes];

bool lend_spare_stack(char* spare) {
    stack_t stack{};
    if (sigaltstack(nullptr, &stack) != 0 || (stack.ss_flags & SS_DISABLE) == 0) return false;
    stack.ss_sp = spare;
    stack.ss_size = kSpareStackBytes;
    stack.ss_flags = 0;
    return sigaltstack(&stack, nullptr) == 0;
}

struct ThreadStart {
    void (*run)(void*);
    void* argument;
    char spare_stack[kSpareStackBytes];
};

void* begin_thread(void* own) {
    auto& start = *static_cast<ThreadStart*>(own);
    lend_spare_stack(start.spare_stack);
    start.run(start.argument);
    return nullptr;
}

void set_tick_period(int microseconds) {
    const itimerval period = {{0, microseconds}, {0, microseconds}};
    setitimer(ITIMER_VIRTUAL, &period, nullptr);
}

#ifdef __APPLE__

std::uintptr_t load_offset() { return _dyld_get_image_vmaddr_slide(0); }

std::string line_command() {
    std::string command = "atos -i -fullPath -o '";
    for (const char* c = _dyld_get_image_name(0); *c != '\0'; ++c)
        command += *c == '\'' ? "'\\''" : std::string(1, *c);
    return command + "'";
}

// atos prints "function (in program) (file:line)", and an empty line after each address.
constexpr std::size_t kBreaksBeforeFirst = 0;
bool is_break(const std::string& line) { return line.empty(); }

std::string place_in(const std::string& line) {
    const std::size_t start = line.rfind(") (");
    return start == std::string::npos ? "" : line.substr(start + 3, line.size() - start - 4);
}

#else

std::uintptr_t load_offset() {
    std::uintptr_t offset = 0;
    const auto take_first = [](dl_phdr_info* program, std::size_t /*size*/, void* result) {
        *static_cast<std::uintptr_t*>(result) = program->dlpi_addr;
        return 1;
    };
    dl_iterate_phdr(take_first, &offset);
    return offset;
}

std::string line_command() { return format("addr2line -a -i -e /proc/%d/exe", getpid()); }

constexpr std::size_t kBreaksBeforeFirst = 1;
bool is_break(const std::string& line) { return line.rfind("0x", 0) == 0; }

std::string place_in(const std::string& line) {
    return line.substr(0, line.rfind(" (discriminator"));
}

#endif

}  // namespace

std::size_t page_bytes() {
    static const auto bytes = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    return bytes;
}

std::size_t installed_bytes() {
    static const auto pages = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES));
    return pages * page_bytes();
}

std::size_t spare_bytes() {
    const std::size_t available = number_in("/proc/meminfo", "MemAvailable:") << 10U;
    return std::min({available > 0 ? available : installed_bytes() / 2, spare_in_control_groups(),
                     spare_address_bytes()});
}

std::size_t spare_address_bytes() {
    return std::min(spare_under_limit(RLIMIT_AS, "VmSize:"),
                    spare_under_limit(RLIMIT_DATA, "VmData:"));
}

Span map_pages(std::size_t bytes, bool accessible) {
    void* pages = mmap(nullptr, bytes, accessible ? PROT_READ | PROT_WRITE : PROT_NONE,
                       MAP_PRIVATE | MAP_ANON | MAP_NORESERVE, -1, 0);
    return pages == MAP_FAILED ? Span{} : span_of(pages, bytes);
}

bool set_accessible(const Span& pages, bool accessible) {
    return mprotect(pages.begin, pages.bytes, accessible ? PROT_READ | PROT_WRITE : PROT_NONE) == 0;
}

bool discard_pages(const Span& pages) {
    return mmap(pages.begin, pages.bytes, PROT_NONE,
                MAP_PRIVATE | MAP_ANON | MAP_NORESERVE | MAP_FIXED, -1, 0) != MAP_FAILED;
}

void unmap_pages(const Span& pages) { munmap(pages.begin, pages.bytes); }

// Has the system write a byte of the memory back to where it was.
bool is_read_only(const void* address) {
    int ends[2] = {};
    if (pipe(ends) != 0) return true;
    const bool read_only =
        write(ends[1], address, 1) == 1 && read(ends[0], const_cast<void*>(address), 1) < 0;
    close(ends[0]);
    close(ends[1]);
    return read_only;
}

int usable_cores() {
#ifdef __linux__
    if (cpu_set_t cores; sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
#endif
    return static_cast<int>(std::max(sysconf(_SC_NPROCESSORS_ONLN), 1L));
}

void enlarge_thread_stacks() {
#ifdef __linux__
    std::size_t bytes = 0;
    const auto measure = [](dl_phdr_info* program, std::size_t /*size*/, void* result) {
        for (int i = 0; i < program->dlpi_phnum; ++i) {
            const auto& segment = program->dlpi_phdr[i];
            if (segment.p_type == PT_TLS) *static_cast<std::size_t*>(result) = segment.p_memsz;
        }
        return 1;
    };
    dl_iterate_phdr(measure, &bytes);
    pthread_attr_t attributes;
    std::size_t usual = 0;
    if (pthread_getattr_default_np(&attributes) != 0) return;
    pthread_attr_getstacksize(&attributes, &usual);
    pthread_attr_setstacksize(&attributes, usual + round_up(bytes, page_bytes()));
    pthread_setattr_default_np(&attributes);
    pthread_attr_destroy(&attributes);
#endif
}

bool start_thread(void (*run)(void*), void* argument) {
    sigset_t blocked;
    sigset_t earlier;
    sigfillset(&blocked);
    for (const int signal : kFaultSignals) sigdelset(&blocked, signal);
    sigdelset(&blocked, SIGVTALRM);
    pthread_sigmask(SIG_SETMASK, &blocked, &earlier);
    auto* start = new ThreadStart{run, argument, {}};
    pthread_t thread{};
    const bool started = pthread_create(&thread, nullptr, begin_thread, start) == 0;
    pthread_sigmask(SIG_SETMASK, &earlier, nullptr);
    if (started) {
        pthread_detach(thread);
    } else {
        delete start;
    }
    return started;
}

CpuTime cpu_time_of_thread() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return std::chrono::seconds(time.tv_sec) + CpuTime(time.tv_nsec);
}

void catch_faults(bool (*handler)(Fault, const void*)) {
    [[maybe_unused]] static const bool installed = install_fault_handler(handler);
    [[maybe_unused]] thread_local const bool lent = lend_spare_stack(programs_spare_stack);
}

void start_ticking(void (*tick)()) {
    if (tick_handler != tick) {
        tick_handler = tick;
        struct sigaction action{};
        action.sa_handler = [](int /*signal*/) {
            const int interrupted_errno = errno;
            tick_handler();
            errno = interrupted_errno;
        };
        action.sa_flags = SA_RESTART;
        sigaction(SIGVTALRM, &action, nullptr);
    }
    set_tick_period(100000);
}

void stop_ticking() { set_tick_period(0); }

std::vector<const void*> call_stack() {
    using Stack = std::vector<const void*>;
    const auto add = [](_Unwind_Context* frame, void* result) {
        constexpr std::size_t kMostFrames = 32;
        Stack& stack = *static_cast<Stack*>(result);
        // A frame that a signal interrupted has the address of its instruction, not of the next.
        int interrupted = 0;
        const std::uintptr_t code = _Unwind_GetIPInfo(frame, &interrupted);
        if (code == 0) return _URC_END_OF_STACK;
        // NOLINTNEXTLINE(performance-no-int-to-ptr): never dereferenced
        stack.push_back(reinterpret_cast<const char*>(code) + interrupted);
        return stack.size() < kMostFrames ? _URC_NO_REASON : _URC_END_OF_STACK;
    };
    Stack stack;
    _Unwind_Backtrace(add, &stack);
    return stack;
}

std::vector<std::vector<std::string>> look_up_lines(
    const std::vector<const void*>& return_addresses) {
    std::string command = line_command();
    for (const void* address : return_addresses)
        command += format(" 0x%zx", reinterpret_cast<std::uintptr_t>(address) - load_offset() - 1);
    command += " </dev/null 2>/dev/null";
    std::vector<std::vector<std::string>> places(return_addresses.size());
    std::size_t index = 0 - kBreaksBeforeFirst;
    // NOLINTNEXTLINE(bugprone-command-processor): the command holds only numbers of ours
    for (const std::string& line : read_lines(popen(command.c_str(), "r"), pclose)) {
        const std::string place = place_in(line);
        if (is_break(line)) {
            ++index;
        } else if (index < places.size() && !place.empty() && place[0] != '?' &&
                   place.back() != '?') {
            places[index].push_back(place);
        }
    }
    return places;
}

std::string working_folder() {
    char path[4096];
    return getcwd(path, sizeof path) != nullptr ? path : "";
}

bool errors_go_to_terminal() { return isatty(STDERR_FILENO) != 0; }

void at_every_exit(void (*last)()) {
    std::atexit(last);
#ifndef __APPLE__
    std::at_quick_exit(last);
#endif
}

void exit_at_once(int status) { _exit(status); }

}  // namespace cuda_emu
