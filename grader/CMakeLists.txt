# Every student waits for this build, and the grader spends its time in other programs. So it is
# not optimised, and each folder is compiled as one unit.

add_subdirectory(gpusim)
add_subdirectory(harness)

# Each library may use only those before it.
set(previous)
foreach(folder support sandbox course toolchain timing checks grading report study
               assignment intake classroom packaging authoring)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(grader-${folder} STATIC ${sources})
  target_link_libraries(grader-${folder} PUBLIC ${previous})
  set(previous grader-${folder})
  list(APPEND unity_targets grader-${folder})
endforeach()
target_include_directories(grader-support PUBLIC .)
target_link_libraries(grader-support PUBLIC fmt::fmt Iconv::Iconv Threads::Threads)
target_link_libraries(grader-toolchain PUBLIC gpusim-translate)
target_link_libraries(grader-course PUBLIC yaml-cpp::yaml-cpp)
target_link_libraries(grader-checks PUBLIC nlohmann_json::nlohmann_json)
target_link_libraries(grader-assignment PRIVATE ICU::i18n ICU::uc)
if(LibArchive_FOUND)
  target_compile_definitions(grader-intake PUBLIC FORKJOIN_HAS_ARCHIVE)
  target_link_libraries(grader-intake PUBLIC LibArchive::LibArchive)
endif()
# It hashes and scans megabytes of text in every run.
target_compile_options(grader-support PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O2>)

file(GLOB sources CONFIGURE_DEPENDS cli/*.cpp)
add_library(grader-cli STATIC ${sources})
target_link_libraries(grader-cli PUBLIC ${previous})

file(GLOB sources CONFIGURE_DEPENDS cli/options/*.cpp)
add_executable(forkjoin ${sources})
target_link_libraries(forkjoin PRIVATE grader-cli CLI11::CLI11)

file(GLOB sources CONFIGURE_DEPENDS sandbox/warden/*.cpp)
add_executable(forkjoin-warden ${sources})
target_link_libraries(forkjoin-warden PRIVATE grader-sandbox)
if(SECCOMP_INCLUDE_DIR AND SECCOMP_LIBRARY)
  target_compile_definitions(forkjoin-warden PRIVATE FORKJOIN_HAS_SECCOMP)
  target_include_directories(forkjoin-warden SYSTEM PRIVATE "${SECCOMP_INCLUDE_DIR}")
  target_link_libraries(forkjoin-warden PRIVATE "${SECCOMP_LIBRARY}")
endif()

set_target_properties(${unity_targets} grader-cli forkjoin forkjoin-warden PROPERTIES
  UNITY_BUILD "${FORKJOIN_UNITY}" UNITY_BUILD_BATCH_SIZE 0)

# All that ./forkjoin needs in order to grade.
add_custom_target(grader)
add_dependencies(grader forkjoin forkjoin-warden harness)

if(CUDAToolkit_FOUND)
  add_executable(forkjoin-gpu-probe toolchain/gpu_probe/main.cpp)
  target_link_libraries(forkjoin-gpu-probe PRIVATE CUDA::cudart_static)
  add_dependencies(grader forkjoin-gpu-probe)
endif()

if(MPI_FOUND)
  add_executable(forkjoin-relay harness/relay/main.cpp)
  target_link_libraries(forkjoin-relay PRIVATE grader-support)
  add_dependencies(grader forkjoin-relay)
endif()

if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/tests")  # A handout has none.
  add_subdirectory(tests)
endif()
