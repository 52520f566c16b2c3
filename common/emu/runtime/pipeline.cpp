#include "pipeline.h"

#include <cstring>
#include <vector>

#include "../include/cuda_emu/atomics.h"
#include "../include/cuda_emu/device_library.h"
#include "block.h"
#include "messages.h"

namespace cuda_emu {
namespace {

struct Copy {
    void* to;
    const void* from;
    std::size_t bytes;
    std::size_t zeros;
    std::size_t later_commits;

    void perform() const {
        std::memset(static_cast<char*>(to) + bytes - zeros, 0, zeros);
        if (zeros < bytes) std::memcpy(to, from, bytes - zeros);
    }
};

// Null until a kernel uses the pipeline.
std::vector<Copy>* pending = nullptr;

void perform_copies(unsigned thread, std::size_t fewest_later_commits) {
    if (pending == nullptr) return;
    std::vector<Copy>& copies = pending[thread];
    auto done = copies.begin();
    for (; done != copies.end() && done->later_commits >= fewest_later_commits; ++done)
        done->perform();
    copies.erase(copies.begin(), done);
}

}  // namespace

void pipeline_copy(void* to, const void* from, std::size_t bytes, std::size_t zeros) {
    if ((bytes != 4 && bytes != 8 && bytes != 16) || zeros > bytes) {
        const HostWork work;
        fail_kernel(
            running_thread_text() +
                ": __pipeline_memcpy_async copies 4, 8 or 16 bytes, and zeroes no more than that",
            cudaErrorIllegalInstruction);
    }
    check_access(to, bytes, bytes, true);
    if (zeros < bytes) check_access(from, bytes - zeros, bytes, false);
    const Copy copy = {to, from, bytes, zeros, 0};
    if (block().reversed) {
        copy.perform();
        return;
    }
    const HostWork work;
    if (pending == nullptr) pending = new std::vector<Copy>[kMostThreads];
    pending[block().running].push_back(copy);
}

void finish_pipeline(unsigned thread) { perform_copies(thread, 0); }

void drop_pipeline(unsigned thread) {
    if (pending != nullptr) pending[thread].clear();
}

}  // namespace cuda_emu

void __pipeline_commit() {
    if (cuda_emu::pending == nullptr) return;
    for (cuda_emu::Copy& copy : cuda_emu::pending[cuda_emu::block().running]) ++copy.later_commits;
}

void __pipeline_wait_prior(size_t groups) {
    cuda_emu::perform_copies(cuda_emu::block().running, groups + 1);
}
