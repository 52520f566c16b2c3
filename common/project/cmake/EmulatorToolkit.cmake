# Builds the emulator's toolkit while CMake configures, since its nvcc must be there before any rule runs.
# The steps are those of emu/toolkit.mk.

function(cuda_starter_build_emulator toolkit nvcc_out)
  get_filename_component(emu "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../emu" ABSOLUTE)
  set(nvcc "${toolkit}/bin/nvcc")
  set(compiler "${CMAKE_CXX_COMPILER}" -std=c++17 -w)
  if(IS_DIRECTORY "${CMAKE_OSX_SYSROOT}")
    list(APPEND compiler -isysroot "${CMAKE_OSX_SYSROOT}")
  endif()

  # nvcc runs during the build, so it is for this machine even if the programs are not.
  set(build_compiler ${compiler})
  if(CMAKE_CROSSCOMPILING)
    find_program(BUILD_COMPILER NAMES c++ g++ clang++ NO_CMAKE_FIND_ROOT_PATH REQUIRED)
    set(build_compiler "${BUILD_COMPILER}" -std=c++17 -w)
  endif()
  if(CMAKE_HOST_WIN32)
    string(APPEND nvcc .exe)
    list(APPEND build_compiler -static)
  endif()
  if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    list(APPEND compiler -fPIC -fno-semantic-interposition -ftls-model=initial-exec)
  elseif(WIN32 AND CMAKE_ADDR2LINE AND NOT CMAKE_CROSSCOMPILING)  # so that a program finds its source lines with no MinGW on PATH
    list(APPEND compiler "-DCUDA_EMU_ADDR2LINE=\"${CMAKE_ADDR2LINE}\"")
  endif()
  set(${nvcc_out} "${nvcc}" PARENT_SCOPE)

  string(REGEX REPLACE "([][*?])" "[\\1]" pattern "${emu}")
  file(GLOB_RECURSE sources "${pattern}/*")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
  # C reaches cuBLAS and cuRAND through one more object, which only those who may need it wait for.
  set(for_c "")
  if(CMAKE_C_COMPILER_LOADED)
    set(for_c COMMAND ${compiler} -O1 -c "${emu}/runtime/libraries.cpp" -o "${toolkit}/lib64/runtime/libraries.o")
  endif()
  set(state "${compiler}${CMAKE_C_COMPILER_LOADED}")
  foreach(source IN LISTS sources)
    file(MD5 "${source}" sum)
    string(APPEND state ${sum})
  endforeach()
  string(MD5 state "${state}")
  if(EXISTS "${toolkit}/${state}")
    return()
  endif()

  message(STATUS "Building the emulator")
  set(runtime "${toolkit}/lib64/runtime")
  file(REMOVE_RECURSE "${toolkit}")
  file(MAKE_DIRECTORY "${toolkit}/bin" "${runtime}")
  file(COPY "${emu}/include" DESTINATION "${toolkit}" NO_SOURCE_PERMISSIONS)
  file(TOUCH "${toolkit}/include/cuda_emu/library_hooks.h")  # every object depends on it
  # These run at the same time.
  execute_process(COMMAND_ERROR_IS_FATAL ANY ${for_c}
    COMMAND ${build_compiler} -Og "${emu}/nvcc/main.cpp" -o "${nvcc}"
    COMMAND ${compiler} -O1 -foptimize-sibling-calls -fno-exceptions -c "${emu}/runtime/hot.cpp" -o "${runtime}/hot.o"
    COMMAND ${compiler} -Og -c "${emu}/runtime/cold.cpp" -o "${runtime}/cold.o"
    COMMAND ${compiler} -c "${emu}/runtime/storage.cpp" -o "${runtime}/storage.o")
  execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND "${nvcc}" -ccbin "${CMAKE_CXX_COMPILER}" --make-libraries)
  file(TOUCH "${toolkit}/${state}")
endfunction()
