# What find_package(CudaStarter) reads in an installation.
include("${CMAKE_CURRENT_LIST_DIR}/../../cuda-starter/project/cmake/CudaStarter.cmake")
