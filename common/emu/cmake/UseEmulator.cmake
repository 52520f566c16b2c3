# For a project whose CMakeLists.txt names NVIDIA's toolkit by its path. Whenever it sets one of these
# variables, this sets the emulator's in its place:
#
#     cuda-emu cmake -B build -DCMAKE_PROJECT_INCLUDE_BEFORE=$(cuda-emu --toolkit)/cmake/UseEmulator.cmake

get_filename_component(cuda_emu_toolkit "${CMAKE_CURRENT_LIST_DIR}/.." ABSOLUTE)

macro(cuda_emu_replace variable access)
  set(cuda_emu_wanted "${cuda_emu_toolkit}")
  if("${variable}" MATCHES "COMPILER|EXECUTABLE")
    string(APPEND cuda_emu_wanted /bin/nvcc)
  endif()
  if("${access}" STREQUAL "MODIFIED_ACCESS")
    set(${variable} "${cuda_emu_wanted}")
  endif()
endmacro()

foreach(cuda_emu_name CMAKE_CUDA_COMPILER CUDA_NVCC_EXECUTABLE CUDA_TOOLKIT_ROOT_DIR CUDAToolkit_ROOT)
  if(DEFINED ${cuda_emu_name})
    cuda_emu_replace(${cuda_emu_name} MODIFIED_ACCESS)
  endif()
  variable_watch(${cuda_emu_name} cuda_emu_replace)
endforeach()
