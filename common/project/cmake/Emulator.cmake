# Builds for the CPU emulator. On Linux its nvcc is CMake's compiler for CUDA, as NVIDIA's is for a GPU.
# Elsewhere CMake takes no such compiler, so that nvcc stands in front of the C++ compiler instead.

macro(cuda_starter_enable_emulator)
  message(STATUS "Kernels are emulated on the CPU; no GPU is used")
  list(POP_FRONT cuda_starter_emulator cuda_starter_nvcc)  # what is left says where Thrust is
  if(NOT TARGET fetch-headers)  # `make headers`, for where there is no make
    add_custom_target(fetch-headers COMMAND "${cuda_starter_tool}" headers USES_TERMINAL VERBATIM)
  endif()
  # A build folder that has NVIDIA's nvcc already cannot change its compiler.
  if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT CMAKE_CROSSCOMPILING
     AND (NOT CMAKE_CUDA_COMPILER OR CMAKE_CUDA_COMPILER STREQUAL cuda_starter_nvcc))
    set(CMAKE_CUDA_COMPILER "${cuda_starter_nvcc}")
    set(CMAKE_CUDA_HOST_COMPILER "${CMAKE_CXX_COMPILER}")
    set(CMAKE_CUDA_ARCHITECTURES 90)
    enable_language(CUDA)
    set(cuda_starter_has_cuda_language TRUE)
  else()
    # The runtime, or a header, stands in for each library, so these targets and this package are empty.
    foreach(cuda_starter_name IN ITEMS toolkit cudart cudart_static cuda_driver cublas cublas_static cublasLt
                                       cublasLt_static culibos curand curand_static nvToolsExt nvtx3)
      if(NOT TARGET CUDA::${cuda_starter_name})
        add_library(CUDA::${cuda_starter_name} INTERFACE IMPORTED GLOBAL)
      endif()
    endforeach()
    file(WRITE "${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/CUDAToolkitConfig.cmake" "")
    file(WRITE "${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/CUDAToolkitConfigVersion.cmake" "set(PACKAGE_VERSION_COMPATIBLE TRUE)\n")
  endif()
endmacro()

# The C++ files go through the emulator's nvcc everywhere, since the checks must see host code too. This runs
# last of all, when the target has its options.
function(cuda_starter_put_nvcc_in_front target)
  if(NOT cuda_starter_has_cuda_language)
    separate_arguments(cuda_flags NATIVE_COMMAND "${CMAKE_CUDA_FLAGS}")
    foreach(property IN ITEMS COMPILE_OPTIONS COMPILE_DEFINITIONS CUDA_STANDARD)
      get_property(${property} TARGET ${target} PROPERTY ${property})
    endforeach()
    cuda_starter_ask_tool(launcher cuda_flags COMPILE_OPTIONS COMPILE_DEFINITIONS CUDA_STANDARD)
  endif()
  set(launcher "${cuda_starter_nvcc}" ${cuda_starter_emulator} -forward-unknown-to-host-compiler ${cuda_starter_launcher_options})
  set_property(TARGET ${target} APPEND PROPERTY CXX_COMPILER_LAUNCHER ${launcher} --in-place-of)
  set_property(TARGET ${target} APPEND PROPERTY CXX_LINKER_LAUNCHER "${cuda_starter_nvcc}" --in-place-of)

  if(APPLE)  # Xcode takes no launcher, but any program may be its compiler
    string(REPLACE "'" "'\\''" words "${launcher};--in-place-of;${CMAKE_CXX_COMPILER}")
    set(script "${CMAKE_CURRENT_BINARY_DIR}/${target}-$<CONFIG>-compiler")
    file(GENERATE OUTPUT "${script}" CONTENT "#!/bin/sh\nexec '$<JOIN:${words},' '>' \"$@\"\n" TARGET ${target}
      FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
    foreach(tool IN ITEMS CC CXX LD LDPLUSPLUS)
      set_property(TARGET ${target} PROPERTY XCODE_ATTRIBUTE_${tool} "${script}")
    endforeach()
  endif()
endfunction()
