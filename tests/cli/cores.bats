# Large grids on several host threads: the same output and the same messages as on one.
load ../helpers

# build FOLDER [MAKE'S ARGUMENT...]
build() { make -s -C "$ROOT/tests/fixtures/cores" -f "$ROOT/common/cuda.mk" emu=1 "${STRICT[@]}" BIN_DIR="$1/bin" "${@:2}"; }

setup_file() {
    for compiler in g++ clang++; do build "$BATS_FILE_TMPDIR/$compiler" HOST_COMPILER=$compiler; done
}

CORES=$BATS_FILE_TMPDIR/g++/bin/linux/emurelease/cores

# gives CASE STATUS TEXT...: and all that it prints is the same for any number of threads.
gives() {
    local first
    for program in "$BATS_FILE_TMPDIR"/*/bin/linux/emurelease/cores; do
        first=
        for threads in 1 2 7; do
            CUDA_EMU_THREADS=$threads run timeout 60 "$program" "$1"
            expect "${@:2}"
            output=${output//0x????????????/}
            [[ $output == "${first:=$output}" ]]
        done
    done
}

@test "blocks run on several threads, but not if one is asked for, nor in a build for a debugger" {
    CUDA_EMU_THREADS=3 run "$CORES" threads
    [[ $output == *$'\n'[23]' threads'* ]]
    CUDA_EMU_THREADS=1 run "$CORES" threads
    expect 0 $'\n1 threads'
    run taskset -c "$(taskset -c -p $$ | sed 's/.*: \([0-9]*\).*/\1/')" "$CORES" threads
    expect 0 $'\n1 threads'
    build "$PWD" CXXFLAGS=-O0
    CUDA_EMU_THREADS=3 run bin/linux/emurelease/cores threads
    expect 0 $'\n1 threads'
}

@test "shared memory, atomics, the heap and printf give what they give on one thread" {
    gives sound 0 '7 1507 3007 4507 6007 7507 9007 10507 12007 13507 15007 total -2097152' 'checks them all'
    CUDA_EMU_ORDER=reverse run "$CORES" sound
    expect 0 '15007 13507 12007 10507 9007 7507 6007 4507 3007 1507 7 total -2097152'
}

@test "a block may wait for an earlier one, or for a lock whose holder prints" {
    gives chain 0 '1 16384'
    gives lock 0 '. 16384 turns'
}

@test "shared variables and marked loops leave C++'s scopes and jumps as they are" {
    write Makefile "include $ROOT/common/cuda.mk"
    cat >main.cu <<'END'
#include <thread>
template <int N> __global__ void large(int* out) { __shared__ int tile[12000]; tile[N] = N; *out += tile[N]; }
template <int... N> void launch_all(int* out, std::integer_sequence<int, N...>) { (large<N><<<1, 1>>>(out), ...); }
__host__ __device__ int guarded(int x) { if (x) try { ++x; } catch (...) { x = 0; } else x = 5; return x; }
__global__ void scopes(int* out) {
    const auto bits = [](int n) { int count = 0; while (n >>= 1) ++count; return count; };
    __shared__ int sized[bits(256)];
    extern __shared__ int s[];
    struct Local { __device__ static int first() { return s[0]; } };
    s[0] = sized[7] = 3;
    { int* s = out; *out = 10; *out += [&] { return s[0]; }() + Local::first() + guarded(0); }
}
__global__ void jumps(int* out) {
    if (*out == 0) goto done;
    extern __shared__ int s[];
    switch (*out) { case 28: __shared__ int t[1]; t[0] = s[0] = 1; *out += t[0] + s[0]; break; default: break; }
done:;
}
int main() {
    int* out;
    cudaMallocManaged(&out, 4);
    scopes<<<1, 1, 4>>>(out);
    jumps<<<1, 1, 4>>>(out);
    std::thread([=] { launch_all(out, std::make_integer_sequence<int, 180>()); }).join();
    cudaDeviceSynchronize();
    printf("sum %d\n", *out);
}
END
    run make -s run emu=1 CXXFLAGS='-Wall -Wextra -Werror -O0'
    expect 0 "sum $((30 + 179 * 90))"
}

@test "the first bad block is named, though it is not watched" {
    gives past-end 1 'block (7001,0,0), thread (5,0,0) wrote 4 bytes' 'past the end of the cudaMalloc' 'made 1 mistake' cudaErrorIllegalAddress
    gives past-tile 1 'block (7001,0,0), thread (5,0,0)' "past the end of the __shared__ variable 'tile'"
    gives stray 1 'block (7001,0,0), thread (5,0,0)' 'ordinary host memory'
    gives assert 0 'block: [7001,0,0], thread: [5,0,0]' cudaErrorAssert
    gives barrier 1 'block (7001,0,0), thread (5,0,0)' 'a different barrier'
}

@test "a race in the last block is found, and blocks that race are not shared" {
    gives race-at-end 1 'error: race' 'block (16383,0,0)'
    gives lost-updates 1 'error: race' '1048576 0'
}

@test "code that only a few blocks in the middle run is checked for races" {
    gives rare-in-block 1 'error: race' 'block (7001,0,0), thread (1,0,0)'
    gives rare-far-apart 1 'error: race' 'block (7001,0,0)' 'block (10001,0,0)'
    gives rare-alone 0 'got 1' 'checks them all'
    gives rare-guard 0 'got 9'
    gives rare-lock 0 'got 8'
}

@test "a missing synchronization is found to the byte in blocks that are not watched" {
    gives host-reads 1 'error: missing synchronization' 'host code reads index 448064'
    gives host-writes-between 0 cudaSuccess
    gives stream-reads 1 'error: missing synchronization' 'index 448064'
    gives stream-reads-between 0 cudaSuccess
}

@test "a long loop on the host does not hide later mistakes of the same instructions" {
    gives host-rereads 1 'error: missing synchronization' 'host code reads index 1048575'
    gives host-rereads-after-thread 1 'error: missing synchronization' 'host code reads index 1048575'
    gives stray-after-host 1 "kernel 'add_up'" 'ordinary host memory'
}

@test "host code that touches device memory is caught after many tiny launches" {
    gives touch-after-many 1 'host code touched device memory, at byte 4'
}

@test "a bad setting stops a program before its work" {
    for setting in THREADS={0,-1,two,2x,1025,99999999999,' 2'} DEVICES=17 ORDER=up CHECK=some STRICT=yes REPEATS=skip ESTIMATE=yes; do
        run env "CUDA_EMU_$setting" "$EMULATED/${SAMPLES[0]}" --version
        expect 1 "error: CUDA_EMU_${setting%=*} takes" "got '${setting#*=}'"
        refute 'CUDA Starter'
    done
    for file in missing/profile.json . /dev/full; do
        CUDA_EMU_PROFILE=$file run "$EMULATED/${SAMPLES[0]}" --version
        expect 1 "error: CUDA_EMU_PROFILE names a file that cannot be written, '$file': "
        refute 'CUDA Starter'
    done
}
