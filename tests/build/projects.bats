# Projects run on the emulator by their own build files, and build with NVIDIA's nvcc too.
load ../helpers

NOTEBOOK=$TOOLS/notebook

enter() {
    cp -R "$ROOT/tests/projects" .
    cd "projects/$1" || return
}

# build_both_ways COMMAND...: with NVIDIA's nvcc in a copy of the folder, and then here under cuda-emu.
build_both_ways() {
    cp -R . ../for-gpu
    run env -C ../for-gpu CUDAARCHS=75 "$@"
    expect 0
    run -1 grep -rlaF 'CUDA is emulated' ../for-gpu
    run "$CUDA_EMU" "$@"
    expect 0 'PASS (emulated'
}

# is_checked COMMAND...: it is right as it is, and with the mistake the race is found at its line.
is_checked() {
    run "$CUDA_EMU" "$@"
    expect 0 right '0 errors and 0 notes, and 1 CUDA program ran'
    MISTAKE=1 run "$CUDA_EMU" --report=report.json "$@"
    expect 1
    run cat report.json
    expect_json '.findings[0] | .kind == "race" and .kernel == "reverse_kernel" and (.file | endswith("/reverse.cuh")) and .line == 10'
}

@test "a Makefile with C and C++ files, separate compilation, and the toolkit's path written out" {
    enter hand-out
    build_both_ways make
    is_checked ./lab
    run env -i ./lab
    expect 0 'CUDA is emulated' right
    run ldd lab
    refute /usr/local/cuda
    make -q lab
    touch -d '+2 seconds' ../reverse.cuh
    run -1 make -q lab
}

@test "a compiler that the environment names by its path, as in conda and many containers" {
    enter hand-out
    write 'own/my-c++' '#!/bin/sh' "echo \"\$*\" >>$PWD/calls" 'exec g++ "$@"'
    chmod +x own/my-c++
    export CC=/usr/bin/gcc CXX=$PWD/own/my-c++
    "$CUDA_EMU" "$CUDA_EMU" make
    is_checked ./lab
    grep -q main.cpp calls
    rm calls
    "$CUDA_EMU" sh -c 'nvcc -ccbin "$CXX" -c square.cu'
    grep -q square.cu calls
}

@test "CMake's CUDA language and find_package(CUDAToolkit), with a shared library" {
    enter cmake-language
    build_both_ways sh -c 'cmake -B build -DCMAKE_BUILD_TYPE=Release && cmake --build build'
    is_checked build/program
}

@test "the same with Ninja and the native architecture: with CMake 4, and with no cuda-emu" {
    enter cmake-language
    "$CUDA_EMU" "$TOOLS/cmake-4/bin/cmake" -B new -G Ninja -DCMAKE_CUDA_ARCHITECTURES=native
    cmake -B alone -G Ninja -DCMAKE_CUDA_COMPILER="$EMULATOR/bin/nvcc" -DCMAKE_CUDA_ARCHITECTURES=native
    for build in new alone; do
        ninja -C $build
        run $build/program
        expect 0 'CUDA is emulated' right
        run ninja -C $build
        expect 0 'no work to do'
    done
}

@test "CMake's old find_package(CUDA)" {
    enter cmake-find-cuda
    build_both_ways sh -c 'cmake -B build && cmake --build build'
    is_checked build/program
}

@test "two shared libraries under ctypes, from several threads" {
    enter ctypes
    build_both_ways make
    is_checked "$NOTEBOOK/bin/python" check.py
    run "$NOTEBOOK/bin/python" check.py
    expect 0 'CUDA is emulated' right
}

@test "a pybind11 module" {
    enter pybind11
    build_both_ways sh -c 'cmake -B build -DPython_EXECUTABLE="$0/bin/python" -Dpybind11_DIR="$0/share/cmake/pybind11" && cmake --build build' "$NOTEBOOK"
    PYTHONPATH=build is_checked "$NOTEBOOK/bin/python" -c 'import reversal; print("right" if reversal.reverses_rightly() else "wrong")'
}

@test "an nvcc4jupyter cell" {
    enter notebook
    export PYTHONPATH=$TOOLS/nvcc4jupyter IPYTHONDIR=$PWD/.ipython TMPDIR=$PWD
    run "$NOTEBOOK/bin/ipython" cells.ipy
    expect 0 $'\nwrong' # it is built, and finds no GPU
    is_checked "$NOTEBOOK/bin/ipython" cells.ipy
}

