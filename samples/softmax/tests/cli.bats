# What is particular to softmax. `make check` runs this.
load ../../../tests/helpers

@test "softmax is right at awkward sizes" { right_for softmax 1 5x2 7x3 35x9 6x31 5x256 5x257 5x513 3x1025; }

@test "and with rows that just fit in a block's registers, or just do not" {
    for size in 2x32737 1x32768; do
        CUDA_EMU_CHECK=basic run "$EMULATED/softmax" --size=$size
        expect 0 "$PASS"
    done
    right_for softmax 2x32769
}

@test "and with more pieces in a row than there are threads to join them" {
    CUDA_EMU_CHECK=basic EDITED=long_rows.cuh with_edit softmax 's/kThreads = 256/kThreads = 32/' ARGS=--size=3x32769
    expect 0 "$PASS"
}

@test "the CPU's loop gives the known answer where a plain exp overflows" {
    run "$EMULATED/softmax" --size=1
    expect 0 '1000 1001 1002 -inf becomes 0.090 0.245 0.665 0.000'
}

@test "the step with clusters says SKIP, in the text and in the JSON" {
    run "$EMULATED/softmax"
    expect 0 'cluster        SKIP: the emulator has no thread block clusters' "$PASS"
    run --separate-stderr "$EMULATED/softmax" --json
    expect_json '[.skipped[].name] == ["cluster"]'
}

@test "a step that subtracts no maximum, or starts it from -inf, fails under its name" {
    EDITED=step2_block_per_row.cuh with_edit softmax 's/in\[i\] - largest/in[i] - 0 * largest/'
    expect 2 'block_per_row, on a row near 1000: ' 'nan, wanted'
    EDITED=partial.cuh with_edit softmax 's/return {kLowest, 0}/return {-INFINITY, 0}/'
    expect 2 'online, on a row that starts with -inf: ' 'nan, wanted'
}

@test "and so does one that leaves a single value of a long row out of its sum" {
    EDITED=step3_online.cuh with_edit softmax 's/own = joined(own, {in\[i\], 1})/if (i + 1 < job.columns) &/' ARGS=--size=1x50257
    expect 2 'online, on a row near 1000: '
}

@test "more rows than a grid has blocks are refused" {
    EDITED=main.cpp with_edit softmax 's/rows > INT32_MAX/rows > 6/' ARGS=--size=7x1
    expect 2 'there can be at most 2^31 - 1 rows'
}
