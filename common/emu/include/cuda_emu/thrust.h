// What Thrust needs of the runtime.
#pragma once

#include <cstddef>

#include "launch.h"

namespace cuda_emu {

class LibraryCallScope;

// Around work that the host gives to a stream for Thrust. Meanwhile what is found in Thrust's own
// code is reported at the line that called the algorithm, and the profile counts nothing.
class ThrustCall {
  public:
    enum class Work : unsigned char { copy_of_numbers, copy_of_structs, kernel };

    ThrustCall(cudaStream_t stream, Work work);
    ThrustCall(const ThrustCall&) = delete;
    ThrustCall& operator=(const ThrustCall&) = delete;
    ~ThrustCall();

    // Waits for that work. If it has failed the program ends, as it does by Thrust's exception.
    void finish(cudaError_t status) const;

  private:
    cudaStream_t stream_;
    LibraryCallScope* scope_;
};

enum class ThrustMemory : unsigned char { device, managed, pinned };

// In a kernel it is from the heap. For the host it throws std::bad_alloc.
void* allocate_for_thrust(std::size_t bytes, ThrustMemory kind);
inline void* allocate_for_thrust(std::size_t bytes) {
    return allocate_for_thrust(bytes, ThrustMemory::device);
}
void free_for_thrust(void* memory);

}  // namespace cuda_emu
