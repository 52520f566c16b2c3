# What is particular to scan. `make check` runs this.
load ../../../tests/helpers

@test "scan is right at awkward sizes" { right_for scan 1 2 3 511 513 12287 12288 12289 24582; }

@test "the look back is right where it has to walk past many notes, and three passes where the totals need them too" {
    # The emulator ends each block before it starts the next, so a look back would always stop at once.
    # Here only every 150th tile posts a running total. The tiles are tiny, so their notes are packed to fit.
    copy_project sdk
    sed -i 's/kRows = [0-9]*;/kRows = 1;/' sdk/samples/scan/tile.cuh
    CUDA_EMU_CHECK=basic EDITED=step4_look_back.cuh with_edit scan 's/alignas(128) //; s/lines\[own_tile\].note = make_note(Kind::running/if (own_tile % 150 == 149) &/' ARGS=--size=1100003
    expect 0 "$PASS"
}

@test "with no tickets, blocks that start in reverse order would wait for ever" {
    CUDA_EMU_ORDER=reverse EDITED=step4_look_back.cuh with_edit scan 's/ticket = atomicAdd(tickets, 1U)/ticket = blockIdx.x + 0 * *tickets/'
    expect 2 '[emulator] error: ' look_back_kernel
}

@test "sums that overflow are refused" {
    EDITED=main.cpp with_edit scan 's/return value_at(i)/& * 0 + 65536/'
    expect 2 'the sum of the first 32768 values does not fit in 32 bits'
}
