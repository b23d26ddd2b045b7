# The CUDA simulator: the rewriting of source, which the grader calls, and the libraries that a
# simulated program is linked with.

file(GLOB sources CONFIGURE_DEPENDS translate/*.cpp)
add_library(gpusim-translate STATIC ${sources})
target_link_libraries(gpusim-translate PUBLIC grader-support)

file(GLOB sources CONFIGURE_DEPENDS runtime/*.cpp native/*.cpp)
add_library(gpusim STATIC ${sources})
target_include_directories(gpusim PUBLIC include ..)

# As one unit, the work on each access is inlined across the files.
set_target_properties(gpusim gpusim-translate PROPERTIES
  UNITY_BUILD "${FORKJOIN_UNITY}" UNITY_BUILD_BATCH_SIZE 0)

# The interpreter of PTX.
add_library(gpusim-ptx STATIC)
add_unit(gpusim-ptx interpreter ptx/*.cpp)
add_unit(gpusim-ptx instructions ptx/instructions/*.cpp)
target_link_libraries(gpusim-ptx PUBLIC gpusim)
# clang-tidy does not know `#pragma GCC ivdep`.
target_compile_options(gpusim-ptx PRIVATE -ftree-vectorize -fno-math-errno -ffp-contract=off
                                          -Wno-unknown-pragmas)

# Simulated programs lie at a fixed address, and the hooks tell calls apart by their frames.
foreach(library gpusim gpusim-ptx)
  target_compile_options(${library} PRIVATE -O2 -g0 -fno-pie -fno-strict-aliasing)
endforeach()

# The grader compiles cudart/ itself, with whichever nvcc it finds. This is for the linters.
if(CUDAToolkit_FOUND)
  file(GLOB sources CONFIGURE_DEPENDS cudart/*.cpp)
  add_library(gpusim-cudart OBJECT EXCLUDE_FROM_ALL ${sources})
  target_include_directories(gpusim-cudart SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  target_include_directories(gpusim-cudart PRIVATE ..)
  target_compile_definitions(gpusim-cudart PRIVATE GPUSIM_NVIDIA_HEADERS)
endif()
