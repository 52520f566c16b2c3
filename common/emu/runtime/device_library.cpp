#include "../include/cuda_emu/device_library.h"

#include <chrono>
#include <cstdarg>
#include <string>

#include "../include/cuda_emu/atomics.h"
#include "access.h"
#include "block.h"
#include "machine.h"
#include "messages.h"

namespace cuda_emu {
namespace {

// Past this a GPU would lose output. Showing it early keeps all of it, in bounded memory.
constexpr std::size_t kMostHeldBytes = std::size_t{1} << 20U;

void hold_until_synchronised(const char* format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    const int length = vsnprintf(nullptr, 0, format, again);
    va_end(again);
    if (length <= 0) return;
    const HostWork work;
    std::string& held = device().printed;
    const std::size_t start = held.size();
    held.resize(start + static_cast<std::size_t>(length));
    vsnprintf(&held[start], static_cast<std::size_t>(length) + 1, format, arguments);
    if (held.size() < kMostHeldBytes) return;
    fwrite(held.data(), 1, held.size(), stdout);
    held.clear();
}

}  // namespace

// On a GPU a warp's lanes print together, one call at a time, and the result counts arguments.
int print(const Site& site, int argument_count, const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int result = argument_count;
    if (running_kernel) {
        converge(site);
        hold_until_synchronised(format, arguments);
    } else {
        result = vprintf(format, arguments);
    }
    va_end(arguments);
    return result;
}

}  // namespace cuda_emu

using namespace cuda_emu;

void* cuda_emu_malloc(size_t bytes) {
    if (!running_kernel) return malloc(bytes);
    void* memory = bytes <= device().limits[cudaLimitMallocHeapSize] ? malloc(bytes) : nullptr;
    if (memory != nullptr) memset(memory, kPoison, bytes);
    return add_to_heap(memory, bytes);
}

void cuda_emu_free(void* pointer) {
    if (running_kernel && pointer != nullptr && !remove_from_heap(pointer)) {
        const HostWork work;
        fail_kernel(running_thread_text() +
                        " freed memory that was already freed, or that no kernel's malloc gave",
                    cudaErrorLaunchFailure);
    }
    free(pointer);
}

void* cuda_emu_memcpy(void* to, const void* from, size_t bytes) {
    check_access(from, bytes, 1, false);
    check_access(to, bytes, 1, true);
    return memcpy(to, from, bytes);
}

void* cuda_emu_memset(void* to, int value, size_t bytes) {
    check_access(to, bytes, 1, true);
    return memset(to, value, bytes);
}

void cuda_emu_assert_fail(const char* test, const char* file, unsigned line, const char* function) {
    fprintf(stderr, "%s:%u: %s: ", file, line, function);
    if (running_kernel) {
        fprintf(stderr, "block: [%u,%u,%u], thread: [%u,%u,%u] ", blockIdx.x, blockIdx.y,
                blockIdx.z, threadIdx.x, threadIdx.y, threadIdx.z);
    }
    fprintf(stderr, "Assertion `%s` failed.\n", test);
    if (running_kernel) abandon_kernel(cudaErrorAssert);
    abort();
}

void __trap() {
    if (!running_kernel) abort();
    const HostWork work;
    fail_kernel(running_thread_text() + " called __trap()", cudaErrorLaunchFailure);
}

long long clock64() {
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

clock_t cuda_emu_clock() { return running_kernel ? static_cast<clock_t>(clock64()) : clock(); }
