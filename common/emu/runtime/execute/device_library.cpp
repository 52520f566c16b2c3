// The C library as device code has it, and the declarations of variables.
#include "../../include/cuda_emu/device_library.h"

#include <chrono>
#include <cstdarg>
#include <string>

#include "../base/devices.h"
#include "../base/findings.h"
#include "../base/settings.h"
#include "../memory/heap.h"
#include "../memory/variables.h"
#include "accesses.h"
#include "thread_pool.h"

namespace cuda_emu {
namespace {

// Past this a GPU would lose output. Showing it early keeps all of it, in bounded memory.
constexpr std::size_t kMostHeldBytes = std::size_t{1} << 20U;

void hold_until_synchronised(Worker& worker, const char* format, va_list arguments) {
    await_earlier_blocks(worker);
    const HooksOff off;
    observe_print(worker);
    va_list again;
    va_copy(again, arguments);
    const int length = vsnprintf(nullptr, 0, format, again);
    va_end(again);
    if (length <= 0) return;
    std::string& held = device(worker.grid->device).printed;
    const std::size_t start = held.size();
    held.resize(start + static_cast<std::size_t>(length));
    vsnprintf(&held[start], static_cast<std::size_t>(length) + 1, format, arguments);
    if (held.size() < kMostHeldBytes) return;
    fwrite(held.data(), 1, held.size(), stdout);
    held.clear();
}

void declare_shared(Worker& worker, const Variable& variable) {
    const HooksOff off;
    if (worker.shared.add(variable)) return;
    fail_kernel(worker, kBadLaunch,
                running_block_text(worker) +
                    format(" has no room for the __shared__ variable '%s'", variable.name) +
                    ": a block has 48 KiB of shared memory, unless cudaFuncSetAttribute gives it "
                    "more that is dynamic",
                cudaErrorLaunchOutOfResources);
}

// Null if the device's heap has no room.
void* take_from_heap(std::size_t bytes, void* (*take)(std::size_t)) {
    Worker* worker = running_worker;
    if (worker == nullptr) return take(bytes);
    finish_store(*worker);
    await_earlier_blocks(*worker);
    const HooksOff off;
    const std::lock_guard lock(memory_mutex);
    bytes = std::max<std::size_t>(bytes, 1);
    if (!reserve_on_heap(bytes, worker->grid->device)) return nullptr;
    void* memory = take(bytes);
    if (memory == nullptr)
        stop(kUnsupported, "the system has no memory left for a kernel's malloc");
    add_to_heap(span_of(memory, bytes), worker->grid->device);
    observe_heap_change();
    return memory;
}

}  // namespace

// On a GPU a warp's lanes print together, one call at a time, and the result counts arguments.
int print(const CallSite& site, int argument_count, const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int result = argument_count;
    if (Worker* worker = running_worker) {
        converge(site);
        hold_until_synchronised(*worker, format, arguments);
    } else {
        result = vprintf(format, arguments);
    }
    va_end(arguments);
    return result;
}

bool declare(const Variable& variable) {
    Worker* worker = running_worker;
    if (worker == nullptr) {
        const RuntimeLock locked;
        (variable.space == Space::shared ? declare_outside_functions : declare_global)(variable);
    } else if (variable.space == Space::shared) {
        declare_shared(*worker, variable);
    } else {
        const HooksOff off;
        const std::lock_guard lock(memory_mutex);
        declare_global(variable);
        show_device_values(worker->grid->device);
    }
    return true;
}

void* new_on_heap(std::size_t bytes, bool is_array) {
    return is_array ? take_from_heap(bytes, operator new[]) : take_from_heap(bytes, operator new);
}

void before_delete(const volatile void* object) {
    Worker* worker = running_worker;
    if (worker == nullptr) return;
    await_earlier_blocks(*worker);
    const HooksOff off;
    const std::lock_guard lock(memory_mutex);
    if (Region* region = find_on_heap(const_cast<const void*>(object))) give_back_to_heap(*region);
}

}  // namespace cuda_emu

void* cuda_emu_malloc(size_t bytes) { return cuda_emu::take_from_heap(bytes, malloc); }

void cuda_emu_free(void* pointer) {
    using namespace cuda_emu;
    Worker* worker = running_worker;
    const HooksOff off;
    if (worker != nullptr && pointer != nullptr) {
        finish_store(*worker);
        await_earlier_blocks(*worker);
        Region* region = find_on_heap(pointer);
        if (region == nullptr || region->span.begin != pointer) {
            fail_kernel(*worker, cuda_emu::kBadCall,
                        running_thread_text(*worker) +
                            " freed memory that was already freed, or that no kernel's malloc gave",
                        cudaErrorLaunchFailure);
        }
        const std::lock_guard lock(memory_mutex);
        remove_from_heap(*region);
        observe_heap_change();
    }
    free(pointer);
}

void cuda_emu_assert_fail(const char* test, const char* file, unsigned line, const char* function) {
    cuda_emu::Worker* worker = cuda_emu::running_worker;
    const cuda_emu::HooksOff off;
    if (worker != nullptr) await_earlier_blocks(*worker);
    fprintf(stderr, "%s:%u: %s: ", file, line, function);
    if (worker != nullptr) {
        fprintf(stderr, "block: [%u,%u,%u], thread: [%u,%u,%u] ", blockIdx.x, blockIdx.y,
                blockIdx.z, threadIdx.x, threadIdx.y, threadIdx.z);
    }
    fprintf(stderr, "Assertion `%s` failed.\n", test);
    if (worker == nullptr) abort();
    if (cuda_emu::settings().strict)
        report_mistake(cuda_emu::kAssert, cuda_emu::format("a kernel's assert failed: %s", test),
                       worker->grid->name);
    abandon_kernel(*worker, cudaErrorAssert);
}

void __trap() {
    cuda_emu::Worker* worker = cuda_emu::running_worker;
    if (worker == nullptr) abort();
    const cuda_emu::HooksOff off;
    fail_kernel(*worker, cuda_emu::kAssert, running_thread_text(*worker) + " called __trap()",
                cudaErrorLaunchFailure);
}

long long clock64() {
    // A loop that looks at the time may give up by itself.
    if (cuda_emu::Worker* worker = cuda_emu::running_worker) {
        worker->mark_as_busy();
        cuda_emu::has_side_effects = true;
    }
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

clock_t cuda_emu_clock() {
    return cuda_emu::in_kernel() ? static_cast<clock_t>(clock64()) : clock();
}
