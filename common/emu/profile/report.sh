#!/bin/sh
# `make profile` on the emulator: runs a program, and reports what was counted.
#
#     report.sh FOLDER PROGRAM [ARGUMENT...]
#
# FOLDER gets the counts, as profile.json, and a picture for each kernel. cuda.mk gives the functions
# that print the table, in CUDA_MK_TABLE_SCRIPT.
set -eu
here=$(dirname "$0")
export PICTURES="$1" CUDA_EMU_PROFILE="${CUDA_EMU_PROFILE:-$1/profile.json}"
shift

mkdir -p "$PICTURES"
PICTURES=$(CDPATH='' cd -- "$PICTURES" && pwd)
rm -f "$PICTURES"/*.svg
# A program that never starts must not be given the last run's counts.
[ ! -f "$CUDA_EMU_PROFILE" ] || cp /dev/null "$CUDA_EMU_PROFILE"
"$@" && status=0 || status=$?
if ! grep -qs '"kernels"' "$CUDA_EMU_PROFILE"; then
    echo 'There is no profile, because the program did not come to an orderly end.' >&2
    exit 1
fi
LC_ALL=C awk "$CUDA_MK_TABLE_SCRIPT
$(cat "$here/findings.awk" "$here/picture.awk" "$here/report.awk")" <"$CUDA_EMU_PROFILE"
exit "$status"
