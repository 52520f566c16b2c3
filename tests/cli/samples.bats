# The samples' command lines and output: emulated, and as real builds against a failing driver.
load ../helpers

SAMPLES=(helloWorld deviceQuery bandwidthTest vectorAdd reduction transpose matrixMul asyncCopy)
RELEASE=$WORK/cuda-13.2/linux/release
PASS='Result = PASS (emulated on the CPU; no GPU was tested)'

with_driver() { LD_LIBRARY_PATH=$WORK/driver run "$@"; }

@test "every sample has help, a version and JSON, and says that it is emulated" {
    for sample in "${SAMPLES[@]}"; do
        run "$EMULATED/$sample" -h
        expect 0 "Usage: $sample" --json --device '[emulator]'
        run "$EMULATED/$sample" --version
        expect 0 "$sample (CUDA Starter) 1."
        run --separate-stderr "$EMULATED/$sample" --JSON
        expect_json --arg name "$sample" '.schema == 1 and .sample == $name and .result == "PASS" and .emulated and .error == null
            and (.devices[0] | has("name") and has("pci_bus_id") and has("uuid")) and (.measurements == [] or $name == "bandwidthTest")'
    done
}

@test "bad usage is exit 2, before CUDA is touched" {
    for sample in "${SAMPLES[@]}"; do
        STAND_IN_INIT=crash with_driver "$RELEASE/$sample" --bogus
        expect 2 "unknown option '--bogus'"
    done
    for size in 0 -1 12junk 99999999999999999999 3x4x5; do
        run "$RELEASE/transpose" --size="$size"
        expect 2 '--size takes N or RxC'
    done
    run "$RELEASE/bandwidthTest" mode=range start=1 end=10001 increment=1
    expect 2 'the most is 10000'
    run "$RELEASE/bandwidthTest" --min-percent=101
    expect 2 '0 to 100'
}

@test "a failing driver ends in FAIL with a cause, and JSON stays whole" {
    for sample in "${SAMPLES[@]}"; do
        STAND_IN_INIT=34 with_driver "$RELEASE/$sample"
        expect 1 'Result = FAIL' 'link-time stub' 'Next step'
        STAND_IN_INIT=803 with_driver --separate-stderr "$RELEASE/$sample" --json
        expect_json '.result == "FAIL" and (.emulated | not) and (.error | contains("different versions"))'
    done
    STAND_IN_VERSION=12040 with_driver "$RELEASE/helloWorld"
    expect 1 'the driver supports CUDA 12.4'
    CUDA_VISIBLE_DEVICES=7 with_driver "$RELEASE/deviceQuery"
    expect 1 'cudaGetDeviceCount returned 100' "CUDA_VISIBLE_DEVICES='7'"
}

@test "with no driver the message says so" {
    STAND_IN_VERSION=0 with_driver "$RELEASE/vectorAdd"
    expect 1 'no NVIDIA driver is installed'
    refute 'is insufficient'
}

@test "a missing device lists those there are, and an oversized job says what would fit" {
    CUDA_EMU_DEVICES=2 run "$EMULATED/helloWorld" --device=2
    expect 1 'there is no device 2' '--device=1  CPU emulator' 'Result = FAIL'
    for sample in vectorAdd reduction transpose matrixMul asyncCopy; do
        run "$EMULATED/$sample" --size=18446744073709551615
        expect 1 'would fit is' 'Result = FAIL'
    done
}

@test "helloWorld greets once from the CPU and ten times from the GPU" {
    run --separate-stderr "$EMULATED/helloWorld"
    [[ $(uniq -c <<<"$output" | tr -s ' ') == " 1 CPU: Hello world!"$'\n'" 10 GPU: Hello world!"$'\n'" 1 $PASS" ]]
}

@test "deviceQuery reports every device" {
    CUDA_EMU_DEVICES=2 run "$EMULATED/deviceQuery" -noprompt
    expect 0 'Detected 2 CUDA Capable device(s)' 'Device 1: "CPU emulator' '(GPU1) -> CPU emulator (not a GPU) (GPU0) : Yes' 'NumDevs = 2'
}

@test "bandwidthTest keeps the classic layout" {
    run --separate-stderr "$EMULATED/bandwidthTest" mode=range start=1024 end=1024 increment=1 -DTOH --memory pageable
    expect 0
    diff <(sed -E 's/\t[0-9.]+$/\tRATE/' <<<"$output") <(printf '%s\n' '[CUDA Bandwidth Test] - Starting...' 'Running on...' '' \
        ' Device 0: CPU emulator (not a GPU)' ' Range Mode' '' ' Device to Host Bandwidth, 1 Device(s)' ' PAGEABLE Memory Transfers' \
        $'   Transfer Size (Bytes)\tBandwidth(GB/s)' $'   1024\t\t\t\tRATE' '' "$PASS" '' 'NOTE: These are host memory copies. They say nothing about any GPU.')
}

@test "bandwidthTest runs all devices, both ways, and skips an unknown limit" {
    CUDA_EMU_DEVICES=2 run "$EMULATED/bandwidthTest" --device=all --htod --wc --csv
    expect 0 'Cumulative Bandwidth' 'bandwidthTest-H2D-Pinned-WriteCombined, Bandwidth = ' 'Size = 32000000 bytes, NumDevsUsed = 2'
    run --separate-stderr "$EMULATED/bandwidthTest" --bidirectional --dtod --cputiming --mode=range --start=1 --end=20 --increment=13 --json
    expect_json '[.measurements[] | [.name, .bytes, .limit]] == [["device_to_device", 1, null], ["device_to_device", 14, null], ["bidirectional", 1, null], ["bidirectional", 14, null]]'
    run "$EMULATED/bandwidthTest" --htod --min-percent=50
    expect 77 'Result = SKIP: '
}

@test "a plot is well-formed, and a failed write is an error" {
    range=(--mode=range --start=1K --end=9K --increment=4K)
    "$EMULATED/bandwidthTest" "${range[@]}" --plot="a <b>.svg"
    [[ $(xmllint --xpath 'count(//*[local-name()="polyline"])' "a <b>.svg") == 3 ]]
    run "$EMULATED/bandwidthTest" "${range[@]}" --plot=/dev/full
    expect 1 "cannot write '/dev/full'" 'Result = FAIL'
    run bash -c '"$0" >/dev/full' "$EMULATED/helloWorld"
    expect 1 'cannot write standard output'
}

# right_for SAMPLE SIZE...
right_for() {
    for size in "${@:2}"; do
        for order in forward reverse; do
            CUDA_EMU_ORDER=$order run "$EMULATED/$1" --size="$size"
            expect 0 "$PASS"
        done
    done
}

@test "vectorAdd is right at awkward sizes" { right_for vectorAdd 1 3 4 257 2815 2817; }
@test "reduction is right at awkward sizes" { right_for reduction 1 31 257 1025 8192 8193 16411; }
@test "transpose is right at awkward sizes" { right_for transpose 1 33 64 65 1x131 131x1 4x132 68x67; }
@test "matrixMul is right at awkward sizes" { right_for matrixMul 1 33 7x13x5 1x1x101 65x129x9 5x4x4 260x132x12 257x131x17; }
@test "asyncCopy is right at awkward sizes" { right_for asyncCopy 1 2049 4097 60013; }
