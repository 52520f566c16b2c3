#!/bin/sh
# `make install` and `make uninstall`. An installation lists what it made, and only that is removed.
#
#     install.sh DESTDIR PREFIX PROGRAMS    installs, taking the built programs from that folder
#     install.sh DESTDIR PREFIX             uninstalls
set -eu

common=$(dirname "$0")/..
case $2 in
    /*) root=$1$2 ;;
    *) root=${1:-$PWD}/$2 ;;
esac
data=share/cuda-starter
manifest=$root/$data/installed-files
aside=.before-cuda-starter

is_there() { [ -e "$1" ] || [ -L "$1" ]; }

# The list is in order of making, so it is undone backwards. A folder that others use is kept.
uninstall() {
    entries=$(sed '1!G;h;$!d' "$manifest")
    rm "$manifest"
    printf '%s\n' "$entries" | while IFS= read -r entry; do
        case $entry in
            */) rmdir "$root/$entry" 2>/dev/null || true ;;
            ?*)
                rm -f "$root/$entry"
                if is_there "$root/$entry$aside"; then mv "$root/$entry$aside" "$root/$entry"; fi ;;
        esac
    done
}

make_folder() {
    [ -d "$root/$1" ] && return
    make_folder "$(dirname "$1")"
    mkdir "$root/$1"
    made="$made$1/
"
}

# copy MODE FILE TO
copy() {
    make_folder "$(dirname "$3")"
    if is_there "$root/$3"; then
        mv "$root/$3" "$root/$3$aside"
        printf 'The %s that was there is kept as %s, until make uninstall.\n' "$3" "$3$aside"
    fi
    printf '%s%s\n' "$made" "$3" >>"$manifest"
    made=
    install -m "$1" "$2" "$root/$3"
}

if [ $# -eq 2 ]; then
    [ -f "$manifest" ] || { printf 'CUDA Starter is not installed in %s\n' "$root" && exit; }
    uninstall
    printf 'Removed CUDA Starter from %s\n' "$root"
    exit
fi

umask 022
if ! mkdir -p "$root" || [ ! -w "$root" ]; then
    printf 'Cannot write in %s: use sudo, or PREFIX=~/.local\n' "$root" >&2
    exit 1
fi
[ ! -f "$manifest" ] || uninstall
made=
make_folder "$data"
for program in deviceQuery bandwidthTest cudaDoctor; do copy 755 "$3/$program" "bin/$program"; done
copy 755 "$common/project/cuda-new" bin/cuda-new
for file in CudaStarterConfig CudaStarterConfigVersion; do
    copy 644 "$common/project/package/$file.cmake" "share/cmake/CudaStarter/$file.cmake"
done
(cd "$common" && find cuda.mk inc emu project/cmake project/template -type f) | while IFS= read -r file; do
    copy 644 "$common/$file" "$data/$file"
    case $file in inc/*) copy 644 "$common/$file" "include/cuda-starter/${file#inc/}" ;; esac
done
printf 'Installed deviceQuery, bandwidthTest, cudaDoctor and cuda-new in %s/bin\n' "$root"
