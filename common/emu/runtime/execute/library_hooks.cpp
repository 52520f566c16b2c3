// The C library has no hooks, so cuda_emu/library_hooks.h sends the calls that matter through here.
#include <pthread.h>
#include <semaphore.h>

#include <cmath>
#include <cstdio>
#include <cstring>

#include "../base/findings.h"
#include "../base/system.h"
#include "accesses.h"

namespace cuda_emu {
namespace {

__attribute__((always_inline)) inline void* hooked_copy(void* to, const void* from,
                                                        std::size_t bytes) {
    on_access(from, bytes, AccessKind::read);
    on_access(to, bytes, AccessKind::write);
    return std::memmove(to, from, bytes);
}

__attribute__((always_inline)) inline void* hooked_fill(void* to, int value, std::size_t bytes) {
    on_access(to, bytes, AccessKind::write);
    return std::memset(to, value, bytes);
}

template <typename T>
__attribute__((always_inline)) inline T* hooked_output(T* to) {
    on_access(to, sizeof *to, AccessKind::write);
    return to;
}

// For a function that wakes or starts another thread.
template <auto Function, typename Result, typename... Arguments>
Result signal_and_call(Arguments... arguments) {
    signal_from_callback();
    return Function(arguments...);
}

}  // namespace
}  // namespace cuda_emu

// Newer versions of clang call the ones with ThreadSanitizer's names by themselves.
#define MEMORY_HOOKS(prefix)                                               \
    void* prefix##memcpy(void* to, const void* from, std::size_t bytes) {  \
        return cuda_emu::hooked_copy(to, from, bytes);                     \
    }                                                                      \
    void* prefix##memmove(void* to, const void* from, std::size_t bytes) { \
        return cuda_emu::hooked_copy(to, from, bytes);                     \
    }                                                                      \
    void* prefix##memset(void* to, int value, std::size_t bytes) {         \
        return cuda_emu::hooked_fill(to, value, bytes);                    \
    }

#define MATH_HOOKS(T, f)                                             \
    T cuda_emu_hook_frexp##f(T x, int* power) {                      \
        return std::frexp(x, cuda_emu::hooked_output(power));        \
    }                                                                \
    T cuda_emu_hook_modf##f(T x, T whole[]) {                        \
        return std::modf(x, cuda_emu::hooked_output(whole));         \
    }                                                                \
    T cuda_emu_hook_remquo##f(T x, T y, int* quotient) {             \
        return std::remquo(x, y, cuda_emu::hooked_output(quotient)); \
    }                                                                \
    void cuda_emu_hook_sincos##f(T x, T sine[], T cosine[]) {        \
        *cuda_emu::hooked_output(sine) = std::sin(x);                \
        *cuda_emu::hooked_output(cosine) = std::cos(x);              \
    }

extern "C" {

MEMORY_HOOKS(cuda_emu_hook_)
MEMORY_HOOKS(__tsan_)
MATH_HOOKS(double, )
MATH_HOOKS(float, f)

int cuda_emu_hook_memcmp(const void* first, const void* second, std::size_t bytes) {
    cuda_emu::on_access(first, bytes, cuda_emu::AccessKind::read);
    cuda_emu::on_access(second, bytes, cuda_emu::AccessKind::read);
    return std::memcmp(first, second, bytes);
}

std::size_t cuda_emu_hook_fwrite(const void* from, std::size_t size, std::size_t count,
                                 std::FILE* file) {
    cuda_emu::on_access(from, size * count, cuda_emu::AccessKind::read);
    return std::fwrite(from, size, count, file);
}

// Heard afterwards, when it is known how much was written.
std::size_t cuda_emu_hook_fread(void* to, std::size_t size, std::size_t count, std::FILE* file) {
    const std::size_t got = std::fread(to, size, count, file);
    cuda_emu::on_access(to, size * got, cuda_emu::AccessKind::write);
    return got;
}

int cuda_emu_hook_pthread_create(pthread_t* thread, const pthread_attr_t* attributes,
                                 void* (*run)(void*), void* argument) {
    return cuda_emu::signal_and_call<pthread_create, int>(thread, attributes, run, argument);
}

int cuda_emu_hook_sem_post(sem_t* semaphore) {
    return cuda_emu::signal_and_call<sem_post, int>(semaphore);
}

[[noreturn]] void cuda_emu_hook_exit(int status) {
    cuda_emu::observe_exit();
    cuda_emu::observe_last_findings();
    cuda_emu::fail_if_mistaken();
    cuda_emu::exit_at_once(status);
}

#ifdef _WIN32

// As <windows.h> has them, which would slow every first build.
void* CreateThread(void* security, std::size_t stack_bytes, void* run, void* argument,
                   unsigned flags, void* id);
int ReleaseSemaphore(void* semaphore, int count, void* earlier_count);
int SetEvent(void* event);

auto* cuda_emu_hook_exit_pointer = cuda_emu_hook_exit;
decltype(&CreateThread) cuda_emu_hook_create_thread_pointer =
    cuda_emu::signal_and_call<CreateThread>;
decltype(&ReleaseSemaphore) cuda_emu_hook_release_semaphore_pointer =
    cuda_emu::signal_and_call<ReleaseSemaphore>;
decltype(&SetEvent) cuda_emu_hook_set_event_pointer = cuda_emu::signal_and_call<SetEvent>;

#endif
}
