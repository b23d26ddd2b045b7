# Every student waits for this build, and the grader spends its time in other programs. So it is
# not optimised. Most of the compiler's time goes into the templates of the standard library and of
# nlohmann/json, which each unit instantiates anew, so there are only a few large units.
# The launcher builds only `grader-base`.

# Adds the files that match the patterns to a target. With FORKJOIN_UNITY they are one unit.
function(add_unit target unit)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  target_sources(${target} PRIVATE ${sources})
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${unit})
  set_target_properties(${target} PROPERTIES UNITY_BUILD "${FORKJOIN_UNITY}" UNITY_BUILD_MODE GROUP)
endfunction()

add_subdirectory(explorer)
add_subdirectory(gpusim)
add_subdirectory(harness)
add_subdirectory(harness/cluster)

# What a student's commands need. It has the largest units, which are started first.
# handover.cpp is a member of its own, which a program with the real commands does not link.
add_library(grader-core STATIC cli/handover/handover.cpp)
add_unit(grader-core grading course/*.cpp toolchain/*.cpp timing/*.cpp checks/*.cpp backends/*.cpp
                             backends/*/*.cpp grading/*.cpp)
add_unit(grader-core profiling profile/*.cpp profile/*/*.cpp backends/profilers/*/*.cpp)
add_unit(grader-core commands report/*.cpp report/*/*.cpp study/*.cpp cli/*.cpp)
# So that only one of the two has JSON.
set_source_files_properties(checks/vectoriser_record.cpp PROPERTIES UNITY_GROUP commands)
target_link_libraries(grader-core PUBLIC gpusim-translate grader-sandbox yaml-cpp::yaml-cpp
                                         nlohmann_json::nlohmann_json)

add_library(grader-options OBJECT)
add_unit(grader-options options cli/options/*.cpp)
target_link_libraries(grader-options PUBLIC grader-core PRIVATE CLI11::CLI11)

add_library(grader-support STATIC)
add_unit(grader-support plain support/*.cpp)
target_include_directories(grader-support PUBLIC .)
target_link_libraries(grader-support PUBLIC fmt::fmt Threads::Threads
  PRIVATE ICU::uc ZLIB::ZLIB "${XXHASH_LIBRARY}" "${CMARK_EXTENSIONS_LIBRARY}" "${CMARK_LIBRARY}")
target_include_directories(grader-support SYSTEM PRIVATE "${XXHASH_INCLUDE_DIR}" "${CMARK_INCLUDE_DIR}")
# Those libraries are for a unit of their own, so that the warden starts without loading them.
set_source_files_properties(support/digest.cpp support/encoding.cpp support/gzip.cpp
                            support/markdown.cpp support/png.cpp PROPERTIES UNITY_GROUP formats)
target_link_options(grader-support INTERFACE LINKER:--as-needed)
# It scans megabytes of text in every run.
target_compile_options(grader-support PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
if(FORKJOIN_SANITIZE)  # All of the grader links this library, and nothing of the harness does.
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  target_compile_options(grader-support PUBLIC ${sanitizers} -g1 -D_GLIBCXX_ASSERTIONS)
  target_link_options(grader-support PUBLIC ${sanitizers})
endif()

add_library(grader-sandbox STATIC)
add_unit(grader-sandbox sandbox sandbox/*.cpp)
target_link_libraries(grader-sandbox PUBLIC grader-support)

# What the commands of instructors and authors need besides.
add_library(grader-teaching STATIC)
add_unit(grader-teaching intake assignment/*.cpp intake/*.cpp)
add_unit(grader-teaching classroom classroom/*.cpp packaging/*.cpp authoring/*.cpp)
add_unit(grader-teaching similarity similarity/*.cpp)
add_unit(grader-teaching quiz quiz/*.cpp)
target_link_libraries(grader-teaching PUBLIC grader-core PRIVATE ICU::i18n ICU::uc)
if(LibArchive_FOUND)
  target_compile_definitions(grader-teaching PUBLIC FORKJOIN_HAS_ARCHIVE)
  target_link_libraries(grader-teaching PUBLIC LibArchive::LibArchive)
endif()

# cli/handover/handover.cpp says why there are two programs.
add_executable(forkjoin)
target_link_libraries(forkjoin PRIVATE grader-options)

add_executable(forkjoin-full)
add_unit(forkjoin-full commands cli/full/*.cpp)
target_link_libraries(forkjoin-full PRIVATE grader-options grader-teaching)

add_executable(forkjoin-warden)
add_unit(forkjoin-warden warden sandbox/warden/*.cpp)
target_link_libraries(forkjoin-warden PRIVATE grader-sandbox)
if(SECCOMP_INCLUDE_DIR AND SECCOMP_LIBRARY)
  target_compile_definitions(forkjoin-warden PRIVATE FORKJOIN_HAS_SECCOMP)
  target_include_directories(forkjoin-warden SYSTEM PRIVATE "${SECCOMP_INCLUDE_DIR}")
  target_link_libraries(forkjoin-warden PRIVATE "${SECCOMP_LIBRARY}")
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

add_executable(forkjoin-limits harness/limits/main.cpp)
target_compile_options(forkjoin-limits PRIVATE -O2 -ffp-contract=fast -Wno-psabi)
target_link_libraries(forkjoin-limits PRIVATE Threads::Threads)
list(APPEND grader_parts forkjoin-limits)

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
