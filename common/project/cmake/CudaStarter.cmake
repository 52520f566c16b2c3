# CUDA Starter for CMake:
#
#   CudaStarter::helper                       the headers, for any target
#   cuda_starter_enable()                     finds the tools as make does, and enables CUDA
#   cuda_starter_add_program(target folder)   builds a folder's source, and tests the program

include("${CMAKE_CURRENT_LIST_DIR}/Toolkit.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Emulator.cmake")

if(NOT TARGET CudaStarter::helper)
  get_filename_component(cuda_starter_headers "${CMAKE_CURRENT_LIST_DIR}/../../inc" ABSOLUTE)
  add_library(CudaStarter::helper INTERFACE IMPORTED GLOBAL)
  target_include_directories(CudaStarter::helper INTERFACE "${cuda_starter_headers}")
  if(CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES)  # nvcc knows them, but the compiler of a .cpp file does not
    target_include_directories(CudaStarter::helper INTERFACE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
  endif()
  target_compile_features(CudaStarter::helper INTERFACE cxx_std_17 cuda_std_17)
  if(MSVC)
    target_compile_options(CudaStarter::helper INTERFACE
      "$<$<COMPILE_LANGUAGE:CXX>:/utf-8>" "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=/utf-8>")
    target_compile_definitions(CudaStarter::helper INTERFACE _CRT_SECURE_NO_WARNINGS)
  elseif(NOT WIN32)
    target_link_libraries(CudaStarter::helper INTERFACE pthread ${CMAKE_DL_LIBS})
  endif()
endif()

# A macro, because a language can be enabled only at the top of a file.
macro(cuda_starter_enable)
  option(CUDA_STARTER_EMULATE "Run kernels on the CPU, with no toolkit" ${APPLE})
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Release or Debug" FORCE)
  endif()
  if(CUDA_STARTER_EMULATE)
    cuda_starter_add_emulator()
  else()
    cuda_starter_choose_tools()
    enable_language(CUDA)
  endif()
  enable_testing()
endmacro()

# As in make: everything in and below the folder, except output and what is a project of its own.
function(cuda_starter_find_files folder skipped sources_out includes_out)
  string(REGEX REPLACE "([][*?])" "[\\1]" pattern "${folder}")
  file(GLOB entries LIST_DIRECTORIES true RELATIVE "${folder}" CONFIGURE_DEPENDS "${pattern}/*")
  file(GLOB sources CONFIGURE_DEPENDS "${pattern}/*.cu" "${pattern}/*.cpp" "${pattern}/*.cc" "${pattern}/*.cxx")
  set(includes "")
  foreach(entry IN LISTS entries)
    set(path "${folder}/${entry}")
    file(GLOB marks "${pattern}/${entry}/Makefile" "${pattern}/${entry}/cuda.mk" "${pattern}/${entry}/emu.mk"
      "${pattern}/${entry}/CMakeFiles" "${pattern}/${entry}/pyvenv.cfg" "${pattern}/${entry}/conda-meta")
    if(NOT IS_DIRECTORY "${path}" OR entry MATCHES "^\\." OR entry IN_LIST skipped OR marks)
      continue()
    endif()
    cuda_starter_find_files("${path}" "" inner_sources inner_includes)
    list(APPEND sources ${inner_sources})
    list(APPEND includes ${inner_includes})
    if(entry MATCHES "^(include|inc)$")
      list(APPEND includes "${path}")
    endif()
  endforeach()
  set(${sources_out} "${sources}" PARENT_SCOPE)
  set(${includes_out} "${includes}" PARENT_SCOPE)
endfunction()

# The program is bin/<os>/<config>/<folder's name>, under the project's root.
function(cuda_starter_add_program target folder)
  cuda_starter_find_files("${folder}" "bin;build" sources includes)
  set(cuda_sources "${sources}")
  list(FILTER cuda_sources INCLUDE REGEX "\\.cu$")
  list(LENGTH cuda_sources cuda_count)
  add_executable(${target} ${sources})
  target_include_directories(${target} PRIVATE "${folder}" ${includes})
  target_link_libraries(${target} PRIVATE CudaStarter::helper)
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANG_AND_ID:CXX,MSVC>:/permissive->")
  add_test(NAME ${target} COMMAND ${target})
  set(tests ${target})

  set(emu "")
  if(CUDA_STARTER_EMULATE AND cuda_count EQUAL 0)
    set_tests_properties(${target} PROPERTIES DISABLED TRUE)  # the doctor, which needs a real GPU
  elseif(CUDA_STARTER_EMULATE)
    set(emu emu)
    cuda_starter_emulate(${target} "${sources}")
    add_test(NAME ${target}-reversed COMMAND ${target})
    set_tests_properties(${target}-reversed PROPERTIES ENVIRONMENT CUDA_EMU_ORDER=reverse)
    list(APPEND tests ${target}-reversed)
  elseif(cuda_count GREATER 0)
    target_include_directories(${target} SYSTEM PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES}>")
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:-Wno-deprecated-gpu-targets;$<IF:$<CONFIG:Debug>,-G,-lineinfo>>")
  endif()
  if(cuda_count GREATER 1 AND NOT CUDA_STARTER_EMULATE)
    set_target_properties(${target} PROPERTIES CUDA_SEPARABLE_COMPILATION TRUE)
  endif()

  string(TOLOWER "${CMAKE_SYSTEM_NAME}" os)
  get_filename_component(name "${folder}" NAME)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME "${name}"
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_SOURCE_DIR}/bin/${os}/${emu}$<IF:$<CONFIG:Debug>,debug,release>")
  set_tests_properties(${tests} PROPERTIES SKIP_RETURN_CODE 77 FAIL_REGULAR_EXPRESSION "Result = FAIL" TIMEOUT 120)
endfunction()
