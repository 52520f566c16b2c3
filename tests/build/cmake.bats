# The CMake build, with CMake 3.25 and 4, Makefiles and Ninja.
load ../helpers

CMAKE4=$TOOLS/cmake-4/bin/cmake

@test "CMake 4 and Ninja build samples for the emulator, and CTest has them all" {
    hide_toolkits
    copy_project 'a copy'
    cd 'a copy'
    run "$CMAKE4" --preset release -G Ninja
    expect 1 'No CUDA toolkit was found' emurelease
    "$CMAKE4" --preset emudebug -G Ninja
    "$CMAKE4" --build --preset emudebug -j 1 --target "${SAMPLES[0]}" "${SAMPLES[-1]}"
    run "${CMAKE4%cmake}ctest" --preset emudebug --show-only
    expect 0 "$DOCTOR_SAMPLE (Disabled)" "${SAMPLES[@]/%/-reversed}"
    run "${CMAKE4%cmake}ctest" --preset emudebug -R "${SAMPLES[0]}|${SAMPLES[-1]}"
    expect 0 '100% tests passed' 'out of 4'
    [[ -x bin/linux/emudebug/${SAMPLES[0]} ]]
}

@test "CMake 3.25 and Makefiles build for the GPUs present" {
    copy_project sdk
    cd sdk
    [[ $(cmake --version) == *'version 3.25'* ]]
    run cmake -B bad -DSMS=35
    expect 1 'SMS=35'
    script ../path/nvidia-smi 'echo 8.6'
    PATH=$PWD/../path:$PATH run cmake --preset release -G 'Unix Makefiles'
    expect 0 'CUDA architectures: 86'
    cmake --build --preset release --target "${SAMPLES[0]}"
    run "$TOOLS/cuda-13.2/bin/cuobjdump" --list-elf "bin/linux/release/${SAMPLES[0]}"
    expect 0 sm_86
    run ctest --preset release -R "${SAMPLES[0]}"
    expect 8 'Result = FAIL'
}

@test "a new project builds with the other pairs" {
    "$ROOT/common/project/cuda-new" 'my app'
    cd 'my app'
    write include/twice.cuh '__device__ int twice(int x);'
    write src/twice.cu '#include "twice.cuh"' '__device__ int twice(int x) { return 2 * x; }'
    write main.cu '#include <cstdio>' '#include "twice.cuh"' \
        '__global__ void k() { printf("%d\n", twice(21)); }' 'int main() { k<<<1, 1>>>(); return cudaDeviceSynchronize(); }'
    run "$CMAKE4" --preset release -G 'Unix Makefiles'
    expect 0 'CUDA architectures: 75;80;90;100;'
    "$CMAKE4" --build --preset release
    [[ -x 'bin/linux/release/my app' ]]
    mv src later
    touch later/Makefile
    cmake --preset emurelease -G Ninja
    mkdir -p new/build
    mv later/twice.cu new/build
    cmake --build --preset emurelease -j 1
    run 'bin/linux/emurelease/my app'
    expect 0 42
}

@test "MinGW and missing Visual Studio integration are named, with the fix" {
    run cmake -S "$ROOT" -B build -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_CXX_COMPILER=x86_64-w64-mingw32-g++-posix
    expect 1 MinGW vs2022
    write check.cmake "include($ROOT/common/project/cmake/Toolkit.cmake)" 'set(CMAKE_GENERATOR "Visual Studio 17 2022")' \
        'set(CMAKE_GENERATOR_INSTANCE C:/VS)' 'cuda_starter_check_visual_studio(C:/CUDA)'
    run cmake -P check.cmake
    expect 1 'xcopy /y /i "C:\CUDA\extras\visual_studio_integration\MSBuildExtensions\*" "C:\VS\MSBuild\Microsoft\VC\v170\BuildCustomizations"'
    cmake -DCMAKE_VS_PLATFORM_TOOLSET_CUDA=13.0 -P check.cmake
}
