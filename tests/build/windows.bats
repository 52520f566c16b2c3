# The emulator on Windows: the samples, the conformance programs and the mistakes, built by CMake's preset
# with MinGW and an nvcc for Windows, and run under Wine.
# shellcheck disable=SC2016 # a $ in a jq filter is not for this shell
load ../helpers
load ../wine

BUILT=$BATS_FILE_TMPDIR/sdk/bin/windows/emurelease
mapfile -t CONFORMANCE < <(printf '%s\n' "$ROOT"/tests/conformance/*/ | grep -v -e /cub/ -e /libcudacxx/)

# The samples are not optimised, which is quicker to build, and is what an editor's debug build gives.
setup_file() {
    local folder targets=("${SAMPLES[@]}")
    start_windows
    copy_project "$BATS_FILE_TMPDIR/sdk"
    cd "$BATS_FILE_TMPDIR/sdk" || return
    echo 'set(CMAKE_CXX_FLAGS "-Wall -Wextra -Werror")' >>CMakeLists.txt
    for folder in "${CONFORMANCE[@]%/}" "$ROOT/tests/fixtures/mistakes"; do
        echo "cuda_starter_add_program(${folder##*/} \"Z:$folder\")" >>CMakeLists.txt
        targets+=("${folder##*/}")
    done
    sed -i '/^cuda_starter_enable()/a set(CMAKE_CXX_FLAGS "-Wall -Wextra -Werror -O0")' CMakeLists.txt
    with_mingw cmake --preset emurelease -G Ninja -DCMAKE_CXX_FLAGS_RELEASE= # which keeps the asserts
    with_mingw cmake --build --preset emurelease -j 1 --target "${targets[@]}"
}

teardown_file() { stop_windows; }

@test "every sample passes" {
    for sample in "${SAMPLES[@]}"; do
        CUDA_EMU_STRICT=1 run windows "$BUILT/$sample.exe"
        expect 0 "$PASS"
    done
}

@test "the conformance programs print what the GPU printed, in both thread orders" {
    for folder in "${CONFORMANCE[@]%/}"; do
        for order in forward reverse; do
            CUDA_EMU_ORDER=$order windows "$BUILT/${folder##*/}.exe" >printed
            diff "$folder/expected.txt" printed
        done
    done
}

@test "the mistakes are named, with their lines" {
    UNDER_WINE=$BUILT/mistakes.exe run bats --tap --print-output-on-failure --filter-tags '!linux' "$ROOT/tests/cli/mistakes.bats"
    expect 0 'ok 20 '
    refute '# skip'
}

@test "the profile is written, with its lines, however the program ends" {
    line=$(grep -n 'void write_at' "$ROOT/tests/fixtures/mistakes/mistakes.cu" | cut -d: -f1)
    for ending in none quick-exit; do
        CUDA_EMU_PROFILE=$ending.json run windows "$BUILT/mistakes.exe" "$ending"
        run cat "$ending.json"
        expect_json '.schema == 1 and (.kernels | length) == 1 and .kernels[0].launches == 1'
    done
    CUDA_EMU_PROFILE=lines.json run windows "$BUILT/mistakes.exe" early-read
    run cat lines.json
    expect_json --argjson line "$line" \
        '.kernels[0].lines[0] | (.file | endswith("/mistakes.cu")) and .line == $line and .global_store_requests == 1'
}
