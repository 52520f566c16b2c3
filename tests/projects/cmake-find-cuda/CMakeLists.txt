cmake_minimum_required(VERSION 3.10)
project(reversal LANGUAGES C CXX)
find_package(CUDA 10 REQUIRED)

set(CMAKE_CXX_FLAGS "-Wall -O3")
list(APPEND CUDA_NVCC_FLAGS -gencode arch=compute_75,code=sm_75 -gencode arch=compute_90,code=sm_90 -std=c++14)
set(CUDA_SEPARABLE_COMPILATION ON)
cuda_add_executable(program main.cu)
cuda_add_cublas_to_target(program)
