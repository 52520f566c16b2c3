# make toolkit: the choice of version with a stand-in driver, and both routes with real downloads.
# make headers: its routes and failures, with stand-ins.
load ../helpers

install() { run "$TOOL" toolkit --kit="$ROOT/common" --version="${1-}" --doctor="$DOCTOR"; }

# asks_for TEXT [VERSION]: the package manager, which then fails, is asked for this.
asks_for() {
    LD_LIBRARY_PATH=$WORK/driver install "${2-}"
    expect 1 "$1"
    [[ -z $(ls "$TOOLKIT_DIR" 2>/dev/null) ]]
}

@test "the version suits the driver and the GPU" {
    hide_toolkits
    unset MAMBA_EXE CONDA_EXE
    script path/python3 'exit 1'
    STAND_IN_VERSION=13000 asks_for ']>=13,<13.1'
    STAND_IN_VERSION=12040 asks_for 'Install micromamba'
    script path/conda 'exit 1'
    STAND_IN_VERSION=12040 asks_for 'cuda-version<=12.4 '
    STAND_IN_VERSION=13000 STAND_IN_SM=61 asks_for 'cuda-version<=12.9 '
    STAND_IN_VERSION=13000 STAND_IN_SM=75 asks_for 'cuda-version<=13.0 '
    STAND_IN_VERSION=12040 asks_for 'cuda-version=13.2 ' 13.2
    expect 1 Warning
    STAND_IN_VERSION=11040 asks_for 'needs driver 525'
    asks_for 'TOOLKIT_VERSION takes a version' 'latest; true'
}

@test "where the driver's library does not answer, either banner of nvidia-smi gives the version" {
    hide_toolkits
    script path/micromamba 'exit 1'
    for banner in 'Driver Version: 580.95.05    CUDA Version: 13.0' 'KMD Version: 610.43.02    CUDA UMD Version: 13.3'; do
        script path/nvidia-smi "[ \$# != 0 ] || echo '| NVIDIA-SMI    $banner    |'"
        DOCTOR=false asks_for "cuda-version<=${banner##* } "
    done
}

@test "a Jetson is sent to JetPack only if that has a toolkit that is new enough" {
    write system/etc/nv_tegra_release '# R36 (release), REVISION: 4.3'
    asks_for nvidia-jetpack
    write system/etc/nv_tegra_release '# R35 (release), REVISION: 4.1'
    asks_for 'cuda-toolkit-12-2 cuda-compat-12-2'
    refute nvidia-jetpack
    write system/etc/nv_tegra_release '# R32 (release), REVISION: 7.1'
    asks_for 'need JetPack 5 or later'
}

@test "a toolkit that cannot compile is removed again, and a folder of the user's is not replaced" {
    hide_toolkits
    script path/micromamba 'mkdir -p "$4/bin" && cp /bin/false "$4/bin/nvcc"'
    asks_for 'cannot compile here'
    write "$TOOLKIT_DIR/current/notes" mine
    install
    expect 1 'is in the way'
    [[ $(grep -r '' "$TOOLKIT_DIR") == "$TOOLKIT_DIR/current/notes:mine" ]]
}

builds_with() {
    write app/Makefile "include $ROOT/common/cuda.mk"
    small_kernel app/main.cu
    run make -C app run emu=0 SMS=80
    expect 0 "CUDA $1"
}

@test "conda installs a toolkit that make finds, and a failed install leaves it usable" {
    unset CUDA_PATH CUDA_HOME
    lend_doctor bin
    run make -C "$ROOT" BIN_DIR="$PWD/bin" toolkit TOOLKIT_VERSION=12.9
    expect 0 'Fetching with micromamba' 'is ready'
    install 12.9
    expect 0 'already installed'
    script path/micromamba 'kill -TERM $PPID'
    PATH=$PWD/path:$PATH install 13.2
    expect 1 interrupted
    [[ $(find "$TOOLKIT_DIR" -maxdepth 1 -name 'install.*' | wc -l) == 1 ]]
    builds_with 12.9
}

@test "pip installs a toolkit that make and CMake find" {
    unset CUDA_PATH CUDA_HOME MAMBA_EXE CONDA_EXE
    PATH=/usr/bin:/bin
    install 13.0
    expect 0 'Fetching with python3' 'is ready'
    builds_with 13.0
    write app/CMakeLists.txt 'cmake_minimum_required(VERSION 3.25)' 'project(app CXX)' "include($ROOT/common/project/cmake/CudaStarter.cmake)" \
        'cuda_starter_enable()' "cuda_starter_add_program(app $PWD/app)"
    cmake -S app -B build -DSMS=80
    cmake --build build
    grep -q "CMAKE_CUDA_COMPILER:.*=$TOOLKIT_DIR" build/CMakeCache.txt
}

