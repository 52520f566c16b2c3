# The emulator's checks and its profile, on calls of cuBLAS, cuBLASLt and cuRAND.
load ../helpers

FIXTURE=$ROOT/tests/fixtures/libraries

setup_file() {
    make -s -C "$FIXTURE" -f "$ROOT/common/cuda.mk" emu=1 "${STRICT[@]}" BIN_DIR="$BATS_FILE_TMPDIR/bin" LDLIBS='-lcublas -lcublasLt -lcurand'
}

# gives CASE STATUS TEXT...
gives() {
    run timeout 30 "$BATS_FILE_TMPDIR/bin/linux/emurelease/libraries" "$1"
    expect "${@:2}"
}

at() { echo "at libraries.cu:$(grep -n -F "$1" "$FIXTURE/libraries.cu" | cut -d: -f1)"; }

# is_named CASE TEXT...: as a mistake, with the line of that case.
is_named() { gives "$1" 1 "$(at "\"$1\"")" "${@:2}"; }

@test "sound calls get no message, and the profile counts only the program's own kernels" {
    CUDA_EMU_PROFILE=profile.json gives sound 0 '200 cudaSuccess'
    (($(grep -c '^\[emulator\]' <<<"$output") == 1))
    run cat profile.json
    expect_json '[.kernels[] | [.name, .global_load_sectors]] == [["twice", 2]]'
    gives sound-states 0 cudaSuccess
    refute 'note:'
}

@test "host memory in place of device memory, and the other way round" {
    is_named host-matrix 'the argument B of cublasSgemm should be device memory' cudaErrorIllegalAddress
    is_named host-array 'the argument Aarray of cublasSgemmBatched should be device memory'
    is_named host-alpha 'the argument alpha of cublasSscal should be device memory'
    is_named host-numbers 'outputPtr of curandGenerateUniform should be device memory'
    is_named device-alpha 'device memory as its argument alpha' CUBLAS_POINTER_MODE_DEVICE
}

@test "a buffer that is too short, by as little as one element" {
    is_named short-matrix 'the argument C of cublasSgemm is too short for the 64 bytes' '(60 bytes)'
    is_named short-vector 'the argument x of cublasSaxpy is too short for the 68 bytes'
    is_named short-batch 'A (matrix 3 of the batch)'
    is_named short-copy 'the argument B of cublasSetMatrix is too small'
    is_named short-numbers 'curandGenerateNormal is too short'
}

@test "what is gone, and a product that overwrites its factor" {
    is_named freed 'which was freed'
    is_named destroyed 'a handle that was destroyed'
    is_named in-place 'the same memory as its arguments A and C'
}

@test "uninitialized memory and missing synchronization" {
    is_named uninitialized 'uninitialized memory: ' 'its argument C' 'where there is a beta, make it 0'
    is_named other-stream 'missing synchronization: ' cublasSaxpy "kernel 'twice'"
    is_named early-read 'missing synchronization: ' cublasScopy
}

@test "a generator's state that is uninitialized, or that threads share" {
    gives no-seed 1 "uninitialized memory: $(at 'curand_uniform')"
    gives one-state 1 "race condition: in kernel 'draw', $(at 'curand_uniform')"
}

@test "a call that is refused says why" {
    gives row-major 0 "note: $(at row-major)" 'lda is 2, and must be at least 4' 'column by column'
    is_named sobol 'the CPU emulator does not support'
}

@test "cuBLASLt's operands get the same checks, and so do those of its epilogues" {
    gives lt-sound 0 '100 cudaSuccess'
    refute 'note:'
    is_named lt-host-matrix 'the argument B of cublasLtMatmul should be device memory' cudaErrorIllegalAddress
    is_named lt-host-bias 'BIAS_POINTER of cublasLtMatmul should be device memory'
    is_named lt-device-alpha 'device memory as its argument alpha' CUBLASLT_POINTER_MODE_DEVICE
    is_named lt-device-value 'device memory as its argument buf'
    is_named lt-short-matrix 'the argument D of cublasLtMatmul is too short for the 64 bytes'
    is_named lt-short-bias 'BIAS_POINTER of cublasLtMatmul is too short for the 16 bytes'
    is_named lt-short-inputs 'EPILOGUE_AUX_POINTER of cublasLtMatmul is too short for the 112 bytes'
    is_named lt-destroyed 'a handle that was destroyed'
    is_named lt-no-layout 'a descriptor that was destroyed as its argument Adesc'
    is_named lt-in-place 'the same memory as its arguments A and D'
    is_named lt-uninitialized 'uninitialized memory: ' 'its argument D'
    is_named lt-other-stream 'missing synchronization: ' cublasLtMatmul "kernel 'twice'"
}

@test "cuBLASLt says why it refuses a call, and names what the emulator lacks" {
    gives lt-shapes 0 "note: $(at lt-shapes)" 'not the product of 4 x 2 and 4 x 2'
    gives lt-odd-inputs 0 "note: $(at lt-odd-inputs)" 'no multiple of 8'
    is_named lt-integers 'not of real floating-point numbers' 'does not support'
    is_named lt-vector-alpha 'alpha is a vector' 'does not support'
    printf '%s\n' '#include <cublasLt.h>' 'int main() { cublasLtMatrixTransform(); }' >a.cu
    run g++ -std=c++11 "-I$ROOT/common/emu/include" -fsyntax-only -x c++ a.cu
    expect 1 'the CPU emulator does not support cublasLtMatrixTransform'
}