@test "GoogleTest, where a finding fails its own test, and an error can be expected" {
    enter googletest
    cp "$EMULATOR/include/cuda_emu_test.h" .
    build_both_ways sh -c 'cmake -B build && cmake --build build'
    run "$CUDA_EMU" build/tests
    expect 0 'PASSED  ] 3 tests' '0 errors'
    MISTAKE=1 run build/tests
    expect 1 'reverse.cuh:10: Failure' 'FAILED  ] Reverse.Runs ' 'FAILED  ] Reverse.RunsAgain' 'OK ] Free.RefusesAHostPointer'
}

@test "a Makefile that names NVIDIA's nvcc by its path gets the one setting that cures it" {
    enter hand-out
    for path in "$TOOLS/cuda-13.2" /absent/cuda-11.7; do
        write paths.config "TOOLKIT = $path  # a remark"
        sed 's|^NVCC = nvcc|include paths.config\nNVCC = $(TOOLKIT)/bin/nvcc|; /^CUDA_FOLDER/d' -i Makefile
        run "$CUDA_EMU" make lab.o
        expect 2 "paths.config names $path" "Give make this: TOOLKIT=$EMULATOR"
    done
    "$CUDA_EMU" make "TOOLKIT=$EMULATOR"
    run ./lab
    expect 0 right
}

@test "the setting is the one that matters, and works as it is printed" {
    small_kernel a.cu
    rules=('a: a.cu' $'\t$(NVCC) -I$(HEADERS)/include -c a.cu' $'\t$(CXX) a.o -L/usr/local/cuda/lib64 -lcudart -o a')
    for case in 'NVCC|NVCC = /absent/cuda-$(VERSION)/bin/nvcc' 'CUDA|CUDA = /absent/cuda-${VERSION}|NVCC = $(CUDA)/bin/nvcc' \
        "PATH|export PATH := $PWD/cuda/bin:\$(PATH)|NVCC = env nvcc" 'CXX|CXX = /absent/g++|NVCC = nvcc'; do
        IFS='|' read -ra settings <<<"$case"
        script cuda/bin/nvcc 'exit 1'
        write Makefile 'HEADERS = /usr/local/cuda' "${settings[@]:1}" "${rules[@]}"
        run "$CUDA_EMU" make -B
        expect 2 "Give make this: ${settings[0]}="
        bash -c "\"\$0\" make -B $(sed -n 's/.*Give make this: //p' <<<"$output")" "$CUDA_EMU"
    done
    write Makefile 'HEADERS = /usr/local/cuda' 'NVCC = nvcc' "${rules[@]}" $'\tfalse'
    run "$CUDA_EMU" make -B
    expect 2
    refute 'Makefile names'
}

@test "so does a CMakeLists.txt, and a build folder from before is named" {
    enter cmake-language
    sed -i "1a set(CMAKE_CUDA_COMPILER $TOOLS/cuda-13.2/bin/nvcc)" CMakeLists.txt
    setting=-DCMAKE_PROJECT_INCLUDE_BEFORE=$EMULATOR/cmake/UseEmulator.cmake
    run "$CUDA_EMU" cmake -B first
    expect 1 'CMakeLists.txt names' "$setting"
    sed -i "s|^project.*|project(reversal LANGUAGES CXX)\nset(CMAKE_CUDA_COMPILER /absent/bin/nvcc)\nenable_language(CUDA)|" CMakeLists.txt
    run "$CUDA_EMU" cmake -B build "$setting"
    expect 0 "$EMULATOR/bin/nvcc"

    cd ../cmake-find-cuda
    cmake -B build
    run "$CUDA_EMU" cmake --build build
    expect 2 'CMakeCache.txt names' 'Configure a new build folder'
}

@test "our own Makefile under cuda-emu uses that emulator, and never calls its program a release" {
    write Makefile "include $ROOT/common/cuda.mk" 'PROGRAM = app'
    write main.cpp '#include <cstdio>' '__global__ void k() { printf("lane %u ran\n", threadIdx.x); }' 'int main() { k<<<1, 1>>>(); cudaDeviceSynchronize(); }'
    run "$CUDA_EMU" make test EXTRA_NVCCFLAGS='-x cu -std=c++11'
    expect 0 'lane 0 ran' 'Test passed: bin/linux/emurelease/app' '2 CUDA programs ran'
    [[ ! -e bin/linux/emulator ]]
    run "$CUDA_EMU" make emu=0
    expect 2 'run it outside cuda-emu'
}