# ---- make headers ----

# A user with no toolkit and no package manager, whose data folder has only what the tests have built.
with_no_packages() {
    hide_toolkits
    unset MAMBA_EXE CONDA_EXE
    for name in python3 python py; do script "path/$name" 'exit 1'; done
    mkdir -p 'my data/cuda-starter'
    ln -s "$XDG_DATA_HOME"/cuda-starter/{built,kits} 'my data/cuda-starter'
    export XDG_DATA_HOME="$PWD/my data"
    HEADERS=$XDG_DATA_HOME/cuda-starter/headers
    for file in thrust/version.h cub/version.cuh cuda/version nv/target; do
        write "package/include/cccl/$file" '#define WAS_FETCHED 1'
    done
}

# stand_in pip|conda [LAST_LINE]: it unpacks the package where the real one would.
stand_in() {
    local program=python3 folder='$7/nvidia/cu13'
    [[ $1 == pip ]] || program=conda folder='$4/targets/x86_64-linux'
    script "path/$program" '[ "$3" != --version ] || exit 0' 'echo "$*"' "to=$folder" 'mkdir -p "$to"' \
        "cp -R '$PWD/package/include' \"\$to\"" "${2-}"
}

@test "headers come from pip, or else from conda, and only once" {
    with_no_packages
    run "$TOOL" headers
    expect 1 python3-pip micromamba
    stand_in pip
    stand_in conda
    run "$TOOL" headers
    expect 0 'with pip' --no-deps nvidia-cuda-cccl==13.0. "ready in $HEADERS/"
    refute conda
    run "$TOOL" headers
    expect 0 "already in $HEADERS/"
    refute Fetching
    for failing in 'stand_in pip false' 'script path/python3 false'; do
        rm "$HEADERS"/*/include/cccl/nv/target
        $failing
        run "$TOOL" headers
        expect 0 'with conda' cuda-cccl_linux-64=13.0. 'ready in'
        [[ $(ls -A "$HEADERS") == 13.0.85 && -f $HEADERS/13.0.85/include/cccl/nv/target ]]
    done
}

@test "a fetch of headers that fails or is interrupted changes nothing" {
    with_no_packages
    write "$HEADERS/13.0.85/include/cccl/thrust/version.h" earlier
    before=$(find "$HEADERS")
    stand_in conda false
    for case in 'false:pip failed, and conda failed' 'rm -r "$to/include/cccl/cub":only a part' 'kill -TERM $PPID:interrupted'; do
        stand_in pip "${case%%:*}"
        run "$TOOL" headers
        expect 1 "${case#*:}"
        [[ $(find "$HEADERS") == "$before" ]]
    done
    refute conda
    [[ $(cat "$HEADERS"/*/include/cccl/thrust/version.h) == earlier ]]
    XDG_DATA_HOME=$PWD/path/conda run "$TOOL" headers
    expect 1 'set XDG_DATA_HOME'
}

@test "the checkout, a sample, a project, CMake and cuda-emu can all fetch the headers" {
    with_no_packages
    run "$CUDA_EMU" --fetch-headers
    expect 1 python3-pip
    run "$CUDA_EMU" --fetch-headers make
    expect 2 alone
    stand_in pip
    run "$CUDA_EMU" --fetch-headers
    expect 0 'ready in'
    "$ROOT/common/project/cuda-new" app
    for folder in "$ROOT" "$ROOT/samples/${SAMPLES[0]}" app; do
        run make -C "$folder" BIN_DIR="$PWD/bin" headers
        expect 0 'already in'
        run make -C "$folder" help
        expect 0 'make headers'
    done
    [[ ! -e bin ]]
    cmake -S app -B build -DCUDA_STARTER_EMULATE=ON
    run cmake --build build --target fetch-headers
    expect 0 'already in'
}

@test "the emulator takes the fetched headers where no toolkit has them, and no build fetches them" {
    with_no_packages
    stand_in pip
    write app/Makefile "include $ROOT/common/cuda.mk" 'all: headers'
    mkdir app/headers
    write app/main.cu '#include <thrust/version.h>' 'int main() { return !WAS_FETCHED; }'
    run make -C app
    expect 2 main.cu:1
    run make -C app -j2 headers run
    expect 0 'ready in'
    "$EMULATOR/bin/nvcc" -c app/main.cu
    "$CUDA_EMU" nvcc -c app/main.cu
    write other/include/thrust/version.h 'static_assert(false, "from the toolkit");'
    CUDA_PATH=$PWD/other run "$EMULATOR/bin/nvcc" -c app/main.cu
    expect 1 'from the toolkit'
}
