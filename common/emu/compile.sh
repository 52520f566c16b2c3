#!/bin/sh
# Compiles one .cu or C++ file for the emulator. make and CMake both call it.
#
#     compile.sh REWRITER SOURCE OBJECT DEPENDENCIES TARGET COMPILER [OPTION...]
#
# DEPENDENCIES is written as a makefile that lists the headers of TARGET.
set -eu

rewriter=$1 source=$2 object=$3 dependencies=$4 target=$5 compiler=$6
shift 6
here=$(dirname "$0")
trap 'rm -f "$object.device.ii" "$object.host.ii" "$object.ii" "$object.log"' EXIT

# preprocess OUTPUT OPTION...   -dI keeps the #include lines, so that the rewriter can name a library
# that is not emulated, where the compiler would only say that a file is missing.
preprocess() {
    output=$1
    shift
    "$compiler" -I"$here/include" "$@" -E -dI -x c++ "$source" >"$output" 2>"$object.log" && status=0 || status=$?
    "$rewriter" --headers "$output"
    cat "$object.log" >&2
    return "$status"
}

as_nvcc() {
    preprocess "$@" -DCUDA_EMU_REWRITING -D__CUDACC__ -D__NVCC__ -D__CUDACC_VER_MAJOR__=13 \
        -D__CUDACC_VER_MINOR__=0 -include "$here/include/cuda_runtime.h"
}

# The compiler calls runtime/hooks.cpp before each load and store. These are the options for
# AddressSanitizer's calls, with the rest of it switched off unless the caller asked for it.
case $("$compiler" --version) in
    *clang*)
        # nvcc accepts `register`, and narrowing in braces.
        hooks='-Wno-register -Wno-c++11-narrowing
               -Wno-unused-command-line-argument -mllvm -asan-instrumentation-with-call-threshold=0
               -mllvm -asan-memory-access-callback-prefix=cuda_emu_hook_ -mllvm -asan-initialization-order=0'
        hooks_alone='-fsanitize=address,alignment -mllvm -asan-stack=0 -mllvm -asan-globals=0
                     -mllvm -asan-guard-against-version-mismatch=0' ;;
    *)
        # A clone of a kernel would have another address, by which its attributes are found.
        hooks='--param asan-instrumentation-with-call-threshold=0 -fno-ipa-cp -fno-ipa-sra'
        hooks_alone='-fsanitize=kernel-address,alignment -fno-sanitize-recover=kernel-address' ;;
esac
case " $* " in
    *' -fsanitize='*address*) ;;
    *) hooks="$hooks $hooks_alone" ;;
esac

case $source in
    *.cu)
        as_nvcc "$object.device.ii" "$@" -D__CUDA_ARCH__=900 -MMD -MP -MQ "$target" -MF "$dependencies"
        as_nvcc "$object.host.ii" "$@"
        "$rewriter" --cuda "$object.device.ii" "$object.host.ii" >"$object.ii" ;;
    *)
        preprocess "$object.host.ii" "$@" -MMD -MP -MQ "$target" -MF "$dependencies"
        "$rewriter" --cpp "$object.host.ii" >"$object.ii"
        hooks=-Wno-unused-command-line-argument ;;
esac

# CUDA code reads floats as float4 and the like, which a GPU's compiler allows.
# shellcheck disable=SC2086 # $hooks is a list of options
"$compiler" -fno-strict-aliasing "$@" $hooks -c -x c++-cpp-output "$object.ii" -o "$object"
