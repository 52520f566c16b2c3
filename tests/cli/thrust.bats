# The toolkit's own Thrust on the emulator, beside kernels.
load ../helpers

FIXTURE=$ROOT/tests/fixtures/thrust

# build FOLDER TOOLKIT [MAKE'S ARGUMENT...]
build() {
    make -s -C "$FIXTURE" -f "$ROOT/common/cuda.mk" emu=1 "${STRICT[@]}" FILE=thrust.cu BIN_DIR="$1/bin" CUDA_PATH="$TOOLS/cuda-$2" "${@:3}"
}

setup_file() {
    build "$BATS_FILE_TMPDIR" 13.2
}

# is_named MISTAKE TEXT...
is_named() {
    run timeout 30 "$BATS_FILE_TMPDIR/bin/linux/emurelease/thrust" "$1"
    expect 1 "${@:2}"
}

at() { echo "at thrust.cu:$(grep -n -F "$1" "$FIXTURE/thrust.cu" | cut -d: -f1)"; }

@test "Thrust prints what the GPU printed, from a new toolkit and from an old one" {
    build "$PWD" 12.0 HOST_COMPILER=clang++
    for folder in "$BATS_FILE_TMPDIR" .; do
        timeout 30 "$folder/bin/linux/emurelease/thrust" >printed
        diff "$FIXTURE/expected.txt" printed
    done
}

@test "a device_vector is device memory, for kernels and for the host" {
    is_named kernel-past 'past the end of the memory that Thrust allocated'
    is_named host-reads 'host code touched device memory' "$(at '"host-reads"')"
    is_named no-policy 'host code touched device memory'
}

@test "an algorithm that leaves its allocation" {
    is_named fill-past 'wrote 4 bytes' 'past the end' "$(at '"fill-past"')"
    is_named after-free 'use after free'
}

@test "functors are checked as kernels are, and the lines are the user's" {
    build "$PWD/new" 13.2 FILE=functors.cu
    build "$PWD/old" 12.0 FILE=functors.cu HOST_COMPILER=clang++
    for folder in new old; do judges_cases "$folder/bin/linux/emurelease/functors" "$FIXTURE/functors.cu"; done
}

@test "each family of algorithms agrees with the host's, and long sums of floats are accurate" {
    build "$PWD" 12.9 FILE=algorithms.cu
    for order in forward reverse; do
        CUDA_EMU_ORDER=$order run timeout 60 bin/linux/emurelease/algorithms
        expect 0 '92 agree'
        refute differs
        refute note:
    done
    run timeout 60 bin/linux/emurelease/algorithms floats
    expect 0 '5 agree'
}

@test "the profile has a program's own kernels, and none of Thrust's" {
    CUDA_EMU_PROFILE=profile.json "$BATS_FILE_TMPDIR/bin/linux/emurelease/thrust"
    [[ $(jq -c '[.kernels[].name] | sort' profile.json) == '["add_index","sum_in_kernel"]' ]]
}

@test "thrust::system_error comes with a device_ptr too, also in a C++ file" {
    write a.cu '#include <thrust/device_ptr.h>' 'const char* text(const thrust::system_error& error) { return error.what(); }'
    "$EMULATOR/bin/nvcc" --thrust-from="$TOOLS/cuda-13.2" -c a.cu
    cp a.cu b.cpp
    echo '#include <thrust/device_vector.h>' >>b.cpp
    "$EMULATOR/bin/nvcc" --thrust-from="$TOOLS/cuda-12.0" -c b.cpp
    [[ -s a.o && -s b.o ]]
}
