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
messages=

# The messages wait in a variable, since a full disk would lose them, and the cause with them.
finish() {
    rm -f "$object.device.ii" "$object.host.ii" "$object.ii" "$object.s" "$object.host.d"
    [ -z "$messages" ] || printf '%s\n' "$messages" >&2
}
trap finish EXIT

# keep COMMAND...
keep() {
    said=$("$@" 2>&1) && status=0 || status=$?
    messages=${messages:+$messages${said:+
}}$said
    return "$status"
}

# preprocess OUTPUT DEPENDENCIES OPTION...   -dI keeps the #include lines, so that the rewriter can
# name a library that is not emulated, where the compiler would only say that a file is missing.
preprocess() {
    output=$1 listed=$2
    shift 2
    to_file() { "$compiler" "$@" >"$output"; }
    keep to_file -I"$here/include" -include "$here/include/cuda_emu/library_hooks.h" "$@" -U_FORTIFY_SOURCE \
        -MMD -MP -MQ "$target" -MF "$listed" -E -dI -x c++ "$source" && return
    refusal=$("$rewriter" --headers "$output" 2>&1) || messages=$refusal
    return 1
}

as_nvcc() {
    preprocess "$@" -DCUDA_EMU_REWRITING -D__CUDACC__ -D__NVCC__ -D__CUDACC_VER_MAJOR__=13 \
        -D__CUDACC_VER_MINOR__=0 -include "$here/include/cuda_runtime.h"
}

add_dependencies() { cat "$1" >>"$dependencies"; }
rewrite() { "$rewriter" "$@" >"$object.ii"; }

# The compiler calls runtime/execute/hooks.cpp before each load and store: these are the options for
# ThreadSanitizer's calls. They cannot be combined with AddressSanitizer, and older compilers do not
# tell volatile accesses apart, so then it makes that one's calls, to address_hooks.cpp.
# Two of UBSan's checks are answered there too, but only a .cu file has kernels.
case $source in
    *.cu) in_kernels=,alignment,shift-exponent ;;
    *) in_kernels= ;;
esac
macros=$("$compiler" -dM -E -x c++ /dev/null)
case $macros in
    *__clang__*)
        # nvcc accepts `register`, and narrowing in braces.
        options='-Wno-register -Wno-c++11-narrowing -Wno-unused-command-line-argument -Wno-undefined-internal
                 -fdebug-default-version=4'
        thread_hooks="-fsanitize=thread$in_kernels -mllvm -tsan-distinguish-volatile=1
                      -mllvm -tsan-instrument-func-entry-exit=0 -mllvm -tsan-instrument-read-before-write"
        address_hooks='-mllvm -asan-instrumentation-with-call-threshold=0 -mllvm -asan-initialization-order=0
                       -mllvm -asan-memory-access-callback-prefix=cuda_emu_hook_'
        alone='-fsanitize=address,alignment -mllvm -asan-stack=0 -mllvm -asan-globals=0
               -mllvm -asan-guard-against-version-mismatch=0'
        align_jumps=-mbranches-within-32B-boundaries
        version=${macros#*__clang_major__ } ;;
    *)
        # A clone of a kernel would have another address, by which its attributes are found.
        # addr2line names the wrong file for some inlined code in DWARF 5.
        options='-fno-ipa-cp -fno-ipa-sra -gdwarf-4'
        thread_hooks="-fsanitize=thread$in_kernels -Wno-tsan --param tsan-distinguish-volatile=1
                      --param tsan-instrument-func-entry-exit=0 -fprofile-update=atomic"
        address_hooks='--param asan-instrumentation-with-call-threshold=0'
        alone='-fsanitize=kernel-address,alignment -fno-sanitize-recover=kernel-address'
        align_jumps=-Wa,-mbranches-within-32B-boundaries
        version=${macros#*__GNUC__ } ;;
esac
case "${version%%[!0-9]*} $* " in
    *' -fsanitize='*address*) hooks=$address_hooks ;;
    ?' '* | '10 '*) hooks="$address_hooks $alone" ;;
    *) hooks=$thread_hooks ;;
esac

# Messages then give a file's path from the project's folder. A debugger needs the whole of it.
case " $* " in
    *' -g '*) ;;
    *) set -- "$@" -fdebug-prefix-map="$PWD"=. ;;
esac

case $source in
    *.cu)
        as_nvcc "$object.device.ii" "$dependencies" "$@" -D__CUDA_ARCH__=900
        as_nvcc "$object.host.ii" "$object.host.d" "$@"
        keep add_dependencies "$object.host.d"
        keep rewrite --cuda "$object.device.ii" "$object.host.ii" ;;
    *)
        preprocess "$object.host.ii" "$dependencies" "$@"
        keep rewrite --cpp "$object.host.ii" ;;
esac

# CUDA code reads floats as float4 and the like, which a GPU's compiler allows. A hook finds its line
# by the address that it returns to, and the C library's functions must be called to be seen.
# shellcheck disable=SC2086 # these are lists of options
set -- -fno-strict-aliasing "$@" $options $hooks -fno-optimize-sibling-calls -fno-lto \
    -fno-builtin-memcpy -fno-builtin-memmove -fno-builtin-memset -fno-builtin-memcmp -x c++-cpp-output "$object.ii"

# On x86-64 Linux, the rewriter then spares a kernel most calls of its hooks. That leaves many
# jumps, which some Intel processors are slow at unless they are aligned.
defines() { case $macros in *"#define $1 "*) ;; *) return 1 ;; esac; }
if [ -n "$in_kernels" ] && [ "$hooks" = "$thread_hooks" ] && defines __x86_64__ && defines __linux__; then
    keep "$compiler" "$@" -S -o "$object.s"
    keep rewrite --assembly "$object.s"
    keep "$compiler" "$align_jumps" -c -x assembler "$object.ii" -o "$object"
else
    keep "$compiler" "$@" -c -o "$object"
fi
