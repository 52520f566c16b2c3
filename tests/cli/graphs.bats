# The emulator's checks and its profile, on the nodes of graphs.
load ../helpers

setup_file() {
    build_fixture graphs
}

# gives CASE STATUS TEXT...
gives() {
    run timeout 30 "$BATS_FILE_TMPDIR/bin/linux/emurelease/graphs" "$1"
    expect "${@:2}"
}

line_with() { echo "graphs.cu:$(grep -n -F "$1" "$ROOT/tests/fixtures/graphs/graphs.cu" | cut -d: -f1)"; }

@test "a sound graph gets no message, and each of its launches is counted" {
    CUDA_EMU_PROFILE=profile.json gives sound 0 'result 6'
    (($(grep -c '^\[emulator\]' <<<"$output") == 1))
    run cat profile.json
    expect_json '[.kernels[] | [.name, .launches, .global_store_sectors]] | sort == [["fill", 3, 12], ["twice", 3, 12]]'
}

@test "nodes are checked as the work of streams is" {
    gives no-edge 1 'missing synchronization: ' "kernel 'fill'" "(launched at $(line_with cudaGraphAddKernelNode))" 'branch 2 of a graph' \
        'nothing to order the two nodes' 'depend on the first'
    gives no-wait 1 "missing synchronization: at $(line_with printf), host code reads index 5" "kernel 'twice'"
    gives uninitialized 1 "uninitialized memory: at $(line_with 'void twice')"
    gives freed 1 'which was freed'
    gives destroyed 1 'an instance of a graph that was destroyed'
}

@test "a capture or a graph that a GPU would refuse says why" {
    gives default-stream 2 "has failed at $(line_with default-stream)" 'the default stream was used'
    gives waits-in-capture 2 "has failed at $(line_with waits-in-capture)" 'cudaDeviceSynchronize cannot wait'
    gives circle 2 'nodes wait for each other'
    gives pool 1 'does not support cudaMallocAsync in a graph'
}
