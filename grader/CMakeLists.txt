# Every student waits for this build, and the grader spends its time in other programs. So it is
# not optimised, and each folder is compiled as one unit. The launcher builds only `grader-base`.

add_subdirectory(gpusim)
add_subdirectory(harness)

# Each library may use only those before it.
set(previous)
foreach(folder support sandbox course toolchain timing checks backends grading report study
               assignment intake classroom packaging authoring)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(folder STREQUAL "backends")  # Each has a folder of its own.
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS backends/*.cpp)
  endif()
  add_library(grader-${folder} STATIC ${sources})
  target_link_libraries(grader-${folder} PUBLIC ${previous})
  set(previous grader-${folder})
  list(APPEND unity_targets grader-${folder})
endforeach()
target_include_directories(grader-support PUBLIC .)
target_link_libraries(grader-support PUBLIC fmt::fmt Threads::Threads
  PRIVATE ICU::uc ZLIB::ZLIB "${XXHASH_LIBRARY}" "${CMARK_EXTENSIONS_LIBRARY}" "${CMARK_LIBRARY}")
target_include_directories(grader-support SYSTEM PRIVATE "${XXHASH_INCLUDE_DIR}" "${CMARK_INCLUDE_DIR}")
# Those libraries are for a unit of their own, so that the warden starts without loading them.
file(GLOB sources support/*.cpp)
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP plain)
set_source_files_properties(support/digest.cpp support/encoding.cpp support/gzip.cpp
                            support/markdown.cpp PROPERTIES UNITY_GROUP formats)
set_target_properties(grader-support PROPERTIES UNITY_BUILD_MODE GROUP)
target_link_options(grader-support INTERFACE LINKER:--as-needed)
target_link_libraries(grader-backends PUBLIC gpusim-translate)
target_link_libraries(grader-course PUBLIC yaml-cpp::yaml-cpp)
target_link_libraries(grader-checks PUBLIC nlohmann_json::nlohmann_json)
target_link_libraries(grader-assignment PRIVATE ICU::i18n ICU::uc)
if(LibArchive_FOUND)
  target_compile_definitions(grader-intake PUBLIC FORKJOIN_HAS_ARCHIVE)
  target_link_libraries(grader-intake PUBLIC LibArchive::LibArchive)
endif()
# It scans megabytes of text in every run.
target_compile_options(grader-support PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
if(FORKJOIN_SANITIZE)  # All of the grader links this library, and nothing of the harness does.
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  target_compile_options(grader-support PUBLIC ${sanitizers} -g1 -D_GLIBCXX_ASSERTIONS)
  target_link_options(grader-support PUBLIC ${sanitizers})
endif()

file(GLOB sources CONFIGURE_DEPENDS cli/*.cpp)
add_library(grader-cli STATIC ${sources})
target_link_libraries(grader-cli PUBLIC grader-study)

file(GLOB sources CONFIGURE_DEPENDS cli/options/*.cpp)
add_library(grader-options OBJECT ${sources})
target_link_libraries(grader-options PUBLIC grader-cli PRIVATE CLI11::CLI11)

# cli/handover/handover.cpp says why there are two programs.
add_executable(forkjoin cli/handover/handover.cpp)
target_link_libraries(forkjoin PRIVATE grader-options)

file(GLOB sources CONFIGURE_DEPENDS cli/full/*.cpp)
add_executable(forkjoin-full ${sources})
target_link_libraries(forkjoin-full PRIVATE grader-options ${previous})

file(GLOB sources CONFIGURE_DEPENDS sandbox/warden/*.cpp)
add_executable(forkjoin-warden ${sources})
target_link_libraries(forkjoin-warden PRIVATE grader-sandbox)
if(SECCOMP_INCLUDE_DIR AND SECCOMP_LIBRARY)
  target_compile_definitions(forkjoin-warden PRIVATE FORKJOIN_HAS_SECCOMP)
  target_include_directories(forkjoin-warden SYSTEM PRIVATE "${SECCOMP_INCLUDE_DIR}")
  target_link_libraries(forkjoin-warden PRIVATE "${SECCOMP_LIBRARY}")
endif()

list(APPEND unity_targets grader-cli grader-options forkjoin-full forkjoin-warden)
set_target_properties(${unity_targets} PROPERTIES
  UNITY_BUILD "${FORKJOIN_UNITY}" UNITY_BUILD_BATCH_SIZE 0)

# File by file, a missing #include must show. A launcher such as ccache does better on its own.
if(FORKJOIN_UNITY AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  target_precompile_headers(grader-sandbox PRIVATE <algorithm> <filesystem> <functional> <map>
                            <memory> <mutex> <optional> <set> <fmt/format.h>)
  list(REMOVE_ITEM unity_targets grader-sandbox grader-support)  # The second is optimised.
  foreach(target IN LISTS unity_targets ITEMS gpusim-translate forkjoin)
    target_precompile_headers(${target} REUSE_FROM grader-sandbox)
  endforeach()
endif()

# What every check needs. Each of the other parts is built when a command first needs it: see
# toolchain/parts.hpp.
set(grader_base forkjoin forkjoin-warden harness-core harness-test harness-host-device)
get_target_property(grader_parts harness MANUALLY_ADDED_DEPENDENCIES)
list(REMOVE_ITEM grader_parts ${grader_base})
list(APPEND grader_parts forkjoin-full)

if(CUDAToolkit_FOUND)
  add_executable(forkjoin-gpu-probe toolchain/gpu_probe/main.cpp)
  target_link_libraries(forkjoin-gpu-probe PRIVATE CUDA::cudart_static)
  list(APPEND grader_base forkjoin-gpu-probe)
endif()

if(MPI_FOUND)
  add_executable(forkjoin-relay harness/relay/main.cpp)
  target_link_libraries(forkjoin-relay PRIVATE grader-support)
  list(APPEND grader_parts forkjoin-relay)
endif()

add_custom_target(grader-base)
add_dependencies(grader-base ${grader_base})
add_custom_target(grader ALL
  COMMAND "${CMAKE_COMMAND}" -E make_directory ready
  COMMAND "${CMAKE_COMMAND}" -E touch ready/everything
  WORKING_DIRECTORY "${PROJECT_BINARY_DIR}" COMMENT "Marking every part as built" VERBATIM)
add_dependencies(grader ${grader_base} ${grader_parts})
set(grader_base ${grader_base} PARENT_SCOPE)
set(grader_parts ${grader_parts} PARENT_SCOPE)

if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/tests")  # A handout has none.
  add_subdirectory(tests)
endif()
