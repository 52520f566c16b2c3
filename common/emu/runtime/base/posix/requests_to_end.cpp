// Ctrl-C and its kin. A handler may do next to nothing, so it wakes a thread through a pipe.
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>

#include "../system.h"

namespace cuda_emu {
namespace {

int request_pipe[2] = {};
pid_t answering_process = 0;  // a forked child has the handler, but not the thread
std::atomic<int> requesting_signal{SIGTERM};
void (*answer_to_request)() = nullptr;

void on_request_to_end(int signal) {
    const int interrupted_errno = errno;
    requesting_signal = signal;
    if (getpid() != answering_process || write(request_pipe[1], "", 1) != 1) end_as_requested();
    errno = interrupted_errno;
}

void await_request_to_end(void* /*argument*/) {
    char nothing = 0;
    ssize_t got = 0;
    while ((got = read(request_pipe[0], &nothing, 1)) < 0 && errno == EINTR) {
    }
    if (got == 1) answer_to_request();
}

}  // namespace

void catch_requests_to_end(void (*answer)()) {
    answer_to_request = answer;
    answering_process = getpid();
    if (pipe(request_pipe) != 0 || !start_thread(await_request_to_end, nullptr)) return;
    for (const int end : request_pipe) fcntl(end, F_SETFD, FD_CLOEXEC);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction action{};
        if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) continue;
        action.sa_handler = on_request_to_end;
        action.sa_flags = static_cast<int>(SA_RESTART | SA_RESETHAND);
        sigaction(signal, &action, nullptr);
    }
}

void end_as_requested() {
    const int number = requesting_signal;
    sigset_t own;
    sigemptyset(&own);
    sigaddset(&own, number);
    signal(number, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &own, nullptr);
    raise(number);
    exit_at_once(128 + number);
}

}  // namespace cuda_emu
