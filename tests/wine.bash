# A Windows PC with MinGW and CMake, under Wine. CMake, CTest and Ninja are the real programs for
# Windows, and so is all that they build. MinGW's own programs are fixtures/windows/bridge.cpp.
# Wine's cmd.exe goes on past a failure before &&, so Ninja overlooks a failed rewriter until it links.

# Wine alone, with none of those tools.
start_wine() {
    export WINEPREFIX=$BATS_FILE_TMPDIR/wine WINEDLLOVERRIDES='mscoree,mshtml=' WINEDEBUG=-all
    mkdir "$WINEPREFIX"
    wineserver --persistent=30 3>&-
    "${WINE_COMMAND[@]}" wineboot --init >/dev/null 2>&1 3>&-
}

# Call this or start_wine from setup_file, and stop_windows from teardown_file.
start_windows() {
    local mingw=$BATS_FILE_TMPDIR/Program\ Files/mingw/bin
    mkdir -p "$mingw"
    x86_64-w64-mingw32-g++-posix -std=c++17 -Wall -Wextra -Werror -static -municode \
        "$ROOT/tests/fixtures/windows/bridge.cpp" -o "$mingw/g++.exe"
    cp "$mingw/g++.exe" "$mingw/addr2line.exe"
    export LC_ALL=C.UTF-8
    export WINDOWS_TOOLS="Z:$mingw;Z:$TOOLS/windows/cmake/data/bin;Z:$TOOLS/windows/bin"
    start_wine
}

stop_windows() { wineserver --kill; }

# windows PROGRAM [ARGUMENT...]: runs it with none of the tools on PATH, and prints plain newlines.
windows() { timeout 1200 "${WINE_COMMAND[@]}" "$@" 3>&- | tr -d '\r'; return "${PIPESTATUS[0]}"; }

# The same with the tools, as in: with_mingw cmake --preset emurelease -G Ninja
with_mingw() { WINEPATH=${WINDOWS_TOOLS//\//\\} windows "$@"; }
