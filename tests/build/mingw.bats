# A new project on a Windows PC that has only MinGW and CMake. The tests run in order, on one project.
load ../helpers
load ../wine

NAME="Ünï's 项目"

setup_file() { start_windows; }
teardown_file() { stop_windows; }

new() { run with_mingw cmake -P "Z:$ROOT/common/project/cuda-new.cmake" "$@"; }
build() { run with_mingw cmake --build --preset emurelease -j 1; }

@test "CMake alone makes the same project as cuda-new, and never overwrites" {
    cd "$BATS_FILE_TMPDIR"
    new "work\\$NAME\\"
    expect 0 "Created $NAME."
    "$ROOT/common/project/cuda-new" by-shell
    diff -r by-shell "work/$NAME"
    write taken/.hidden mine
    for case in 'taken|is not empty' '.app/|cannot be' 'by-shell/main.cu|is not a' 'a;b|cannot be' '|name one folder'; do
        new "${case%|*}"
        output=$(tr -s '\r\n ' ' ' <<<"$output")
        expect 1 "${case#*|}"
    done
    [[ $(ls -A taken) == .hidden ]]
}

@test "the preset emurelease finds its way to MinGW, and the program passes with no tool on PATH" {
    cd "$BATS_FILE_TMPDIR/work/$NAME"
    run windows "$TOOLS/windows/cmake/data/bin/cmake.exe" --preset emurelease
    expect 1 'the emulator needs MinGW'
    run with_mingw cmake --preset emurelease
    expect 1 'Run this once more' '"Ninja"'
    printf '%s\n' 'target_compile_definitions(app PRIVATE [[TEXT="a \"b\" é\\"]])' >>CMakeLists.txt
    with_mingw cmake --preset emurelease
    build
    expect 0
    run with_mingw ctest --preset emurelease
    expect 0 '100% tests passed' 'out of 2'
    run windows "bin/windows/emurelease/$NAME.exe"
    expect 0 "$PASS"
    run with_mingw cmake --build --preset emurelease --target app-profile
    expect 0 scale_and_add 'global load'
    write main.cu '#include "Mine.h"'
    build
    expect 1 'Next step: check the spelling'
}

@test "options reach the compiler as they were written, and a header's change builds again" {
    cd "$BATS_FILE_TMPDIR/work/$NAME"
    write 'my parts/include/größe.h' '#define SIZE 1'
    printf '%s\r\n' '#include "größe.h"' 'int main() { printf("%s %d %.2f\n", TEXT, SIZE, M_PI); }' >main.cu
    build
    expect 0
    build
    expect 0
    refute Building
    write 'my parts/include/größe.h' '#define SIZE 2'
    build
    expect 0
    run windows "bin/windows/emurelease/$NAME.exe"
    expect 0 'a "b" é\ 2 3.14'
}

@test "errors name the user's line, and leave no file behind" {
    cd "$BATS_FILE_TMPDIR/work/$NAME"
    compile() { run "${@:2}" with_mingw build/emurelease/emulator/bin/nvcc.exe -ccbin "$1" -c ü.cu -o 'out\ü.o'; }
    mkdir out
    write ü.cu '' 'int x = slip;'
    compile g++
    expect 1 'ü.cu:2:9: error'
    write ü.cu '#include <cufft.h>' 'cufftHandle plan;'
    compile g++
    expect 1 'ü.cu:2: error: the CPU emulator does not support cuFFT'
    compile absent++ -127
    expect 127 'cannot run absent++'
    [[ -z $(ls -A out) ]]
}
