# A thread's own arrays and variables, overruns of variables in device memory, crashes in a kernel, and the
# sizes of __shared__ variables. Each with g++ and with clang++.
load ../helpers

VARIABLES=$ROOT/tests/fixtures/variables

setup_file() {
    cd "$VARIABLES" || return
    for compiler in g++ clang++; do
        for name in variables static_shared; do
            "$EMULATOR/bin/nvcc" -ccbin $compiler $name.cu -o "$BATS_FILE_TMPDIR/$name-$compiler"
        done
    done
    "$EMULATOR/bin/nvcc" -G variables.cu -o "$BATS_FILE_TMPDIR/variables-debug"
}

setup() { cd "$VARIABLES" || return; }

# is_right KERNEL: as every kernel is with 4.
is_right() {
    for build in ${BUILDS:-g++ clang++ debug}; do
        run timeout 60 "$BATS_FILE_TMPDIR/variables-$build" "$1" 4
        expect 0 'result: 9'
        refute 'error'
    done
}

# fails KERNEL N TEXT...: with one of its marked lines.
fails() {
    is_right "$1"
    local marked
    marked=$(grep -n "<$1>" variables.cu | cut -d: -f1 | paste -sd'|')
    for build in ${BUILDS:-g++ clang++ debug}; do
        run timeout 60 "$BATS_FILE_TMPDIR/variables-$build" "$1" "$2"
        expect 1 "error: " "${@:3}"
        grep -Eq "at variables.cu:($marked)\b" <<<"$output"
    done
}

@test "an index outside a thread's own array" {
    fails own_array 5 "kernel 'own_array', block (0,0,0), thread (0,0,0) used index 4 of the array 'squares', which has 4 elements"
    fails below_zero 0 "index -1 of the array 'steps'"
    fails rows 5 "element 4, counted row by row, of the array 'tile'"
}

@test "an index outside an array in a struct, or in a kernel's argument" {
    fails member 5 "index 3 of the array 'weights'"
    fails argument 5 "index 3 of the array 'weights'"
    fails method 5 "index 3 of the array 'parts'"
}

@test "an overrun of a thread's own array through a pointer" {
    BUILDS='g++ clang++' fails pointer 5 "index 4 of the pointer 'values', which has room for at most 4 elements"
    BUILDS='g++ clang++' fails before_pointer 0 "index -1 of the pointer 'values'"
    fails smashed 9 'wrote past the end of a local array'
}

@test "addresses past the end, flat indices and a short last member are no overruns" { is_right lookalikes; }

@test "a variable that is used before it has a value" {
    fails unset_sum 5 "kernel 'unset_sum' used its variable 'sum'" 'give it a value'
    fails unset_counts 5 "its variable 'counts'"
    fails unset_best 5 "its variable 'best'"
    fails unset_last_term 5 "its variable 'sum'"
    fails unset_fused 5 "its variable 'sum'"
    fails unset_maximum 5 "its variable 'best'"
    fails unset_factor 5 "its variable 'factor'"
    is_right set_late
}

@test "a variable that only some paths set starts as -1" {
    is_right unset_on_one_path
    for build in g++ clang++ debug; do
        run "$BATS_FILE_TMPDIR/variables-$build" unset_on_one_path 5
        expect 0 'result: 8'
    done
}

@test "an overrun from one array in device memory toward the next" {
    fails device_array 5 "at byte 128, past the end of the __device__ variable 'bins' (128 bytes), which is out of bounds"
    fails constant_array 5 "past the end of the __constant__ variable 'mask'"
    fails early 5 "4 bytes before the start of the __device__ variable 'bins'"
    fails far_bin 5 "index 300 of the array 'bins'"
    fails two_shared 5 "past the end of the __shared__ variable 'middle'"
    BUILDS='g++ clang++' fails late_block 5 'checks them all' 'block (20001,0,0)' "past the end of the __device__ variable 'bins'"
}

@test "an address 2^32 elements from an allocation is an index that overflowed" {
    for kernel in wraps_down wraps_up; do
        fails $kernel 5 'an index that overflowed 32 bits' 'at byte 0 of the cudaMalloc' size_t
    done
}

@test "a crash in a kernel gives its line" {
    fails bad_call 0 'called a null function pointer'
    fails bad_call 1 'jumped to 0x40, where there is no code'
    fails bad_string 5 "kernel 'bad_string'" 'a stray address, 0x40'
    fails lost_stack 6 "kernel 'lost_stack'"
    [[ $(uname -m) != x86_64 ]] || fails bad_instruction 5 'must never come'
}

@test "a debugger stops at a mistake, with its kernel and its line in the backtrace" {
    command -v gdb || skip 'gdb is not installed'
    debug() { run timeout 120 gdb -nx -batch -ex run -ex backtrace -ex continue --args "$BATS_FILE_TMPDIR/variables-$1" "${@:2}"; }
    for build in g++ clang++ debug; do
        debug "$build" own_array 5
        expect 0 SIGTRAP 'exited with code 01'
        grep -q "^#.*own_array" <<<"$output"
        grep -q "^#.* at .*variables.cu:$(grep -n '<own_array>' variables.cu | cut -d: -f1)$" <<<"$output"
    done
    debug g++ own_array 4
    refute SIGTRAP
}

@test "occupancy and a kernel's attributes count its __shared__ variables" {
    for compiler in g++ clang++; do
        "$BATS_FILE_TMPDIR/static_shared-$compiler" 2>/dev/null | diff - static_shared.txt
    done
}

@test "more shared memory than a GeForce card has gets a note, unless the program asked what there is" {
    run "$BATS_FILE_TMPDIR/static_shared-g++" $((99 * 1024 - 399))
    expect 0 "note: cudaFuncSetAttribute at static_shared.cu:$(grep -n '<asks>' static_shared.cu | cut -d: -f1)" GeForce cudaSuccess
    run "$BATS_FILE_TMPDIR/static_shared-g++" $((99 * 1024 - 400))
    expect 0 cudaSuccess
    refute GeForce
    run "$BATS_FILE_TMPDIR/static_shared-g++" $((200 * 1024)) asks
    expect 0 cudaSuccess
    refute GeForce
}
