// The emulated devices, and the frame that every call of the runtime API runs in.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "../include/cuda_emu/api.h"

namespace cuda_emu {

struct Device {
    std::size_t used_bytes = 0;
    std::uint64_t peers = 0;          // one bit for each device whose memory it may use
    cudaError_t fault = cudaSuccess;  // of a kernel; it lasts until cudaDeviceReset
    bool fault_seen = false;          // a fault shows only once the host has waited
    std::string printed;              // by kernels, and not yet shown
    std::size_t limits[3] = {1024, 8650752, 8388608};  // by cudaLimit
};

// From CUDA_EMU_DEVICES and CUDA_EMU_ORDER.
int device_count();
bool reversed_order();

std::size_t device_memory_bytes();
int attribute(cudaDeviceAttr which);

int& current_index();  // of this host thread
Device& device(int index = current_index());

// Thrown to end a call with an error code.
struct Refusal {
    cudaError_t code;
};
inline void require(bool condition, cudaError_t code = cudaErrorInvalidValue) {
    if (!condition) throw Refusal{code};
}
[[noreturn]] void refuse_mistake(const std::string& message,
                                 cudaError_t code = cudaErrorInvalidValue);

void require_device(int index);
void require_stream(cudaStream_t stream);
void require_stream_of_current_device(cudaStream_t stream);
void destroy_streams_and_events(int device);

// Shows what kernels have printed, and refuses the call if one of them failed.
void synchronise(int index = current_index());

// Held during each call, kernels included. Callers get their turns in the order of asking, so a
// thread that copies in a loop cannot starve another.
class Turn {
  public:
    Turn();
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn();
};

// Sets this host thread's last error, and returns it.
cudaError_t record(cudaError_t code);

// For calls that work even after a kernel has failed.
template <typename Work>
cudaError_t query(const Work& work) {
    const Turn turn;
    try {
        work();
        return cudaSuccess;
    } catch (const Refusal& refusal) {
        return record(refusal.code);
    }
}

template <typename Work>
cudaError_t call(const Work& work) {
    return query([&] {
        require(!device().fault_seen, device().fault);
        work();
    });
}

}  // namespace cuda_emu
