// A barrier that lives in shared memory. Unlike with __syncthreads(), arriving and waiting are
// separate, so one thread can tell another that something is ready, and go on. It can count bytes
// too, which is how a bulk copy says that it has ended.
#pragma once

#include <cstdint>

#include "../shared_memory.cuh"

namespace tensor_mul::hopper {

// A round ends when all arrivals and all expected bytes have come, and then the next one begins.
class Barrier {
  public:
    __device__ void set_up(unsigned arrivals) {
        asm volatile(
            "mbarrier.init.shared::cta.b64 [%0], %1;"
            "fence.mbarrier_init.release.cluster;" ::"r"(shared_offset(this)),
            "r"(arrivals)
            : "memory");
    }

    __device__ void arrive() {
        asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(shared_offset(this))
                     : "memory");
    }

    __device__ void arrive_and_expect(unsigned bytes) {
        asm volatile(
            "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(shared_offset(this)),
            "r"(bytes)
            : "memory");
    }

    // Waits for the end of a round, counted from 0. It must be the current one or the one before.
    __device__ void wait(unsigned round) const {
        unsigned has_ended = 0;
        while (has_ended == 0) {
            asm volatile(
                "{ .reg .pred ended;"
                "  mbarrier.try_wait.parity.shared::cta.b64 ended, [%1], %2;"
                "  selp.u32 %0, 1, 0, ended; }"
                : "=r"(has_ended)
                : "r"(shared_offset(this)), "r"(round % 2)
                : "memory");
        }
    }

  private:
    [[maybe_unused]] std::uint64_t state_;
};

}  // namespace tensor_mul::hopper
