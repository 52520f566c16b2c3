# What the bats suites share. `make check` sets TOOLS and WORK, and builds what they run. It also sets
# XDG_DATA_HOME to a folder that has the tool and the emulator built already.
# shellcheck disable=SC2034,SC2154 # the suites use these variables, and bats sets status and output

bats_require_minimum_version 1.5.0

ROOT=$(realpath "${BASH_SOURCE[0]%/*}/..")
EMULATED=$WORK/linux/emurelease
EMULATOR=$WORK/linux/emulator
CUDA_EMU=$EMULATOR/bin/cuda-emu
RELEASE=$WORK/cuda-13.2/linux/release
DOCTOR=$WORK/linux/release/$DOCTOR_SAMPLE
PASS='Result = PASS (emulated on the CPU; no GPU was tested)'
# The samples with kernels that need nothing special, and so run on the emulator.
mapfile -t SAMPLES < <(grep -L '^SAMPLE_NEEDS.*\(no-kernels\|real-gpu\|at-least\)' "$ROOT"/samples/*/Makefile | awk -F/ '{ print $(NF - 1) }')
((${#SAMPLES[@]} > 0))
STRICT=(CXXFLAGS='-Wall -Wextra -Werror')
TOOL=$(sh "$ROOT/common/tool/locate.sh")
# With random addresses, Wine's heap now and then covers a page that Windows reserves, and a program fails to start.
WINE_COMMAND=(setarch --addr-no-randomize wine)

# Each test starts in an empty folder, on a machine with no GPU and no settings of the user's.
setup() {
    set -o pipefail
    cd "$BATS_TEST_TMPDIR" || return
    unset CUDA_VISIBLE_DEVICES SMS CXXFLAGS CPPFLAGS LDFLAGS EXTRA_NVCCFLAGS
    export TOOLKIT_DIR=$BATS_TEST_TMPDIR/no-toolkit SYSTEM_ROOT=$BATS_TEST_TMPDIR/system
    mkdir system
}

# expect STATUS TEXT...: the last `run` ended with that status, and printed each text.
expect() {
    local text
    [[ $status == "$1" ]] || { echo "the status was $status, not $1"; return 1; }
    for text in "${@:2}"; do
        [[ $output == *"$text"* ]] || { echo "missing: $text"; return 1; }
    done
}

refute() { [[ $output != *"$1"* ]] || { echo "unwanted: $1"; return 1; }; }

# The last `run` printed one JSON value, for which the jq filter is true.
expect_json() { [[ $(jq "$@" <<<"$output") == true ]] || { echo "not true: $*"; return 1; }; }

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
    [[ -z $(command -v nvcc) ]]
}

# A copy of the project's source, with nothing built.
copy_project() {
    mkdir -p "$1"
    cp -R "$ROOT"/{Makefile,CMakeLists.txt,CMakePresets.json,common,samples,tests} "$1"
}

small_kernel() { write "$1" '__global__ void set(int* x) { *x = 1; }' 'int main() { return 0; }'; }

# build_fixture NAME: that folder of fixtures, for the emulator, into the suite's own bin.
build_fixture() { make -s -C "$ROOT/tests/fixtures/$1" -f "$ROOT/common/cuda.mk" emu=1 "${STRICT[@]}" BIN_DIR="$BATS_FILE_TMPDIR/bin"; }

# copy_release FOLDER [COMMIT]: the source of a release, by default 1.0, from the project's history.
copy_release() {
    git -C "$ROOT" cat-file -e "${2-adb45f4}" 2>/dev/null || skip 'this is no git clone, so that release is not at hand'
    mkdir -p "$1"
    git -C "$ROOT" archive "${2-adb45f4}" | tar -x -C "$1"
}

# lend_doctor BIN_DIR: gives a build of this checkout the doctor that is already built.
lend_doctor() {
    mkdir -p "$1/linux"
    cp -a "$WORK/linux/release" "$1/linux"
    export CXXFLAGS='-Wall -Wextra -Werror'
}

with_driver() { LD_LIBRARY_PATH=$WORK/driver run "$@"; }

# link_with_faults FILE SAMPLE...: links each emulated sample again, into the suite's own folder, with the
# replacements in that file of fixtures/faults.
link_with_faults() {
    local faults=$ROOT/tests/fixtures/faults/$1 wraps program
    wraps=$(sed -n 's/^WRAP("\([^"]*\)".*/-Wl,--wrap=\1/p' "$faults" | xargs)
    g++ -std=c++17 -I"$ROOT/common/inc" -I"$ROOT/common/emu/include" -c "$faults" -o "$BATS_FILE_TMPDIR/faults.o"
    for program in "${@:2}"; do
        # shellcheck disable=SC2046,SC2086 # lists of options and objects
        g++ $wraps "$EMULATED/.obj/$program"/*.o $(grep -o '[^ ]*/release/[^ ]*[.]o' "$EMULATED/.obj/$program/linked.command") "$EMULATOR"/lib64/runtime/{hot,cold,storage}.o "$BATS_FILE_TMPDIR/faults.o" -pthread -o "$BATS_FILE_TMPDIR/$program"
    done
}

# right_for SAMPLE SIZE...
right_for() {
    for size in "${@:2}"; do
        for order in forward reverse; do
            CUDA_EMU_ORDER=$order run "$EMULATED/$1" --size="$size"
            expect 0 "$PASS"
            refute '[emulator] note:'
        done
    done
}

# judges_cases PROGRAM SOURCE: runs each case of a program in the frame of fixtures/hazards/cases.h, in both
# thread orders. Its verdict is `sound`, or the kind of the first error, which must give the marked lines.
judges_cases() {
    local cases name verdict order marked line
    cases=$("$1")
    [[ $cases == *' sound'* && $cases == *' race'* ]]
    while read -r name verdict; do
        for order in forward reverse; do
            echo "$1 $name, $order"
            CUDA_EMU_ORDER=$order run timeout 60 "$CUDA_EMU" --report=report.json "$1" "$name" </dev/null
            if [[ $verdict == sound ]]; then
                expect 0 'result: right'
                [[ $(jq '.findings | length' report.json) == 0 ]]
                continue
            fi
            expect 1
            [[ $(jq -r '.findings[0] | .severity + " " + .kind' report.json) == "error $verdict" ]]
            marked=$(grep -n "<$name>" "$2" | cut -d: -f1 || true)
            for line in $marked; do grep -q "at ${2##*/}:$line\b" <<<"$output"; done
            refute /include/
        done
    done <<<"$cases"
}

# tells_the_story SAMPLE MOST_LINES
tells_the_story() {
    local file=$ROOT/samples/$1/$1.cu
    (($(wc -l <"$file") <= $2))
    (($(grep -o 'starter::[A-Za-z_]*' "$file" | sort -u | wc -l) <= 2))
    [[ $(sed 's|//.*||' "$file") == *__global__*cudaMalloc*'<<<'*cudaGetLastError*cudaMemcpy*cudaFree* ]]
}

# with_edit SAMPLE SED_SCRIPT [MAKE'S ARGUMENT...]: runs a copy of the sample on the emulator, with its
# .cu file edited, or the one that EDITED names.
with_edit() {
    local file=samples/$1/${EDITED:-$1.cu}
    [[ -d sdk ]] || copy_project sdk
    sed "$2" "$ROOT/$file" >"sdk/$file"
    run -1 cmp -s "$ROOT/$file" "sdk/$file"
    run make -s -C "sdk/samples/$1" run emu=1 "${@:3}"
    cp "$ROOT/$file" "sdk/$file"
}
