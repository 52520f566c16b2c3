cmake_minimum_required(VERSION 3.24)
project(reversal LANGUAGES CXX CUDA)
find_package(CUDAToolkit 12 REQUIRED)
find_package(OpenMP REQUIRED)

add_library(kernels SHARED kernels.cu)
set_target_properties(kernels PROPERTIES CUDA_STANDARD 14 CUDA_SEPARABLE_COMPILATION ON)
target_compile_options(kernels PRIVATE -Xcompiler=-fopenmp --extended-lambda)
target_link_libraries(kernels PRIVATE OpenMP::OpenMP_CXX)

add_executable(program main.cpp)
target_link_libraries(program PRIVATE kernels CUDA::cudart CUDA::curand)

enable_testing()
add_test(NAME reversal COMMAND program)
