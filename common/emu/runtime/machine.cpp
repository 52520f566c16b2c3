#include "machine.h"

#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "block.h"
#include "memory.h"
#include "messages.h"
#include "signals.h"

namespace cuda_emu {
namespace {

constexpr int kMostDevices = 16;

// These need no destructors, so calls from the program's own static destructors still work.
pthread_mutex_t queue_mutex = PTHREAD_MUTEX_INITIALIZER;
pthread_cond_t queue_moved = PTHREAD_COND_INITIALIZER;
std::uint64_t tickets_given = 0;
std::uint64_t now_serving = 0;

thread_local cudaError_t last_error = cudaSuccess;

std::string setting(const char* name, const char* otherwise) {
    const char* value = std::getenv(name);
    return value != nullptr && *value != '\0' ? value : otherwise;
}

int read_device_count() {
    const std::string text = setting("CUDA_EMU_DEVICES", "1");
    for (int count = 1; count <= kMostDevices; ++count) {
        if (text == std::to_string(count)) return count;
    }
    stop("CUDA_EMU_DEVICES takes a number from 1 to 16");
}

bool read_order() {
    const std::string text = setting("CUDA_EMU_ORDER", "forward");
    if (text != "forward" && text != "reverse") stop("CUDA_EMU_ORDER takes forward or reverse");
    return text == "reverse";
}

void note_lost_output() {
    for (int index = 0; index < device_count(); ++index) {
        if (device(index).printed.empty()) continue;
        note(
            "A kernel's printf output was lost, as it would be on a GPU: call "
            "cudaDeviceSynchronize() before the program ends.");
    }
}

}  // namespace

int device_count() {
    static const int count = read_device_count();
    return count;
}

bool reversed_order() {
    static const bool reversed = read_order();
    return reversed;
}

std::size_t device_memory_bytes() {
    const auto installed =
        static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
    return std::min<std::size_t>(installed / 2 >> 20U, 16384) << 20U;
}

int& current_index() {
    thread_local int index = 0;
    return index;
}

Device& device(int index) {
    static Device* const devices = [] {
        std::atexit(note_lost_output);
        return new Device[kMostDevices];
    }();
    return devices[index];
}

void refuse_mistake(const std::string& message, cudaError_t code) {
    report_mistake(message);
    throw Refusal{code};
}

void require_device(int index) {
    require(index >= 0 && index < device_count(), cudaErrorInvalidDevice);
}

void synchronise(int index) {
    Device& own = device(index);
    std::fwrite(own.printed.data(), 1, own.printed.size(), stdout);
    own.printed.clear();
    own.fault_seen = own.fault != cudaSuccess;
    require(!own.fault_seen, own.fault);
}

Turn::Turn() {
    if (running_kernel) {
        const HostWork work;
        stop(running_thread_text() +
             " called the runtime API: the CPU emulator does not support dynamic parallelism");
    }
    watch_for_faults();
    pthread_mutex_lock(&queue_mutex);
    for (const std::uint64_t ticket = tickets_given++; ticket != now_serving;) {
        pthread_cond_wait(&queue_moved, &queue_mutex);
    }
    pthread_mutex_unlock(&queue_mutex);
}

Turn::~Turn() {
    close_regions();
    pthread_mutex_lock(&queue_mutex);
    ++now_serving;
    pthread_cond_broadcast(&queue_moved);
    pthread_mutex_unlock(&queue_mutex);
}

cudaError_t record(cudaError_t code) { return last_error = code; }

}  // namespace cuda_emu

cudaError_t cudaPeekAtLastError() { return cuda_emu::last_error; }
cudaError_t cudaGetLastError() { return std::exchange(cuda_emu::last_error, cudaSuccess); }

const char* cudaGetErrorName(cudaError_t error) {
#define ROW(name, code, text) \
    if (error == (code)) return "cudaError" #name;
    CUDA_EMU_ERRORS(ROW)
#undef ROW
    return error == cudaSuccess ? "cudaSuccess" : "unrecognized error code";
}

const char* cudaGetErrorString(cudaError_t error) {
#define ROW(name, code, text) \
    if (error == (code)) return text;
    CUDA_EMU_ERRORS(ROW)
#undef ROW
    return error == cudaSuccess ? "no error" : "unrecognized error code";
}
