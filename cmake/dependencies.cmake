# Everything comes from the system. cmake/packages.txt names the Debian and Ubuntu packages.

# A compiler from conda has its own C and C++ libraries, which the system's packages do not fit.
get_filename_component(compiler_prefix "${CMAKE_CXX_COMPILER}/../.." ABSOLUTE)
if(EXISTS "${compiler_prefix}/conda-meta")
  set(in_conda ON)
  list(PREPEND CMAKE_PREFIX_PATH "${compiler_prefix}")
  set(CMAKE_IGNORE_PREFIX_PATH / /usr /usr/local)
endif()

find_package(Threads REQUIRED)
find_package(GTest REQUIRED)
find_package(benchmark REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc i18n)
find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)
find_package(yaml-cpp REQUIRED)
if(NOT TARGET yaml-cpp::yaml-cpp)  # Before version 0.8.
  add_library(yaml-cpp::yaml-cpp INTERFACE IMPORTED)
  target_link_libraries(yaml-cpp::yaml-cpp INTERFACE yaml-cpp)
endif()
# Debian ships no CMake package for these.
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)
find_path(CMARK_INCLUDE_DIR cmark-gfm-extension_api.h REQUIRED)
find_library(CMARK_LIBRARY cmark-gfm REQUIRED)
find_library(CMARK_EXTENSIONS_LIBRARY cmark-gfm-extensions REQUIRED)

# The rest is optional: `forkjoin doctor` says what each absence turns off.

find_package(CUDAToolkit 12 QUIET)
if(CUDAToolkit_FOUND)
  # Each nvcc refuses a g++ that is newer than it knows.
  execute_process(COMMAND "${CUDAToolkit_NVCC_EXECUTABLE}" -ccbin "${CMAKE_CXX_COMPILER}" -E -x cu
                          /dev/null
                  OUTPUT_QUIET ERROR_VARIABLE nvcc_errors)
  if(nvcc_errors MATCHES "unsupported GNU version")
    message(STATUS "nvcc ${CUDAToolkit_VERSION} refuses g++ ${CMAKE_CXX_COMPILER_VERSION}")
    set(CUDAToolkit_FOUND OFF)
  endif()
endif()
if(CUDAToolkit_FOUND)
  # The nvcc on the PATH may be a script that starts the real one, which knows where it lives.
  execute_process(COMMAND "${CUDAToolkit_NVCC_EXECUTABLE}" --dryrun -E -x cu /dev/null
                  OUTPUT_QUIET ERROR_VARIABLE nvcc_settings)
  set(nvcc_folder "${CUDAToolkit_BIN_DIR}")
  if(nvcc_settings MATCHES "_HERE_=([^\n]+)")
    set(nvcc_folder "${CMAKE_MATCH_1}")
  endif()
  get_filename_component(CUDA_FOLDER "${nvcc_folder}" DIRECTORY)
  find_program(COMPUTE_SANITIZER compute-sanitizer
               HINTS "${CUDA_FOLDER}/compute-sanitizer" "${nvcc_folder}")
endif()

# Only Open MPI will do. Debian installs each MPI under names of its own as well.
if(EXISTS /usr/bin/mpicxx.openmpi AND NOT DEFINED ENV{MPI_HOME})
  find_program(default_mpicxx mpicxx)
  if(default_mpicxx MATCHES "^(/usr)?/bin/")
    set(MPI_EXECUTABLE_SUFFIX .openmpi)
  endif()
endif()
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(MPI_FOUND)
  execute_process(COMMAND "${MPIEXEC_EXECUTABLE}" --version
                  OUTPUT_VARIABLE mpi_version ERROR_QUIET)
  if(mpi_version MATCHES "\\((Open MPI|OpenRTE)\\) ([0-9.]+)")
    set(OPEN_MPI_VERSION "${CMAKE_MATCH_2}")
  else()
    set(MPI_FOUND OFF)
  endif()
endif()

find_path(LIBDW_INCLUDE_DIR elfutils/libdw.h)
if(LIBDW_INCLUDE_DIR)
  find_library(LIBDW_LIBRARY dw)
endif()

find_package(LibArchive QUIET)

find_path(SECCOMP_INCLUDE_DIR seccomp.h)
find_library(SECCOMP_LIBRARY seccomp)

if(NOT in_conda)
  file(GLOB llvm_library_folders /usr/lib/llvm-*/lib)
endif()
list(SORT llvm_library_folders COMPARE NATURAL ORDER DESCENDING)
# conda-forge renames Archer, so that libomp does not load it unasked.
find_library(ARCHER_LIBRARY NAMES archer libarcher.so.bak HINTS ${llvm_library_folders})
if(ARCHER_LIBRARY)
  get_filename_component(archer_folder "${ARCHER_LIBRARY}" DIRECTORY)
  find_library(LIBOMP_LIBRARY omp HINTS "${archer_folder}")
  # For clangd and clang-tidy, which cannot read g++'s omp.h.
  file(GLOB clang_header_folders "${archer_folder}/clang/*/include")
  find_path(LIBOMP_INCLUDE_DIR omp.h PATHS ${clang_header_folders} NO_DEFAULT_PATH)
endif()

# Thrust's own CMake package wants CUDA; on OpenMP the headers are all that is needed.
set(thrust_hints)
if(CUDAToolkit_FOUND)
  set(thrust_hints ${CUDAToolkit_INCLUDE_DIRS})
endif()
find_path(THRUST_INCLUDE_DIR thrust/version.h HINTS ${thrust_hints} PATH_SUFFIXES cccl)
