# Builds for the CPU emulator. On Linux its nvcc is CMake's compiler for CUDA, as NVIDIA's is for a GPU.
# Elsewhere CMake takes no such compiler, so that nvcc stands in front of the C++ compiler instead.

include("${CMAKE_CURRENT_LIST_DIR}/EmulatorToolkit.cmake")

function(cuda_starter_is_emulator nvcc out)
  get_filename_component(toolkit "${nvcc}/../.." ABSOLUTE)
  set(${out} FALSE PARENT_SCOPE)
  if(nvcc AND IS_DIRECTORY "${toolkit}/include/cuda_emu")
    set(${out} TRUE PARENT_SCOPE)
  endif()
endfunction()

# For where CMake cannot find them by the compiler. The runtime, or a header, stands in for each of these
# libraries, so the targets are empty. find_package(CUDAToolkit) is sent to a file that is empty too.
function(cuda_starter_add_stand_in_libraries)
  foreach(name IN ITEMS toolkit cudart cudart_static cuda_driver cublas cublas_static cublasLt cublasLt_static
                        culibos curand curand_static nvToolsExt nvtx3)
    if(NOT TARGET CUDA::${name})
      add_library(CUDA::${name} INTERFACE IMPORTED GLOBAL)
    endif()
  endforeach()
  file(WRITE "${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/CUDAToolkitConfig.cmake" "")
  file(WRITE "${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/CUDAToolkitConfigVersion.cmake" "set(PACKAGE_VERSION_COMPATIBLE TRUE)\n")
endfunction()

# Sets cuda_starter_emulator to its nvcc, and cuda_starter_thrust to that one's option for Thrust.
macro(cuda_starter_enable_emulator)
  if(WIN32 AND NOT CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    message(FATAL_ERROR
      "On Windows, the emulator works only with MinGW's g++, and this toolchain has ${CMAKE_CXX_COMPILER}. "
      "In CLion, choose the MinGW toolchain. Elsewhere, put MinGW's folder bin on PATH, and run:\n"
      "  cmake --preset emurelease --fresh -G \"MinGW Makefiles\" -DCMAKE_CXX_COMPILER=g++")
  endif()
  message(STATUS "Kernels are emulated on the CPU; no GPU is used")
  set(cuda_starter_emulator "${CUDA_STARTER_GIVEN_EMULATOR}")
  if(NOT cuda_starter_emulator)
    cuda_starter_build_emulator("${CMAKE_BINARY_DIR}/emulator" cuda_starter_emulator)
    if(cuda_starter_found_nvcc)
      file(REAL_PATH "${cuda_starter_found_nvcc}" cuda_starter_thrust)
      get_filename_component(cuda_starter_thrust "${cuda_starter_thrust}/../.." ABSOLUTE)
      string(PREPEND cuda_starter_thrust --thrust-from=)
    endif()
  endif()
  # A build folder that has NVIDIA's nvcc already cannot change its compiler.
  if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT CMAKE_CROSSCOMPILING AND (NOT CMAKE_CUDA_COMPILER OR CMAKE_CUDA_COMPILER STREQUAL cuda_starter_emulator))
    set(CMAKE_CUDA_COMPILER "${cuda_starter_emulator}")
    set(CMAKE_CUDA_HOST_COMPILER "${CMAKE_CXX_COMPILER}")
    set(CMAKE_CUDA_ARCHITECTURES 90)
    enable_language(CUDA)
    set(cuda_starter_has_cuda_language TRUE)
  else()
    cuda_starter_add_stand_in_libraries()
  endif()
endmacro()

# What a target has in a property for CUDA alone, which CMake passes over in a file that it takes for C++.
function(cuda_starter_words_for_cuda target property prefix out)
  get_property(text TARGET ${target} PROPERTY ${property})
  set(start "[$]<[$]<COMPILE_LANGUAGE:CUDA>:")
  set(words "")
  while(text MATCHES "${start}(([^<>]|<([^<>]|<[^<>]*>)*>)*)>")
    string(REPLACE "${CMAKE_MATCH_0}" "" text "${text}")
    list(APPEND words ${CMAKE_MATCH_1})
  endwhile()
  list(TRANSFORM words PREPEND "${prefix}")
  if(text MATCHES "COMPILE_LANG[^>]*CUDA")
    message(WARNING "Here the emulator takes ${property} for CUDA only in the form $<$<COMPILE_LANGUAGE:CUDA>:...>, and not: ${text}")
  endif()
  set(${out} ${${out}} ${words} PARENT_SCOPE)
endfunction()

# It runs last of all, when the target has its options.
function(cuda_starter_put_nvcc_in_front target)
  set(launcher "${cuda_starter_emulator}" ${cuda_starter_thrust} -forward-unknown-to-host-compiler)
  if(NOT cuda_starter_has_cuda_language)
    separate_arguments(options NATIVE_COMMAND "${CMAKE_CUDA_FLAGS}")
    cuda_starter_words_for_cuda(${target} COMPILE_OPTIONS "" options)
    cuda_starter_words_for_cuda(${target} COMPILE_DEFINITIONS -D options)
    get_property(standard TARGET ${target} PROPERTY CUDA_STANDARD)
    if(standard GREATER 17 AND standard LESS 98)
      list(APPEND options -std=c++${standard})
    endif()
    list(APPEND launcher ${options})
  endif()
  set_property(TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER ${launcher} --in-place-of)
  set_property(TARGET ${target} PROPERTY CXX_LINKER_LAUNCHER "${cuda_starter_emulator}" --in-place-of)

  # Xcode takes no launcher, but any program may be its compiler.
  if(APPLE)
    string(REPLACE "'" "'\\''" words "${launcher};--in-place-of;${CMAKE_CXX_COMPILER}")
    set(script "${CMAKE_CURRENT_BINARY_DIR}/${target}-$<CONFIG>-compiler")
    file(GENERATE OUTPUT "${script}" CONTENT "#!/bin/sh\nexec '$<JOIN:${words},' '>' \"$@\"\n" TARGET ${target}
      FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
    foreach(tool IN ITEMS CC CXX LD LDPLUSPLUS)
      set_property(TARGET ${target} PROPERTY XCODE_ATTRIBUTE_${tool} "${script}")
    endforeach()
  endif()
endfunction()

# The C++ files go through the emulator's nvcc everywhere, since the checks must see host code too.
function(cuda_starter_emulate target cuda_sources)
  set_property(TARGET ${target} PROPERTY LINKER_LANGUAGE CXX)
  if(cuda_starter_has_cuda_language)
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_starter_thrust}>")
  elseif(cuda_sources)
    set_source_files_properties(${cuda_sources} PROPERTIES LANGUAGE CXX)
  endif()
  cmake_language(EVAL CODE "cmake_language(DEFER CALL cuda_starter_put_nvcc_in_front [[${target}]])")
endfunction()
