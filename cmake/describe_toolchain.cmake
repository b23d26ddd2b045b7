# Writes toolchain.txt, from which the grader learns everything that CMake found.

set(include_folders)
foreach(library GTest::gtest benchmark::benchmark)
  get_target_property(folders ${library} INTERFACE_INCLUDE_DIRECTORIES)
  if(folders)
    list(APPEND include_folders ${folders})
  endif()
endforeach()
# Naming one of the compiler's own folders again would change the order in which it searches them.
list(REMOVE_ITEM include_folders ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES})

# `own_file` is the generator expression that names a file of ours. A relative path starts from the
# folder in which the grader finds the description.
function(describe_toolchain folder sources compiler own_file more_lines)
  set(cuda_lines)
  if(CUDAToolkit_FOUND)
    set(cuda_lines "nvcc=${CUDAToolkit_NVCC_EXECUTABLE}
cuda_folder=${CUDA_FOLDER}
nvcc_version=${CUDAToolkit_VERSION}
compute_sanitizer=${COMPUTE_SANITIZER}
cuda_runtime=$<TARGET_FILE:CUDA::cudart_static>
gpu_probe=$<${own_file}:forkjoin-gpu-probe>
harness_cuda_device=$<${own_file}:harness-cuda-device>")
  endif()

  set(mpi_lines)
  if(MPI_FOUND)
    set(mpi_lines "mpirun=${MPIEXEC_EXECUTABLE}
mpi_version=${OPEN_MPI_VERSION}
mpi_include_folders=${MPI_CXX_INCLUDE_DIRS}
mpi_libraries=${MPI_CXX_LIBRARIES}
harness_mpi=$<${own_file}:harness-mpi>
harness_mpi_calls=$<${own_file}:harness-mpi-calls>")
    if(LIBDW_LIBRARY)
      string(APPEND mpi_lines "\nlibdw=${LIBDW_LIBRARY}")
    endif()
  endif()

  file(GENERATE OUTPUT "${folder}/toolchain.txt" CONTENT
"version=${PROJECT_VERSION}
source_folder=${sources}
${more_lines}
compiler=${compiler}
compiler_version=${CMAKE_CXX_COMPILER_VERSION}
nm=${CMAKE_NM}
objcopy=${CMAKE_OBJCOPY}
addr2line=${CMAKE_ADDR2LINE}
objdump=${CMAKE_OBJDUMP}
include_folders=${include_folders}
test_libraries=$<TARGET_FILE:GTest::gtest>
benchmark_libraries=$<TARGET_FILE:benchmark::benchmark>
harness_headers=${sources}/grader/harness/include
harness_core=$<${own_file}:harness-core>
harness_test=$<${own_file}:harness-test>
harness_libomp=$<${own_file}:harness-libomp>
harness_benchmark=$<${own_file}:harness-benchmark>
harness_program=$<${own_file}:harness-program>
harness_host_device=$<${own_file}:harness-host-device>
harness_simulated_device=$<${own_file}:harness-simulated-device>
harness_simulated_main=$<${own_file}:harness-simulated-main>
harness_sampler=$<${own_file}:harness-sampler>
harness_profiler=$<${own_file}:harness-profiler>
explorer=$<${own_file}:explorer>
explorer_tests=$<${own_file}:explorer-tests>
explorer_program=$<${own_file}:explorer-program>
simulator=$<${own_file}:gpusim>
ptx_interpreter=$<${own_file}:gpusim-ptx>
simulator_headers=${sources}/grader/gpusim/include
simulator_probe=${sources}/grader/gpusim/probe.cu
libomp=${LIBOMP_LIBRARY}
libomp_headers=${LIBOMP_INCLUDE_DIR}
archer=${ARCHER_LIBRARY}
thrust=${THRUST_INCLUDE_DIR}
${cuda_lines}
${mpi_lines}
")
endfunction()

set(part_lines)
foreach(part IN LISTS grader_parts)
  list(APPEND part_lines "${part}=$<TARGET_FILE:${part}>")
endforeach()

describe_toolchain("${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" "${PROJECT_SOURCE_DIR}"
                   "${CMAKE_CXX_COMPILER}" TARGET_FILE
"build_folder=${PROJECT_BINARY_DIR}
cmake=${CMAKE_COMMAND}
parts=${part_lines}
ctest=${CMAKE_CTEST_COMMAND}
warnings_as_errors=$<BOOL:${FORKJOIN_WERROR}>")
