# Takes each barrier out of the samples in turn. The emulator must name every one.
load ../helpers

@test "every barrier of the samples is missed when it is left out" {
    copy_project sdk
    lend_emulator sdk
    barriers=$(cd "$ROOT/samples" && grep -n '^ *__syncthreads();' "${SAMPLES[@]/%//}" -r --exclude-dir=tests | cut -d: -f1,2)
    [[ -n $barriers ]]
    for barrier in $barriers; do
        file=${barrier%:*}
        echo "without $barrier"
        sed "${barrier#*:}s/__syncthreads();//" "$ROOT/samples/$file" >"sdk/samples/$file"
        run make -s -C "sdk/samples/${file%%/*}" test emu=1
        expect 2 '[emulator] error: race: ' "${file##*/}:" '__syncthreads()'
        cp "$ROOT/samples/$file" "sdk/samples/$file"
    done
}
