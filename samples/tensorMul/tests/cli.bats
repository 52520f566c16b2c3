# What is particular to tensorMul. `make check` runs this.
load ../../../tests/helpers

@test "tensorMul is right at awkward sizes" { right_for tensorMul 1 16 7x13x5 3x8x8 1x1x101 131x264x40 129x9x17; }

@test "and with several bands of tiles, long rows to pad, and sums too long to stay exact" {
    right_for tensorMul 2181x8x8 1x1543x2
    CUDA_EMU_CHECK=basic run "$EMULATED/tensorMul" --size=1x1x9011
    expect 0 "$PASS"
}

@test "mma_sync is right with wide tiles, at every turn of its ring of slices" {
    CUDA_EMU_CHECK=basic run "$EMULATED/tensorMul" --size=130x520x264
    expect 0 'mma_sync       verified' "$PASS"
}

@test "the pipeline is right on a GPU with room for only two slices" {
    EDITED=step3_pipeline.cuh with_edit tensorMul 's/if (room >= /if (room - room + 65536 >= /' ARGS=--size=129x264x136
    expect 0 'pipeline       verified' "$PASS"
}

@test "the steps that cannot run say SKIP, in the text and in the JSON" {
    run "$EMULATED/tensorMul" --size=16
    expect 0 'pipeline       verified' 'wgmma          SKIP: the emulator has no wgmma' "$PASS"
    run --separate-stderr "$EMULATED/tensorMul" --size=16 --json
    expect_json '[.skipped[].name] == ["wgmma", "loader"] and all(.skipped[]; .reason | contains("no wgmma"))'
}

@test "with no tensor cores nothing passes" {
    EDITED=support.cuh with_edit tensorMul 's/__CUDA_ARCH__ >= [78]00/__CUDA_ARCH__ >= 9000/'
    expect 2 'Result = SKIP: it needs a GPU of sm_70 or later' 'Error 77'
}

@test "a product whose sides suit a step gets no padding, and otherwise only the matrices that need it" {
    EDITED=main.cpp with_edit tensorMul 's/starter::poison(padding);/& printf("%s: %zu\\n", step.name, padding.size());/' ARGS=--size=17x32x32
    expect 0 'direct: 2048' 'pipeline: 0' 'mma_sync: 0' "$PASS"
}

@test "a step that leaves out a term, or keeps its sums in 16 bits, fails under its name" {
    EDITED=step3_pipeline.cuh with_edit tensorMul 's/for (unsigned i = 0; i \* kDepth < p.k/for (unsigned i = 0; (i + 1) * kDepth < p.k/'
    expect 2 'pipeline, each row times a vector: 100 of 100 values are wrong'
    with_edit tensorMul 's/mma_sync(sums, a, b, sums);/& for (float\& x : sums.x) x = __float2half(x);/' ARGS=--size=16x64x16384
    expect 2 'direct, each row times a vector: '
}

@test "and so does one that leaves out the last term of a very long sum" {
    with_edit tensorMul 's/mma_sync(sums, a, b, sums);/if (i + kTile < p.k) &/' ARGS=--size=1x1x20001
    expect 2 'direct, each row times a vector: '
}

@test "a side past the limit is refused" {
    EDITED=tensorMul.h with_edit tensorMul 's/kLongestSide = .*/kLongestSide = 99;/' ARGS=--size=1x100x1
    expect 2 'a side can be at most 99'
}

# build_with TOOLKIT SMS
build_with() {
    run make -s -C "$ROOT/samples/tensorMul" "${STRICT[@]}" BIN_DIR="$PWD" emu=0 CUDA_PATH="$TOOLS/cuda-$1" SMS="$2" \
        EXTRA_NVCCFLAGS=--Werror=all-warnings CPP_OPTIMIZE=-O0
    expect 0
    refute ptxas
}

@test "it builds with the oldest toolkit, for a GPU with no tensor cores and for Hopper" { build_with 12.0 '52 90'; }

@test "Hopper's instructions are in its own code alone, and later GPUs get PTX without them" {
    build_with 13.2 90
    PATH=$TOOLS/cuda-13.2/bin:$PATH
    run cuobjdump --dump-sass linux/release/tensorMul
    expect 0 sm_90a HGMMA UTMALDG UTMASTG
    run cuobjdump --dump-ptx linux/release/tensorMul
    expect 0 '.target sm_90' wmma.mma mma.sync ldmatrix
    refute wgmma.mma
}
