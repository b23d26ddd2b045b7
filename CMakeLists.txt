cmake_minimum_required(VERSION 3.22)
project(Forkjoin VERSION 0.1.0 LANGUAGES CXX)

if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU" OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS 11)
  message(FATAL_ERROR "Forkjoin grades with g++ 11 or later. Set CXX to one, or unset CXX.")
endif()

option(FORKJOIN_WERROR "Warnings are errors in the project's own code" OFF)
option(FORKJOIN_UNITY "Compile the grader as a few large units" ON)
option(FORKJOIN_SANITIZE "Build the grader itself with ASan and UBSan" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)  # For libraries from conda or a cluster's modules.

# Designated initialisers leave fields at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers
                    $<$<BOOL:${FORKJOIN_WERROR}>:-Werror>)
# Without optimisation, each use of std::move or std::forward would be a function to compile.
if(FORKJOIN_UNITY AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 12)
  add_compile_options(-ffold-simple-inlines)
endif()

enable_testing()
include(cmake/dependencies.cmake)
add_subdirectory(grader)
include(cmake/course.cmake)
include(cmake/describe_toolchain.cmake)
include(cmake/install.cmake)
include(cmake/package.cmake)
