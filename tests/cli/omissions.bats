# Takes barriers out of the samples in turn. The emulator must name every one.
load ../helpers

@test "a barrier of the samples is missed when it is left out" {
    barriers=$(for sample in "${SAMPLES[@]}"; do
        # A worker process keeps the emulator's messages to itself.
        [[ ! -f $ROOT/samples/$sample/worker.cpp ]] || continue
        for file in "$ROOT/samples/$sample"/*.cu*; do
            # Some steps are built for a GPU alone.
            grep -qw "${file##*/}" "$EMULATED/.obj/$sample/$sample.cu.o.d" || continue
            sed -n '/^ *__syncthreads();/=' "$file" | sed "s|^|$sample/${file##*/}:|"
        done
    done)
    [[ -n $barriers ]]
    for barrier in $barriers; do
        file=${barrier%:*}
        echo "without $barrier"
        CUDA_EMU_CHECK=full EDITED=${file#*/} with_edit "${file%%/*}" "${barrier#*:}s/__syncthreads();//"
        expect 2 '[emulator] error: race condition: ' '__syncthreads()'
        # The accesses that race are in that file, or in a header that it includes.
        places=$(echo "${file##*/}:"; sed -n 's/^#include "\(.*\)"$/\1:/p' "$ROOT/samples/$file")
        grep -qF "$places" <<<"$output"
    done
}
