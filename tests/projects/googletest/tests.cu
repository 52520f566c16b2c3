#include <gtest/gtest.h>

#include "../reverse.cuh"
#include "cuda_emu_test.h"

// It checks no result, so only the emulator can make it fail.
TEST(Reverse, Runs) { reverses_rightly(); }

TEST(Reverse, RunsAgain) { reverses_rightly(); }

TEST(Free, RefusesAHostPointer) {
    int on_host = 0;
    CUDA_EMU_EXPECT_ERROR("bad-call", EXPECT_NE(cudaFree(&on_host), cudaSuccess));
}
