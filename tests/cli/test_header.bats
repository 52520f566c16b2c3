# cuda_emu_test.h under GoogleTest.
load ../helpers

@test "each mistake fails its own test and no other, and only what is expected is excused" {
    write tests.cu '#include <gtest/gtest.h>' '#include <cuda_emu_test.h>' \
        '__global__ void fill(int* x) { x[threadIdx.x] = 1; }' '__global__ void count(int* x) { *x += 1; }' \
        'int* ints(int n) { int* x = nullptr; EXPECT_EQ(cudaMalloc(&x, 4 * n), cudaSuccess); cudaMemset(x, 0, 4 * n); return x; }' \
        'void race() { count<<<2, 1>>>(ints(1)); }' \
        'TEST(Passes, ExpectedRace) { CUDA_EMU_EXPECT_ERROR("race", race()); }' \
        'TEST(Fails, SameRace) { race(); }' \
        'TEST(Fails, Overrun) { fill<<<1, 64>>>(ints(4)); cudaDeviceSynchronize(); }' \
        'TEST(Passes, AfterOverrun) { fill<<<1, 4>>>(ints(4)); EXPECT_EQ(cudaGetLastError(), cudaSuccess); }' \
        'TEST(Fails, IgnoredRefusal) { fill<<<1, 2000>>>(nullptr); }' \
        'TEST(Passes, ExpectedOverrun) { CUDA_EMU_EXPECT_ERROR("bad-access", fill<<<1, 64>>>(ints(4))); }' \
        'TEST(Fails, NothingToExpect) { CUDA_EMU_EXPECT_ERROR("race", ints(1)); }' \
        'TEST(Fails, OtherKind) { CUDA_EMU_EXPECT_ERROR("race", race(); cudaFree(this)); }' \
        'TEST(Passes, RaceExpectedAgain) { CUDA_EMU_EXPECT_ERROR("race", race()); }'
    write other.cpp '#include <gtest/gtest.h>' '#include <cuda_emu_test.h>'
    "$EMULATOR/bin/nvcc" tests.cu other.cpp -lgtest -lgtest_main -o tests
    run ./tests --gtest_output=json:results.json
    expect 1 'tests.cu:4: Failure'
    jq -e '[.testsuites[] | {(.name): [.testsuite[] | .failures | length]}] | add == {Passes: [0, 0, 0, 0], Fails: [1, 1, 1, 1, 1]}' results.json
    for test in Passes.ExpectedRace Fails.SameRace:Passes.AfterOverrun; do
        run "$CUDA_EMU" ./tests --gtest_filter="$test"
        [[ $test == Fails* ]] || expect 0 '0 errors'
        [[ $test != Fails* ]] || expect 1 'OK ] Passes.AfterOverrun' '1 error'
    done
    run "$CUDA_EMU" ./tests --gtest_filter='Passes.*'
    expect 0 '0 errors'
}

@test "a forked child, as in a death test, does not answer for its parent's mistakes" {
    write a.cu '#include <sys/wait.h>' '#include <unistd.h>' \
        'int main() { int status; cudaFree(&status); if (fork() == 0) exit(0); wait(&status); printf("child: %d\n", status); }'
    "$EMULATOR/bin/nvcc" a.cu
    run ./a.out
    expect 1 'child: 0' 'made 1 mistake'
}
