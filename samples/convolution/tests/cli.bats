# What is particular to convolution. `make check` runs this.
load ../../../tests/helpers

# blur FILE [OPTION...] leaves the result's pixels in $pixels.
blur() {
    run "$EMULATED/convolution" --image="$1" --output=out.pgm "${@:2}"
    expect 0 "$PASS"
    pixels=$(tail -n +5 out.pgm | od -An -v -tu1 | xargs)
}

@test "convolution is right at awkward sizes" { right_for convolution 1 3x5 1x70 131x2 132x9 33x37; }

@test "and with every filter, in tiles at the edge and in those that touch none" {
    for filter in 1 3 5 7 9 11 13 15; do
        CUDA_EMU_CHECK=basic run "$EMULATED/convolution" --size=264x71 --filter=$filter --json
        expect 0 '"result": "PASS"'
    done
    run "$EMULATED/convolution" --size=13x9 --filter=15
    expect 0 "$PASS"
    refute '[emulator] note:'
}

@test "each step saves what it says" {
    run "$EMULATED/convolution"
    [[ $output =~ constant[^$'\n']*'2.0x fewer global requests' ]]
    [[ $output =~ tiled[^$'\n']*'fewer global requests' ]]
    [[ $output =~ patches[^$'\n']*'fewer shared passes' ]]
}

@test "a step that mirrors the filter fails under its name" {
    EDITED=halo.cuh with_edit convolution 's/\[j \* filter + i\]/[i * filter + j]/' ARGS=--size=9
    expect 2 'tiled: ' 'values are wrong'
}

@test "a filter that is even or too large is bad usage" {
    for filter in 0 2 17 -3 3x3 4294967299; do
        run "$EMULATED/convolution" --filter="$filter"
        expect 2 '--filter takes an odd number from 1 to 15'
    done
}

@test "a picture is blurred by 1 2 1, with black outside it, however it was saved" {
    printf 'P2 4 3 255  0 0 0 0  0 160 0 0  0 0 0 16' >plain.pgm
    printf '\xef\xbb\xbfP2\r\n# a comment\r\n4 3\r\n255\r\n0 0 0 0\r\n0 160 0 0\r\n0 0 0 16\r\n' >'from windows.pgm'
    printf 'P5\n4 3\n255\n\0\0\0\0\0\xa0\0\0\0\0\0\x10' >binary.pgm
    for file in plain.pgm 'from windows.pgm' binary.pgm; do
        blur "$file" --filter=3
        [[ $pixels == '10 20 10 0 20 40 21 2 10 20 12 4' && $(head -4 out.pgm | xargs) == 'P5 4 3 255' ]]
    done
}

@test "white stays white, whatever value the file gives it" {
    printf 'P2 3 1 15  15 5 0' >dim.pgm
    blur dim.pgm --filter=1
    [[ $pixels == '255 85 0' ]]
}

@test "a picture that cannot be blurred gets the reason, and nothing is written" {
    refused() {
        printf '%s' "$1" >in.pgm
        run "$EMULATED/convolution" --image=in.pgm --output=out.pgm
        expect 1 "'in.pgm': $2"
        [[ ! -e out.pgm ]]
    }
    refused '' 'it is empty'
    refused $'\x89PNG\r\n' "it starts with '?PNG', and a PGM or PPM image starts with"
    refused 'P3 1 1 255 1 2 3' 'it is a color image'
    refused 'P2 2 2 255 1 2 3' 'it is cut short'
    refused 'P2 1 1 255 1 2 3' 'its header says 1 x 1 pixels, and it has 3 values'
    refused 'P2 1 1 65535 9' 'its values go up to 65535'
    refused 'P2 1 1 15 16' 'its header says that white is 15, and it has a pixel of 16'
    run "$EMULATED/convolution" --image=missing.pgm --output=out.pgm
    expect 1 "'missing.pgm': cannot read it: No such file"
}

@test "the picture is never overwritten, and a result that cannot be written is a failure" {
    printf 'P2 1 1 255 9' >in.pgm
    run "$EMULATED/convolution" --image=in.pgm --output=./in.pgm
    expect 2 'would overwrite the picture'
    run "$EMULATED/convolution" --image=in.pgm
    expect 2 '--image and --output go together'
    run "$EMULATED/convolution" --image=in.pgm --output=out.pgm --size=4
    expect 2 'leave out --size'
    run "$EMULATED/convolution" --image=in.pgm --output=nowhere/out.pgm
    expect 2 "--output is in 'nowhere', and there is no such folder"
    run "$EMULATED/convolution" --image=in.pgm --output=/dev/full
    expect 1 "cannot write '/dev/full'"
}
