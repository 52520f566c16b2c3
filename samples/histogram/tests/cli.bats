# What is particular to histogram. `make check` runs this.
load ../../../tests/helpers

@test "histogram is right at awkward sizes" { right_for histogram 1 15 257 32767 32768 32769 98317; }

@test "each step removes what held up the one before" {
    run "$EMULATED/histogram"
    expect 0 'fewer global atomics' 'fewer global requests' 'no atomic conflicts'
    EDITED=step4_columns.cuh with_edit histogram 's/counts + lane)/counts + lane % 16)/'
    expect 0 "$PASS"
    refute 'no atomic conflicts'
}

@test "a step that loses the last bytes, or keeps old counts, fails under its name" {
    EDITED=count_wide.cuh with_edit histogram 's/i < size; i += threads/i + 1 < size; i += threads/'
    expect 2 'wide: 1 of 256 values are wrong' 'got 66002, wanted 66003'
    EDITED=step4_columns.cuh with_edit histogram '/cudaMemsetAsync/d'
    expect 2 'columns: 256 of 256 values are wrong'
}
