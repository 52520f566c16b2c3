# What the bats suites share. `make check` sets TOOLS and WORK, and builds what they run.
# shellcheck disable=SC2034,SC2154 # the suites use these variables, and bats sets status and output

bats_require_minimum_version 1.5.0

ROOT=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)
EMULATED=$WORK/linux/emurelease
DOCTOR=$WORK/linux/release/cudaDoctor
STRICT=(CXXFLAGS='-Wall -Wextra -Werror' EMULATOR_CXXFLAGS='-Wall -Wextra -Werror')

# Each test starts in an empty folder, on a machine with no GPU and no settings of the user's.
setup() {
    cd "$BATS_TEST_TMPDIR" || return
    unset CUDA_VISIBLE_DEVICES SMS CXXFLAGS CPPFLAGS LDFLAGS EXTRA_NVCCFLAGS EMULATOR_CXXFLAGS
    export TOOLKIT_DIR=$BATS_TEST_TMPDIR/no-toolkit SYSTEM_ROOT=$BATS_TEST_TMPDIR/system
    mkdir system
}

# expect STATUS TEXT...: the last `run` ended with that status, and printed each text.
expect() {
    local text
    [[ $status == "$1" ]] || { echo "the status was $status, not $1" && return 1; }
    for text in "${@:2}"; do
        [[ $output == *"$text"* ]] || { echo "missing: $text" && return 1; }
    done
}

refute() { [[ $output != *"$1"* ]] || { echo "unwanted: $1" && return 1; }; }

# The last `run` printed one JSON value, for which the jq filter is true.
expect_json() { [[ $(jq "$@" <<<"$output") == true ]] || { echo "not true: $*" && return 1; }; }

# write FILE LINE...
write() {
    mkdir -p "$(dirname "$1")"
    printf '%s\n' "${@:2}" >"$1"
}

# script FILE LINE...
script() {
    write "$1" '#!/bin/sh' "${@:2}"
    chmod +x "$1"
}

# Leaves only the system's own programs on PATH, with no nvcc among them, and no toolkit named.
hide_toolkits() {
    unset CUDA_PATH CUDA_HOME CONDA_PREFIX VIRTUAL_ENV
    PATH=$BATS_TEST_TMPDIR/path:/usr/bin:/bin
    HOME=$BATS_TEST_TMPDIR
    ! command -v nvcc
}

# A copy of the project's source, with nothing built.
copy_project() {
    mkdir -p "$1"
    cp -R "$ROOT"/{Makefile,CMakeLists.txt,CMakePresets.json,common,samples,tests} "$1"
}

small_kernel() { write "$1" '__global__ void set(int* x) { *x = 1; }' 'int main() { return 0; }'; }
