#!/bin/sh
# `make install` and `make uninstall`.
#
#     install.sh DESTDIR PREFIX FOLDER [PROGRAM...]    installs, with those built programs or all
#     install.sh DESTDIR PREFIX                        uninstalls
#
# EMULATOR names the folder of a built emulator, which is then installed too.
#
# Either may be stopped at any step and run again, and no file of the user's is lost:
# - Each file is recorded before it is touched, and the record is the last thing to go.
# - A file is ours only while it has the recorded checksum. Nothing else is ever removed.
# - A file that is in the way is set aside under a name that is free, and is put back afterwards.
set -eu

common=$(dirname "$0")/..
case $2 in
    /*) root=$1$2 ;;
    *) root=${1:-$PWD}/$2 ;;
esac
data=share/cuda-starter
list=$data/installed-files     # a line for each file and each folder/ that was made, in that order
sums=$data/installed-checksums # a line for each file: cksum's two numbers, and its path

is_there() { [ -e "$1" ] || [ -L "$1" ]; }
is_plain() { [ -f "$1" ] && [ ! -L "$1" ]; }
is_ours() { is_plain "$root/$1" && grep -q -x -F "$(cksum <"$root/$1") $1" "$root/$sums"; }

# Sets last to the latest name under which this file was set aside, if any, and free to the next.
find_asides() {
    last='' free=$1.before-cuda-starter count=1
    while is_there "$root/$free"; do
        last=$free count=$((count + 1))
        free=$1.before-cuda-starter.$count
    done
}

# Release 1.0 recorded no checksums, so the files that it lists count as ours. They are summed before
# anything is removed: later on, one of them may be the user's, put back.
add_checksums() {
    while IFS= read -r entry; do
        if is_plain "$root/$entry"; then echo "$(cksum <"$root/$entry") $entry"; fi
    done <"$root/$list" >"$root/$sums.part"
    mv "$root/$sums.part" "$root/$sums"
}

remove_file() {
    rm -f "$root/$1.cuda-starter-part"
    if is_ours "$1"; then rm "$root/$1"; fi
    find_asides "$1"
    if is_there "$root/$1"; then
        printf '%s is not the file that was installed, so it stays%s.\n' "$1" "${last:+, and so does $last}"
    elif [ -n "$last" ]; then
        mv "$root/$last" "$root/$1"
    fi
}

# Innermost first, and only if they are empty.
remove_folders() {
    printf '%s\n' "$entries" | while IFS= read -r entry; do
        case $entry in */) rmdir "$root/$entry" 2>/dev/null || true ;; esac
    done
}

uninstall() {
    [ -f "$root/$sums" ] || add_checksums
    entries=$(sed '1!G;h;$!d' "$root/$list")
    printf '%s\n' "$entries" | while IFS= read -r entry; do
        case $entry in '' | */ | "$sums") ;; *) remove_file "$entry" ;; esac
    done
    remove_folders
    rm "$root/$list"
    rm "$root/$sums"
    remove_folders # those that held the record
}

# Prints the folders on the way to this one that are not there yet, outermost first.
missing_folders() {
    [ ! -d "$root/$1" ] || return 0
    missing_folders "$(dirname "$1")"
    echo "$1/"
}

# The sums come before the list, since a list with none is taken for that of release 1.0.
start_record() {
    folders=$(missing_folders "$data")
    mkdir -p "$root/$data"
    : >"$root/$sums"
    printf '%s\n' "${folders:-$data/}" "$sums" >"$root/$list"
}

# copy MODE FILE TO
copy() {
    sum=$(cksum <"$2")
    echo "$sum $3" >>"$root/$sums"
    { missing_folders "${3%/*}" && echo "$3"; } >>"$root/$list"
    [ -d "$root/${3%/*}" ] || mkdir -p "$root/${3%/*}"
    install -m "$1" "$2" "$root/$3.cuda-starter-part"
    if is_there "$root/$3"; then
        find_asides "$3"
        mv "$root/$3" "$root/$free"
        printf 'The %s that was there is kept as %s, until make uninstall.\n' "$3" "$free"
    fi
    mv "$root/$3.cuda-starter-part" "$root/$3"
}

if [ $# -eq 2 ]; then
    if [ -f "$root/$list" ]; then
        uninstall
        printf 'Removed CUDA Starter from %s\n' "$root"
    else
        rm -f "$root/$sums"
        rmdir "$root/$data" 2>/dev/null || true
        printf 'CUDA Starter is not installed in %s\n' "$root"
    fi
    exit
fi

umask 022
if ! mkdir -p "$root" || [ ! -w "$root" ]; then
    printf 'Cannot write in %s: use sudo, or PREFIX=~/.local\n' "$root" >&2
    exit 1
fi
built=$3
shift 3
programs=${*:-$(ls "$built")}
files=$(cd "$common" && find ./*.mk inc emu fleet/cuda_fleet/*.* project/cmake project/template project/copies.sh project/*.checksums -type f | sed 's|^\./||')

trap 'echo "The installation is not complete. Run make install again, or make uninstall to undo it." >&2' EXIT
[ ! -f "$root/$list" ] || uninstall
start_record
for program in $programs; do copy 755 "$built/$program" "bin/$program"; done
copy 755 "$common/project/cuda-new" bin/cuda-new
copy 755 "$common/fleet/cuda-fleet" bin/cuda-fleet
copy 755 "$common/fleet/slurm-hook" "$data/fleet/slurm-hook"
for file in CudaStarterConfig CudaStarterConfigVersion; do
    copy 644 "$common/project/package/$file.cmake" "share/cmake/CudaStarter/$file.cmake"
done
printf '%s\n' "$files" | while IFS= read -r file; do
    copy 644 "$common/$file" "$data/$file"
    case $file in inc/*) copy 644 "$common/$file" "include/cuda-starter/${file#inc/}" ;; esac
done
if [ -n "${EMULATOR-}" ]; then
    (cd "$EMULATOR" && find . -type f ! -name stamp | sed 's|^\./||') | while IFS= read -r file; do
        if [ -x "$EMULATOR/$file" ]; then mode=755; else mode=644; fi
        copy $mode "$EMULATOR/$file" "lib/cuda-starter/emulator/$file"
    done
    copy 755 "$EMULATOR/bin/cuda-emu" bin/cuda-emu
    programs="$programs cuda-emu"
fi
trap - EXIT
printf 'Installed %s, cuda-fleet and cuda-new in %s/bin\n' "$(echo "$programs" | tr '\n' ' ' | sed -e 's/ $//' -e 's/ /, /g')" "$root"
